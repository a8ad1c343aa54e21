package board_test

import (
	"errors"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/internal/shareddata"
)

func TestWhatChangesTheGameIsNeverDropped(t *testing.T) {
	const rooks = "r3k2r/8/8/8/8/8/8/R3K2R"
	for text, says := range map[string]string{
		"r5k1/5ppp/8/6N1/8/8/8/2K5 b q - 0 1":                      "castling right q",
		"r5k1/5ppp/8/6N1/8/8/8/2K5 b a - 0 1":                      "castling right q",
		"1r2k3/8/8/8/8/8/8/4K3 b q":                                "castling right q",
		"4k3/8/8/8/8/8/8/4K1R1 w KQkq":                             "castling right K",
		"4k3/8/8/8/8/8/8/4K1R1 w G":                                "castling",
		"bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq - 0 1": "castling right K",
		"4k3/3p4/8/3pP3/8/8/8/4K3 w - d6":                          "en passant",
		rooks + "[Qq] w - - 0 1":                                   "pockets",
		rooks + "/Qq w - - 0 1":                                    "8 ranks",
		rooks + " w - - 3+3 0 1":                                   "checks",
		rooks + " w - - 0 1 +2+0":                                  "checks",
		rooks + " w - -; +2+0":                                     "not an EPD operation",
		rooks + " w; KQ;":                                          "not an EPD operation",
		rooks + " w - - 0 1 moves a1a2":                            `"moves"`,
		rooks + " w - - moves a1a2;":                               "moves follow",
		rooks + " w - - l00 1":                                     "clock",
		rooks + " w - - hmvc many;":                                "clock",
		rooks + " w - - 0 1 hmvc 99;":                              "contradicts",
		rooks + " w - - variant antichess;":                        "its variant is antichess",
		"lichess.org/analysis/antichess/" + rooks + "_w":           "its variant is antichess",
		"lichess.org/analysis/standard/" + rooks + "_w":            `variant "standard"`,
		"lichess.org/editor/" + rooks + "_w?variant=chess960":      `variant "chess960"`,
		"lichess.org/analysis/atomic?variant=horde":                "two variants",
	} {
		if _, err := board.ParseFEN(board.Atomic, text); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", text, err, says)
		}
	}
}

func TestEveryRightWithItsRookIsPlayedOrRefused(t *testing.T) {
	for king := range board.Square(8) {
		for rook := range board.Square(8) {
			if rook == king {
				continue
			}
			setup := board.Setup{Variant: board.Atomic, Castling: board.WhiteKingside}
			if rook < king {
				setup.Castling = board.WhiteQueenside
			}
			setup.Pieces[king], setup.Pieces[rook] = board.Piece{Role: board.King}, board.Piece{Role: board.Rook}
			setup.Pieces[56+king] = board.Piece{Role: board.King, Color: board.Black}
			p, err := setup.Position()
			if atHome := king == 4 && rook%7 == 0; atHome && p.Castling() != setup.Castling || !atHome && !errors.Is(err, board.ErrIllegalPosition) {
				t.Errorf("king on %s, rook on %s: rights %s, %v", king, rook, p.Castling(), err)
			}
		}
	}
}

func TestPositionsInEveryOrdinaryForm(t *testing.T) {
	const pieces = "4k3/8/8/8/8/8/8/R3K3"
	const fresh, late, atomic = "antichess " + pieces + " b - - 0 1", "antichess " + pieces + " b - - 98 70", "atomic " + pieces + " b Q - 0 1"
	for text, want := range map[string]string{
		pieces + ` b - - bm Ra2; id "one; hmvc 5";`:                              fresh,
		pieces + " b - -;":                                                       fresh,
		pieces + " b - - bm Ra2":                                                 fresh,
		pieces + " b - - 98 70 ;D1 20 ;D2 400":                                   late,
		`"` + pieces + ` b - - id "a"; hmvc 98; fmvn 70;"`:                       late,
		pieces + " b Q - variant atomic;":                                        atomic,
		"'" + pieces + " b - - 98 70'":                                           late,
		"“" + pieces + " b - - 98 70”":                                           late,
		"`4k~3/8/8/8/8/8/8/R~3K3 b`":                                             fresh,
		"https://lichess.org/analysis/atomic/" + pieces + "_b_Q_-_0_1?color=b#3": atomic,
		"<https://lichess.org/editor/" + pieces + "_b_Q_-_0_1?variant=atomic>":   atomic,
		`"lichess.org/editor?fen=` + pieces + `+b+Q+-+0+1&variant=atomic"`:       atomic,
		"https://Lichess.org/analysis/" + pieces + "%20b%20-%20-%2098%2070\r\n":  late,
		"https://lichess.org/analysis/atomic":                                    "atomic " + new(board.Start(board.Atomic)).FEN(),
	} {
		p, err := board.ParsePosition(board.Antichess, text)
		if got := p.Variant().String() + " " + p.FEN(); err != nil || got != want {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}

func TestPositionsFromBugReports(t *testing.T) {
	for _, row := range shareddata.Table(t, "data/faults/fens.tsv") {
		if p := mustFEN(t, board.Antichess, row["typed"]); p.FEN() != row["means"] {
			t.Errorf("%v: got %s", row, p.FEN())
		}
	}
}

func TestALinkToAGameAsksForItsPGN(t *testing.T) {
	for _, link := range []string{
		"https://lichess.org/AbCd1234", "lichess.org/AbCd1234/black#12", "https://lichess.org/study/AbCd1234/EfGh5678",
		"https://lichess.org/analysis/pgn/e3_b5", "https://example.org/analysis/atomic",
	} {
		_, asPosition := board.ParsePosition(board.Antichess, link)
		_, asMoves := board.ParseLine(board.Start(board.Antichess), link)
		if !errors.Is(asPosition, board.ErrLinkToGame) || !errors.Is(asMoves, board.ErrLinkToGame) {
			t.Errorf("%s: got %v and %v", link, asPosition, asMoves)
		}
	}
}

func TestALineMayHaveASpaceInAMoveAndADecimalResult(t *testing.T) {
	line, err := board.ParseLine(board.Start(board.Antichess), "1.N f3 a6 2. d3 a5 3. N bd2 0.5-0.5")
	if err != nil || line.String() != "1.Nf3 a6 2.d3 a5 3.Nbd2" {
		t.Errorf("got %s, %v", line, err)
	}
}
