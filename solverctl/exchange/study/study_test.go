package study_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/internal/fixture"
	"lastpiece/internal/shareddata"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange/study"
	"lastpiece/solverctl/verify"
)

type limits struct{ chapters, moves, characters, plies int }

var lichess = limits{64, 3000, 100_000, 600}

// A reading is a study as a player finds it, held against its proof.
type reading struct {
	t     *testing.T
	proof *verify.Proof
	// shown is the moves that some chapter plays from a position, and chapters has a bit for each that plays any.
	shown    map[board.Key]map[board.Move]bool
	chapters map[board.Key]uint64
	said     map[board.Key]string
	pointers []pointer
	longest  int
}

// A pointer is a comment that sends the reader to another place.
type pointer struct {
	position board.Position
	chapter  int
	// route is the moves of a transposition, to be played from one of the positions before.
	route  string
	before []board.Position
}

var (
	transposes = regexp.MustCompile(`Transposes to (.+?)(?: \(chapter (\d+)\))?\.$`)
	refers     = regexp.MustCompile(`\.([^ .]+): chapter (\d+)\.`)
)

func writeAndRead(t *testing.T, proof *verify.Proof, options study.Options, within limits) (*reading, study.Summary, string) {
	t.Helper()
	var text strings.Builder
	summary, err := study.WriteWithin(t.Context(), &text, proof, options, within.chapters, within.moves, within.characters, within.plies)
	if err != nil {
		t.Fatal(err)
	}
	r := &reading{t: t, proof: proof, shown: map[board.Key]map[board.Move]bool{}, chapters: map[board.Key]uint64{}, said: map[board.Key]string{}}
	chapter := 0
	for game, err := range pgn.Games(strings.NewReader(text.String()), board.Antichess) {
		if err != nil {
			t.Fatal(err)
		}
		r.longest = 0
		nodes, stated := r.walk(chapter, []board.Position{game.Start}, game.Comments, game.Moves), summary.Chapters[chapter]
		if nodes != stated.Nodes || nodes == 0 || nodes > within.moves || stated.Characters > within.characters || r.longest > within.plies {
			t.Fatalf("chapter %d has %d moves and %d plies, and is described as %+v", chapter+1, nodes, r.longest, stated)
		}
		chapter++
	}
	if chapter != len(summary.Chapters) || chapter > within.chapters {
		t.Fatalf("%d chapters, described as %d", chapter, len(summary.Chapters))
	}
	for _, p := range r.pointers {
		r.follow(p)
	}
	return r, summary, text.String()
}

func (r *reading) walk(chapter int, line []board.Position, comments []string, next []*pgn.Node) (nodes int) {
	position, comment := line[len(line)-1], strings.Join(comments, " ")
	key := position.Key()
	r.longest = max(r.longest, len(line)-1)
	r.said[key] += comment
	if match := transposes.FindStringSubmatch(comment); match != nil {
		number, _ := strconv.Atoi(match[2])
		if number == 0 {
			number = chapter + 1
		}
		r.pointers = append(r.pointers, pointer{position, number - 1, match[1], append([]board.Position(nil), line...)})
	}
	for _, match := range refers.FindAllStringSubmatch(comment, -1) {
		move, err := position.ParseMove(match[1])
		if err != nil {
			r.t.Fatalf("%q: %v", comment, err)
		}
		number, _ := strconv.Atoi(match[2])
		r.pointers = append(r.pointers, pointer{position: position.After(move), chapter: number - 1})
	}
	r.chapters[key] |= 1 << chapter
	if len(next) > 0 && r.shown[key] == nil {
		r.shown[key] = map[board.Move]bool{}
	}
	previous := board.Plies(math.MaxInt16)
	for _, node := range next {
		r.shown[key][node.Move] = true
		after := position.After(node.Move)
		if win, ok := r.proof.Win(&position); ok {
			words := strings.Fields(strings.Join(node.Comments, " ") + " none")
			if node.Move != win.Move || strings.TrimSuffix(words[0], ".") != fmt.Sprintf("#%d", win.Plies.Moves()) {
				r.t.Fatalf("%s: %s %q, but the proof has %+v", position.FEN(), node.Move, node.Comments, win)
			}
		} else if win, _ := r.proof.Win(&after); win.Plies > previous {
			r.t.Fatalf("%s: %s comes after a shorter defence", position.FEN(), node.Move)
		} else {
			previous = win.Plies
		}
		nodes += 1 + r.walk(chapter, append(line, after), node.Comments, node.Next)
	}
	return nodes
}

func (r *reading) follow(p pointer) {
	if r.chapters[p.position.Key()]&(1<<p.chapter) == 0 {
		r.t.Fatalf("%s is not in chapter %d", p.position.FEN(), p.chapter+1)
	}
	if p.route == "" {
		return
	}
	number, _ := strconv.Atoi(p.route[:strings.Index(p.route, ".")])
	if number < int(p.before[0].MoveNumber())+1 && p.before[0].MoveNumber() > 1 {
		return // the route may begin before this chapter does
	}
	for _, from := range p.before {
		if int(from.MoveNumber()) != number {
			continue
		}
		if line, err := board.ParseLine(from, p.route); err == nil {
			if end := line.End(); end.Key() == p.position.Key() && r.shown[end.Key()] != nil {
				return
			}
		}
	}
	r.t.Fatalf("%q does not lead to a line from %s", p.route, p.position.FEN())
}

// missing counts the moves of the proof that the study leaves out, and gives the longest game through one of them.
// Each gap must be owned up to where it is.
func (r *reading) missing() (count int, longest board.Plies) {
	deepest := map[board.Key]board.Plies{}
	var visit func(position board.Position, depth board.Plies)
	visit = func(position board.Position, depth board.Plies) {
		key := position.Key()
		before, seen := deepest[key]
		if seen && before >= depth {
			return
		}
		deepest[key] = depth
		moves := position.Moves()
		if win, ok := r.proof.Win(&position); ok {
			moves = []board.Move{win.Move}
		}
		for _, move := range moves {
			after := position.After(move)
			if r.shown[key][move] {
				visit(after, depth+1)
				continue
			}
			if !strings.Contains(r.said[key], "Cut") {
				r.t.Fatalf("%s: %s is left out without a word", position.FEN(), move)
			}
			win, _ := r.proof.Win(&after)
			longest = max(longest, depth+1+win.Plies)
			if !seen {
				count++
			}
		}
	}
	visit(r.proof.Root(), 0)
	return count, longest
}

func wantRefereed(t *testing.T, text string, summary study.Summary) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "study.pgn")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if verdict := shareddata.RefereeStudy(t, path); !verdict.OK || verdict.Chapters != len(summary.Chapters) {
		t.Errorf("the referee says %+v", verdict)
	}
}

func TestStudyText(t *testing.T) {
	const want = `[Event "Mine \"}\" [%eval 1]"]
[ChapterName "Mine \"}\" [%eval 1]: White wins, #2"]
[Annotator "Lastpiece"]
[Orientation "white"]
[Result "*"]
[Variant "Antichess"]
[FEN "8/8/8/8/1p6/8/8/R7 b - - 0 1"]
[SetUp "1"]

{ Mine "｝" [ %eval 1]: White wins by move 2 against every defence. The main line is the longest defence. The number after a winning move is the most moves that the win can take, counting that one. }
1... b3 2. Ra2 { #1 } 2... bxa2# *

`
	prelude := fixture.Line(t, board.Antichess, "8/8/8/8/1p6/8/8/R7 b", "b3")
	var got strings.Builder
	summary, err := study.Write(t.Context(), &got, workbenchtest.Checked(t, prelude.End(), board.White, verify.Moves{new(prelude.End()).Key(): board.NewMove(0, 8, board.NoRole)}), study.Options{Name: `Mine "}" [%eval 1]`, Prelude: prelude})
	if diff := cmp.Diff(want, got.String()); err != nil || diff != "" || summary.Moves != 2 || summary.Omissions() != "" {
		t.Errorf("%+v, %v\n%s", summary, err, diff)
	}
}

func TestStudyHoldsTheWholeSolution(t *testing.T) {
	for _, test := range []struct {
		line   board.Line
		winner board.Color
	}{
		{fixture.Line(t, board.Antichess, "", "e4"), board.Black},
		{fixture.Line(t, board.Antichess, "", "e3 d5"), board.White},
		{fixture.Line(t, board.Atomic, "", "Nf3 a6"), board.White},
	} {
		t.Run(test.line.String(), func(t *testing.T) {
			proof := workbenchtest.Proven(t, test.line, test.winner)
			r, summary, text := writeAndRead(t, proof, study.Options{Prelude: test.line}, lichess)
			if count, _ := r.missing(); count != 0 || summary.Omissions() != "" {
				t.Errorf("%d moves are missing: %s", count, summary.Omissions())
			}
			for game, err := range pgn.Games(strings.NewReader(text), board.Antichess) {
				if err != nil {
					t.Fatal(err)
				}
				main := game.MainLine()
				if end := main.End(); len(main.Moves) != len(test.line.Moves)+int(proof.Plies) || end.Outcome() != board.WinFor(test.winner) {
					t.Errorf("the main line of a win in %d plies is %s", proof.Plies, main)
				}
				break
			}
			wantRefereed(t, text, summary)
		})
	}
}

func TestStudyKeepsToAnyLimits(t *testing.T) {
	line := fixture.Line(t, board.Antichess, "", "d4")
	proof, root := workbenchtest.Proven(t, line, board.Black), line.End()
	cut := 0
	for _, within := range []limits{
		{64, 100, 100_000, 600}, {64, 3000, 8000, 600}, {64, 3000, 100_000, 12}, {1, 60, 100_000, 600}, {5, 80, 9000, 15},
	} {
		r, summary, text := writeAndRead(t, proof, study.Options{Prelude: line}, within)
		count, longest := r.missing()
		if count != summary.CutDefences || count > 0 && root.EndsOnMove(longest) != summary.CutEndsBy {
			t.Errorf("%v: %d defences of up to %d plies are missing, but: %s", within, count, longest, summary.Omissions())
		}
		if !strings.Contains(text, summary.Omissions()) {
			t.Errorf("%v: the study does not say %q", within, summary.Omissions())
		}
		cut += min(count, 1)
	}
	if cut < 2 {
		t.Errorf("only %d of the limits cut the study", cut)
	}
}

func TestStudyStopsAtTheChosenDepth(t *testing.T) {
	line := fixture.Line(t, board.Antichess, "", "d4")
	proof := workbenchtest.Proven(t, line, board.Black)
	for _, depth := range []board.Plies{1, 8, 13} {
		r, summary, _ := writeAndRead(t, proof, study.Options{Prelude: line, Depth: depth}, lichess)
		if count, _ := r.missing(); count == 0 || summary.Stopped == 0 || summary.CutDefences != 0 || r.longest != 1+int(depth) {
			t.Errorf("depth %d: %d plies, %+v", depth, r.longest, summary)
		}
	}
}

func TestStudyOfAHugeSolutionFitsLichess(t *testing.T) {
	if testing.Short() {
		t.Skip("fills a whole study")
	}
	var text strings.Builder
	summary, err := study.Write(t.Context(), &text, workbenchtest.PawnWalk(t, "k7/7p/k7/8/k7/k7/7P/k7 b"), study.Options{})
	if err != nil || summary.CutDefences == 0 || len(summary.Chapters) < 60 {
		t.Fatalf("%d chapters, %d defences cut, %v", len(summary.Chapters), summary.CutDefences, err)
	}
	wantRefereed(t, text.String(), summary)
}

func TestFinishedGameHasNoStudy(t *testing.T) {
	proof := workbenchtest.PawnWalk(t, "8/7p/7P/8/8/8/8/k7 w")
	if _, err := study.Write(t.Context(), io.Discard, proof, study.Options{}); !errors.Is(err, study.ErrNoMoves) {
		t.Errorf("got %v", err)
	}
}

func TestSeveralStudiesHoldEveryMove(t *testing.T) {
	const chapters, moves = 4, 200
	proof, unseen := workbenchtest.PawnWalk(t, "7k/p7/8/8/8/8/P7/7k w - - 0 1"), map[board.Key]bool{}
	for key := range proof.Wins() {
		unseen[key] = true
	}
	var visit func(position board.Position, nodes []*pgn.Node) int
	visit = func(position board.Position, nodes []*pgn.Node) (count int) {
		for _, node := range nodes {
			delete(unseen, position.Key())
			for _, comment := range node.Comments {
				if _, added := study.ReadRemark(comment); added != "" {
					t.Errorf("our own %q is taken for a person's words", added)
				}
			}
			count += 1 + visit(position.After(node.Move), node.Next)
		}
		return count
	}
	var all strings.Builder
	summary, err := study.WriteSeveralWithin(t.Context(), proof, chapters, moves, func(number int, write func(io.Writer) error) error {
		var text bytes.Buffer
		err, count := write(io.MultiWriter(&text, &all)), 0
		for game, err := range pgn.Games(&text, board.Antichess) {
			count++
			if err != nil || count > chapters || visit(game.Start, game.Moves) > moves {
				t.Fatalf("study %d, chapter %d is over the limits (%v)", number, count, err)
			}
		}
		return err
	})
	if err != nil || summary.Studies < 2 || summary.CutDefences > 0 || len(unseen) > 0 || !strings.Contains(all.String(), ": study 2, chapter 1.") {
		t.Errorf("%d studies lack %d positions and cut %d defences: %v", summary.Studies, len(unseen), summary.CutDefences, err)
	}
}

func TestAPersonsWordsAreToldFromOurs(t *testing.T) {
	for comment, want := range map[string]struct {
		k     int
		added string
	}{
		"#7":                    {7, ""},
		"#7. Learn this.\nWell": {7, "Learn this.\nWell"},
		"#7th try":              {0, "#7th try"},
		"Cut here: Rxa1, #3.":   {0, ""},
		"#2. Transposes to 9...Qxe4 10.Bd2 (chapter 3). Cut: 4 more defences, none longer than #5. Odd.": {2, "Odd."},
	} {
		if k, added := study.ReadRemark(comment); k != want.k || added != want.added {
			t.Errorf("%q is read as %d and %q", comment, k, added)
		}
	}
}

func FuzzReadRemark(f *testing.F) {
	f.Add("#2. Transposes to 9...Qxe4 (study 2, chapter 3). 7...a6: chapter 2. [%clk 0:01:00] Odd.")
	f.Fuzz(func(t *testing.T, comment string) {
		if k, added := study.ReadRemark(comment); k < 0 || !strings.HasSuffix(comment, added) {
			t.Errorf("%q is read as %d and %q", comment, k, added)
		}
	})
}
