package watkins

import (
	"errors"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/solverctl/verify"
)

func surveyed(t testing.TB, f *File, endgames enginepool.Endgames) *Survey {
	t.Helper()
	survey, err := f.Survey(t.Context(), f.Prolog(), endgames, nil, nil)
	must(t, err)
	return survey
}

func audited(t testing.TB, f *File, endgames enginepool.Endgames) *Report {
	t.Helper()
	report, err := surveyed(t, f, endgames).Audit(t.Context())
	must(t, err)
	return report
}

func TestTheAuditOfTheExample(t *testing.T) {
	report := audited(t, parsed(t, read(t, "example.proof")), nil)
	if !report.Holds() || report.Plies != 5 || report.Size != 9 || len(report.Replies) != 2 {
		t.Fatalf("got %+v", report)
	}
	for _, reply := range report.Replies {
		if end := reply.Longest.End(); reply.Size != 6 || reply.Plies != 5 || len(reply.Longest.Moves) != 36 || end.Outcome() != board.WhiteWins {
			t.Errorf("got %+v", reply)
		}
	}
}

func TestGapsAreListedOnce(t *testing.T) {
	for want, data := range map[string][]byte{
		"18.Bxd7 Bxd7#: missing defence": exampleWith(t, 5, 0),
		"17.Bxe8 Qxa2: unfinished":       exampleWith(t, 3, 0, 0, 0, 0),
	} {
		report := audited(t, parsed(t, data), nil)
		if report.Holds() || report.Gaps.Total != 1 || report.Draws.Total != 0 {
			t.Fatalf("%s: got %+v", want, report)
		}
		if gap := report.Gaps.Listed[0]; !strings.HasSuffix(gap.Line.String()+": "+gap.Flaw.String(), want) {
			t.Errorf("got %s: %s, want %s", gap.Line, gap.Flaw, want)
		}
	}
}

type chooserStrategy Chooser

func (c chooserStrategy) Choose(position *board.Position) (proof.Win, error) {
	return proof.Win{Move: c(*position)}, nil
}

// drawnPositions follows every line of a strategy to each position and clock that it can reach.
func drawnPositions(position board.Position, winner board.Color, choose Chooser, seen map[board.Position]bool, drawn map[board.Key]bool) {
	if seen[position] || position.Outcome() != board.Ongoing {
		if position.Outcome() == board.Draw {
			drawn[position.Key()] = true
		}
		return
	}
	seen[position] = true
	moves := position.Moves()
	if position.Turn() == winner {
		moves = []board.Move{choose(position)}
	}
	for _, move := range moves {
		drawnPositions(position.After(move), winner, choose, seen, drawn)
	}
}

func TestTheAuditAgreesWithTheCheckerAtEveryClock(t *testing.T) {
	h, failures := newHunt(t), 0
	start := h.line.End()
	whole, err := verify.Check(t.Context(), verify.Task{Root: start, Winner: h.winner, Strategy: chooserStrategy(h.fastest)})
	must(t, err)
	for clock := board.ClockLimit - whole.DTZ - 1; clock <= board.ClockLimit; clock++ {
		line := board.Line{Start: start.WithClock(clock)}
		f, err := Build(t.Context(), nil, line, h.winner, h.fastest)
		must(t, err)
		report := audited(t, f, nil)
		_, rejection := verify.Check(t.Context(), verify.Task{Root: line.Start, Winner: h.winner, Strategy: chooserStrategy(h.fastest)})
		if report.Holds() != (rejection == nil) || report.Plies != whole.Plies {
			t.Fatalf("at clock %d the audit finds %d draws in %d plies, and the checker says %v", clock, report.Draws.Total, report.Plies, rejection)
		}
		want := map[board.Key]bool{}
		drawnPositions(line.Start, h.winner, h.fastest, map[board.Position]bool{}, want)
		if len(report.Draws.Listed) != len(want) {
			t.Fatalf("at clock %d there are %d draws, and %d are listed", clock, len(want), len(report.Draws.Listed))
		}
		for _, draw := range report.Draws.Listed {
			if end := draw.Line.End(); !want[end.Key()] || end.Clock() != board.ClockLimit || draw.Flaw != DrawnLine {
				t.Fatalf("at clock %d: %s is listed as %s", clock, draw.Line, draw.Flaw)
			}
			failures++
		}
	}
	if failures == 0 {
		t.Error("no clock drew a line")
	}
}

// shuffled runs the clock up by at least so many plies, and comes back to the same position.
func shuffled(t testing.TB, line board.Line, plies board.Plies) board.Line {
	start := line.End()
	back := func(m board.Move) board.Move { return board.NewMove(m.To(), m.From(), board.NoRole) }
	for _, first := range start.Moves() {
		after := start.After(first)
		for _, second := range after.Moves() {
			round := board.Line{Start: start, Moves: []board.Move{first, second, back(first), back(second)}}
			if _, err := board.ParseLine(start, round.UCI()); err != nil {
				continue
			}
			for ; plies > 0; plies -= 4 {
				line = line.Then(round.Moves...)
			}
			return line
		}
	}
	t.Fatal("there is no way round")
	return line
}

func TestEndingsArePlayedOutFromTheTables(t *testing.T) {
	h := newHunt(t)
	whole, start := audited(t, h.written(t, h.fastest), nil), h.line.End()
	firstMoveOnly := func(position board.Position) board.Move {
		if position.Key() != start.Key() {
			return board.NoMove
		}
		return h.fastest(position)
	}
	cut := h.written(t, firstMoveOnly)
	report := audited(t, cut, h.tables)
	if !report.Holds() || report.Plies != whole.Plies {
		t.Errorf("got %+v, want %d plies", report, whole.Plies)
	}
	for _, reply := range report.Replies {
		end := reply.Longest.End()
		if end.Outcome() != board.WinFor(h.winner) || len(reply.Longest.Moves) != len(cut.Prolog().Moves)+int(reply.Plies) {
			t.Errorf("%d plies are played out as %s", reply.Plies, reply.Longest)
		}
	}
	if report := audited(t, cut, nil); report.Holds() || int(report.Unchecked) != len(report.Replies) || report.Gaps.Total != 0 {
		t.Errorf("without tables: %+v", report)
	}

	h.line = shuffled(t, h.line, board.ClockLimit-start.Clock()-whole.Plies)
	late := audited(t, h.written(t, firstMoveOnly), h.tables)
	if late.Draws.Total == 0 || late.Draws.Listed[0].Flaw != DrawnEnding || late.Gaps.Total != 0 || late.Plies != whole.Plies {
		t.Errorf("at a high clock: %+v", late)
	}
}

func TestAnUnfoldedProofIsAsLongAsItsSource(t *testing.T) {
	h := newHunt(t)
	f := h.unfolded(t, pageRecords+1000)
	report, source := audited(t, f, nil), audited(t, h.written(t, h.fastest), nil)
	all, err := f.count(t.Context(), root)
	must(t, err)
	if !report.Holds() || report.Plies != source.Plies || report.Size != all.Size {
		t.Errorf("%d plies and a size of %d, want %d and %d", report.Plies, report.Size, source.Plies, all.Size)
	}
}

// keptWins stands for a store: what the checker has accepted.
type keptWins map[board.Key]proof.Win

func (k keptWins) ProvenWin(position *board.Position) (proof.Win, bool) {
	win, kept := k[position.Key()]
	return win, kept && position.Clock()+win.DTZ <= board.ClockLimit
}

func TestMovesCheckedOneByOneAddUpToAllThatIsSound(t *testing.T) {
	h, random := newHunt(t), rand.New(rand.NewPCG(8, 8))
	holes := map[board.Key]bool{}
	holed := func(position board.Position) board.Move {
		if _, asked := holes[position.Key()]; !asked {
			holes[position.Key()] = len(holes) > 0 && random.IntN(50) == 0
		}
		if holes[position.Key()] {
			return board.NoMove
		}
		return h.fastest(position)
	}
	for name, c := range map[string]struct {
		file   *File
		choose Chooser
	}{"whole": {h.written(t, h.fastest), h.fastest}, "unfolded": {h.unfolded(t, 5000), h.fastest}, "holed": {h.written(t, holed), holed}} {
		sound := soundPositions(h, c.choose)
		kept := keptWins{}
		must(t, surveyed(t, c.file, nil).EachMove(t.Context(), func(position board.Position, move board.Move) error {
			proof, err := verify.Check(t.Context(), verify.Task{Root: position, Winner: h.winner, Strategy: verify.Moves{position.Key(): move}, Known: kept})
			if err == nil {
				maps.Insert(kept, proof.Wins())
			} else if _, rejected := errors.AsType[*verify.Rejection](err); rejected {
				return nil
			}
			return err
		}))
		if len(kept) != sound || sound == 0 {
			t.Errorf("%s: %d positions are kept, and %d are sound", name, len(kept), sound)
		}
	}
}

// soundPositions counts the winner's positions below the hunt's first move from which a strategy has no hole.
func soundPositions(h *hunt, choose Chooser) (count int) {
	verdicts := map[board.Key]bool{}
	var isSound func(position board.Position) bool
	isSound = func(position board.Position) bool {
		sound, known := verdicts[position.Key()]
		switch {
		case known:
		case position.CountMoves() == 0:
			sound = true
		case position.Turn() != h.winner:
			sound = true
			for _, move := range position.Moves() {
				sound = isSound(position.After(move)) && sound
			}
		case choose(position) != board.NoMove && isSound(position.After(choose(position))):
			sound = true
			count++
		}
		verdicts[position.Key()] = sound
		return sound
	}
	start := h.line.End()
	isSound(start.After(choose(start)))
	return count
}
