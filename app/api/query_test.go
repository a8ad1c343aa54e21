package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/tables"
)

const (
	// Black, to move, wins by force.
	wonByForce = "e4 b5 Bxb5 Nf6 Bxd7 Nxe4 Bxe8 Qxd2 Qxd2 Nxd2 Bxf7 Nxb1 Rxb1"
	// White, to move, blows the king up.
	wonInAtomic = "Nf3 a6 Ne5 a5"
	rookAndPawn = "8/8/8/8/8/1p6/8/R7 w - - 0 1"
)

func TestAQuerySaysWhichSideWinsWhicheverIsAsked(t *testing.T) {
	for variant, moves := range map[board.Variant]string{board.Antichess: wonByForce, board.Atomic: wonInAtomic} {
		s, target := newSite(t, Config{}), opening(t, variant, moves)
		ask := func(line board.Line, more ...string) briefingJSON {
			end := line.End()
			return s.query(append([]string{"fen", end.FEN(), "variant", variant.String()}, more...)...).briefing()
		}
		if got := ask(target.Line); got.State != "open" || got.Verdict != "unknown" || got.Gate != nil || got.Score != nil {
			t.Errorf("%s, before the solve: %+v", variant, got)
		}
		s.prove(target)

		// The clock has not moved, so only the new wins can have ended the first answer's life.
		root, winner := ask(target.Line), target.Winner.String()
		status, err := s.Solutions.Status(t.Context(), target)
		must(t, err)
		want := wire.ResultOf(target.Line.End(), status.Result)
		want.Seconds = root.Seconds
		if diff := cmp.Diff(want, root.Result); diff != "" || root.Verdict != winner || !root.PliesExact || root.Gate == nil || root.Opponent != nil {
			t.Fatalf("%s: got %+v, which differs from the status by %s", variant, root, diff)
		}
		if len(root.Replies) != len(status.Rows) || root.Replies[0].Move != root.Move || !root.Replies[0].Chosen {
			t.Errorf("%s: got the rows %+v", variant, root.Replies)
		}
		for name, got := range map[string]briefingJSON{
			"for the loser":       ask(target.Line, "winner", target.Winner.Other().String()),
			"at the loser's turn": ask(target.Line.Then(status.Move)),
		} {
			if got.State != "refuted" || got.Verdict != winner || got.Gate == nil || got.Opponent == nil || got.Opponent.State != "proven" {
				t.Errorf("%s, %s: got %+v", variant, name, got)
			}
		}
	}
}

func TestFinishedGamesAndTablePositionsNeedNoSolution(t *testing.T) {
	options := job.Options{Tablebase: t.TempDir()}
	folder, err := tables.Open(options.TableConfig())
	must(t, err)
	material, err := tablebase.ParseMaterial(board.Antichess, "KvR")
	must(t, err)
	_, err = folder.Generate(t.Context(), []tablebase.Material{material}, nil)
	must(t, errors.Join(err, folder.Close()))

	s := newSiteWith(t, Config{}, options)
	for _, test := range []struct{ fen, variant, verdict, gate string }{
		{"8/8/8/8/8/p7/P7/8 w", "", "white", "terminal"},
		{"7k/8/8/8/8/8/8/8 w", "atomic", "black", "terminal"},
		{"7k/5Q2/8/8/8/8/8/K7 b", "atomic", "draw", ""},
		{"8/8/8/8/8/2K5/8/r7 w", "", "black", "minimax"},
		{"8/8/8/8/8/3k4/8/1R6 w", "", "white", "tablebase"},
		{"8/8/8/8/8/3k4/8/1R6 b - - 66 60", "", "draw", ""},
	} {
		got, gate := s.query("fen", test.fen, "variant", test.variant).briefing(), ""
		if got.Gate != nil {
			gate = *got.Gate
		}
		if got.Verdict != test.verdict || gate != test.gate {
			t.Errorf("%+v: got %s by %q", test, got.Verdict, gate)
		}
	}
}

func TestAnEnginesScoreIsShownAndClosesNothing(t *testing.T) {
	s, target := newSite(t, Config{}), opening(t, board.Antichess, "e3 b6")
	position := target.Line.End()
	moves := position.Moves()
	store, err := db.Open(s.path)
	must(t, err)
	defer store.Close()
	s.query("moves", "e3 b6").briefing()
	must(t, store.Update(t.Context(), func(tx *db.Tx) error {
		tx.Search().PutAnalysis(position.Key(), db.Analysis{Engine: "test", Findings: db.Findings{Lines: []db.EngineLine{
			{Moves: moves[:1], Mate: 30, Depth: 12}, {Moves: moves[1:2], Depth: 11},
		}}})
		return nil
	}))
	*s.clock = s.clock.Add(reuseTime)

	got := s.query("moves", "e3 b6").briefing()
	if got.State != "open" || got.Verdict != "unknown" || !cmp.Equal(got.Score, &scoreJSON{Text: "#30", Mate: 30, Depth: 12}) {
		t.Fatalf("got %+v with the score %+v", got, got.Score)
	}
	second := got.Replies[slices.IndexFunc(got.Replies, func(r replyJSON) bool { return r.Move == moves[1].String() })]
	if second.Score == nil || second.Score.Centipawns == nil || *second.Score.Centipawns != 0 {
		t.Errorf("a level move has the score %+v", second.Score)
	}
}

func TestAFENAsPeoplePasteItGivesTheSameAnswer(t *testing.T) {
	s := newSite(t, Config{})
	for _, query := range []string{
		form("fen", rookAndPawn), form("FEN", " "+rookAndPawn+"\r\n", "variant", "", "winner", ""), form("fen", "\ufeff"+rookAndPawn, "Variant", "AntiChess"),
		"fen=8/8/8/8/8/1p6/8/R7_w", "fen=8/8/8/8/8/1p6/8/R7%20w%20-%20-",
	} {
		if got := s.call(http.MethodGet, "/api/query?"+query, "").briefing(); got.FEN != rookAndPawn || got.Variant != "antichess" || got.Winner != "white" {
			t.Errorf("%s: got %+v", query, got)
		}
	}
}

func TestBadQueriesGetTheirCause(t *testing.T) {
	s := newSite(t, Config{})
	for query, cause := range map[string]string{
		"":                            "fen is missing",
		"fen=":                        "fen: cannot read the FEN: it is empty",
		"fen=8/8/8+w":                 "8 ranks",
		"fen=%zz":                     "cannot read the address",
		"moves=e3+b5+a3":              "moves: move 2",
		"moves=e3&variant=crazyhouse": "antichess or atomic",
		"moves=e3&varient=atomic":     `unknown field "varient"`,
		"moves=e3&winner=red":         "white or black",
		"moves=e3&moves=e4":           "moves is given twice",
		"moves=e3&solution=none":      "no such solution",
		"fen=" + strings.Repeat("8/", maxInput/4): "the most is 4096",
	} {
		s.call(http.MethodGet, "/api/query?"+query, "").says(http.StatusBadRequest, cause)
	}
	s.query("fen", strings.Repeat("8", maxInput)).says(http.StatusRequestEntityTooLarge, "64 KiB")
	s.call(http.MethodPost, "/api/query", "").says(http.StatusMethodNotAllowed, "takes GET")
	s.call(http.MethodGet, "/api/queries", "").says(http.StatusNotFound, "no such path")
}

func TestAFaultGoesToTheOwnerAndNotToTheVisitor(t *testing.T) {
	var heard error
	s, position := newSite(t, Config{Failed: func(err error) { heard = err }}), board.Start(board.Antichess)
	store, err := db.Open(s.path)
	must(t, err)
	defer store.Close()
	must(t, store.Update(t.Context(), func(tx *db.Tx) error {
		tx.Facts().PutWins(map[board.Key][]proof.Win{position.Key(): {{}}})
		return nil
	}))
	got := s.query("moves", "").is(http.StatusInternalServerError)
	if !errors.Is(heard, db.ErrDamaged) || bytes.Contains(got.Body.Bytes(), []byte(filepath.Base(s.path))) {
		t.Errorf("the owner hears %v, and the visitor %s", heard, got.Body)
	}
}

func TestQueriesDuringASolveNeverTakeAWinBack(t *testing.T) {
	s, target := newSite(t, Config{}).from("127.0.0.1:1000"), opening(t, board.Antichess, wonByForce)
	var visitors sync.WaitGroup
	solved := make(chan struct{})
	for range 3 {
		visitors.Go(func() {
			for proven, last := false, false; !last; {
				select {
				case <-solved:
					last = true
				default:
				}
				var got briefingJSON
				err := json.Unmarshal(s.query("moves", wonByForce).Body.Bytes(), &got)
				if err != nil || got.State != "proven" && (proven || last) {
					t.Errorf("got %+v, %v", got, err)
					return
				}
				proven = got.State == "proven"
			}
		})
	}
	defer visitors.Wait()
	defer close(solved)
	s.prove(target)
}
