package pgn_test

import (
	"errors"
	"io"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/internal/shareddata"
)

const sample = `[Event "Club \"night\""]
[Variant "Atomic"]
[Result "1-0"]

{ A trap. } 1. Nf3!? $14 { Threatens
Ne5. } { Again. } a6 ( { Better: } 1... f6 2. e3 ( 2. Nd4 ) 2... e6 ) ( 1... e5 ) 2. Ne5 ; to the end of the line
a5 3. Nxf7# 1-0

[Event "Ending"]
[Variant "Antichess"]
[FEN "8/8/8/8/8/1p6/8/R7 w - - 0 40"]

40. Ra2 bxa2# *
`

// wantSame does without go-cmp, whose time doubles with each ply of a line.
func wantSame(t *testing.T, what string, got, want []*pgn.Game) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got\n%.2000s\nwant\n%.2000s", what, written(t, got...), written(t, want...))
	}
}

func readAll(r io.Reader) (games []*pgn.Game, err error) {
	for game, err := range pgn.Games(r, board.Antichess) {
		if err != nil {
			return games, err
		}
		games = append(games, game)
	}
	return games, nil
}

func mustRead(t *testing.T, text string) []*pgn.Game {
	t.Helper()
	games, err := readAll(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v in:\n%.2000s", err, text)
	}
	return games
}

func countNodes(nodes []*pgn.Node) int {
	count := len(nodes)
	for _, node := range nodes {
		count += countNodes(node.Next)
	}
	return count
}

func TestReadsTheWholeTree(t *testing.T) {
	node := func(uci string, next ...*pgn.Node) *pgn.Node {
		move, _ := board.ParseUCI(uci)
		return &pgn.Node{Move: move, Next: next}
	}
	threat, better := node("f3e5", node("a6a5", node("e5f7"))), node("f7f6", node("e2e3", node("e7e6")), node("f3d4"))
	first := node("g1f3", node("a7a6", threat), better, node("e7e5"))
	first.NAGs, first.Comments = []pgn.NAG{5, 14}, []string{"Threatens\nNe5.", "Again."}
	threat.Comments, better.Before = []string{"to the end of the line"}, []string{"Better:"}
	want := &pgn.Game{
		Tags: []pgn.Tag{{Name: "Event", Value: `Club "night"`}}, Start: board.Start(board.Atomic),
		Comments: []string{"A trap."}, Moves: []*pgn.Node{first}, Result: pgn.WhiteWon,
	}
	games := mustRead(t, sample)
	wantSame(t, "the first game", games[:1], []*pgn.Game{want})
	if len(games) != 2 || games[1].MainLine().String() != "40.Ra2 bxa2#" || games[1].Tag("EVENT") != "Ending" {
		t.Errorf("got %d games, the last %s", len(games), games[len(games)-1].MainLine())
	}
}

// savedForms are the ways in which people's tools change a file.
func savedForms(text string) map[string]string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return map[string]string{
		"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"byte-order mark": "\ufeff" + text,
		"UTF-16":          wide,
		"tag case":        regexp.MustCompile(`(?m)^\[(Variant ".*"|FEN |Result )`).ReplaceAllStringFunc(text, strings.ToUpper),
		"blank lines":     "\n\n" + strings.ReplaceAll(text, "\"]\n", "\"]\n\n") + "\n\n",
		"no blank lines":  strings.ReplaceAll(text, "\n\n", "\n"),
		"stray spaces":    " " + strings.ReplaceAll(text, "\n", " \t\n  "),
		"text above":      "My games (2026)\n1. round, see [the site]\n% escaped\n{ a remark }\n\n" + text,
		"joined files":    strings.ReplaceAll(text, "[Event", "\ufeff[Event") + "\x1a",
	}
}

func wantSameInEveryForm(t *testing.T, text string) {
	t.Helper()
	want := mustRead(t, text)
	for name, form := range savedForms(text) {
		wantSame(t, name, mustRead(t, form), want)
	}
}

func TestReadsAsPeopleSave(t *testing.T) { wantSameInEveryForm(t, sample) }

func TestPublishedGames(t *testing.T) {
	files := map[string][]*pgn.Game{}
	rows := shareddata.Table(t, "data/pgn/expected.tsv")
	for _, row := range rows {
		if files[row["file"]] == nil {
			text := shareddata.Text(t, "data/pgn/"+row["file"])
			files[row["file"]] = mustRead(t, text)
			wantSameInEveryForm(t, text)
		}
		game := files[row["file"]][row.Int(t, "game")-1]
		line := game.MainLine()
		if end := line.End(); game.Start.Variant().String() != row["variant"] || len(line.Moves) != row.Int(t, "plies") ||
			countNodes(game.Moves) != row.Int(t, "nodes") || end.FEN() != row["fen"] {
			t.Errorf("%v: got %d plies, %d nodes, %s", row, len(line.Moves), countNodes(game.Moves), end.FEN())
		}
	}
	read := 0
	for _, games := range files {
		read += len(games)
		wantRoundTrip(t, games...)
	}
	if read != len(rows) {
		t.Errorf("read %d games, want %d", read, len(rows))
	}
}

func TestReadsLooseMovetext(t *testing.T) {
	for _, text := range []string{
		"1.e3 b5 2.Bxb5", "e3 b5 Bxb5 *", "1.\ne3 1...b5 2.Bxb5 +- ½-½", "1. e2e3, b7b5!!! 2. f1b5$1",
		"[Event \"a \"quoted\" word\"] [Site \"x\"]\n1. e3 b5 () 2. Bxb5 *\nthanks",
	} {
		games, err := readAll(strings.NewReader(text))
		if err != nil || len(games) != 1 || games[0].MainLine().String() != "1.e3 b5 2.Bxb5" {
			t.Errorf("%q: got %d games, %v", text, len(games), err)
		}
	}
}

func TestGameWithoutMovesEndsAtTheNextTags(t *testing.T) {
	games := mustRead(t, "[Event \"a\"]\n\n[Event \"b\"]\n\n1. e3 *")
	if len(games) != 2 || len(games[0].Moves) != 0 || games[1].Tag("Event") != "b" {
		t.Errorf("got %d games", len(games))
	}
}

func TestBadFileNamesCauseAndPlace(t *testing.T) {
	for _, test := range []struct {
		text string
		kind error
		says string
	}{
		{"", pgn.ErrNotPGN, "no tags and no moves"},
		{"Dear all,\nsee you on Monday.\n", pgn.ErrNotPGN, "no tags and no moves"},
		{"SQLite format 3\x00", pgn.ErrNotPGN, "binary"},
		{"[Event \"x\"]\n[Variant \"Crazyhouse\"]\n1. e4 *", pgn.ErrOtherVariant, `game 1, line 2: the variant "Crazyhouse"`},
		{"[FEN \"8/8 w\"]\n*", board.ErrUnreadableFEN, "game 1, line 1"},
		{"1. e3 *\n\n1. e3 b5\n2. Nf3 *", board.ErrIllegalMove, "game 2, line 4: move 2: Nf3"},
		{"1. e3 -- *", board.ErrUnreadableMove, `"--"`},
		{"1. e3\n{ cut\n\n", nil, "line 2: the comment that opens here is not closed"},
		{"1. e3\n(1. e4\n", nil, "line 2: the variation that opens here is not closed"},
		{"1. e3 )", nil, "closes no variation"},
		{"[Event \"x\"]\n( 1. e3 )", nil, "line 2: a variation opens before any move"},
		{"[Variant Atomic]\n1. e3", nil, "line 1: a tag must read"},
		{"[Event \"x\n1. e3", nil, "line 1: the Event tag is not closed"},
		{"[Variant \"Atomic\"]\n[Variant \"Antichess\"]\n", nil, "line 2: this Variant tag contradicts the one on line 1"},
		{"1. e3 " + strings.Repeat("(1. e3 ", 2000), nil, "nested deeper"},
		{"[Site \"\"]" + strings.Repeat("Nf3 Nf6 Ng1 Ng8 ", 1001), nil, "longer than the limit of 4000 plies"},
		{strings.Repeat("[A \"\"]", 300), nil, "256 tags"},
		{"1. e3 {" + strings.Repeat("𝄞", 5<<20), nil, "longer than the limit of 16 MiB"},
	} {
		_, err := readAll(strings.NewReader(test.text))
		if err == nil || test.kind != nil && !errors.Is(err, test.kind) || !strings.Contains(err.Error(), test.says) {
			t.Errorf("%.60q: got %v, want %q", test.text, err, test.says)
		}
	}
}

func TestFailedReadIsNotTakenForTheEnd(t *testing.T) {
	failure := errors.New("the disk is gone")
	games, err := readAll(io.MultiReader(strings.NewReader("1. e3 b5 "), iotest.ErrReader(failure)))
	if len(games) != 0 || !errors.Is(err, failure) {
		t.Errorf("got %d games, %v", len(games), err)
	}
}

func FuzzGames(f *testing.F) {
	f.Add(sample)
	f.Add("1. e3 (1. e4 { a } $3) b5?! 1/2-1/2")
	f.Fuzz(func(t *testing.T, text string) {
		games, err := readAll(strings.NewReader(text))
		if err != nil && strings.ContainsAny(err.Error(), "\r\n") {
			t.Fatalf("not one line: %q", err)
		}
		if len(games) > 0 {
			wantRoundTrip(t, games...)
		}
	})
}
