package advice

import (
	"context"
	"slices"
	"sync/atomic"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/budget"
)

// A search is one engine's work on one position.
type search struct {
	engine   *uci.Engine
	preset   budget.Preset
	endgames enginepool.Endgames
	position board.Position
	threads  int
	// meter, if set, is told of the effort as it is spent.
	meter *atomic.Uint64
	hear  func(Report)

	state budget.Search
	// lines holds the latest word on each move: the last report's lines, and then those that narrowing left behind.
	lines []db.EngineLine
}

// run searches as the budget says, and then completes the mating line if there is one.
func (s *search) run(ctx context.Context, without []board.Move) error {
	request := uci.Request{Position: s.position, Threads: s.threads}
	if len(without) > 0 {
		request.Moves = slices.DeleteFunc(s.position.Moves(), func(m board.Move) bool { return slices.Contains(without, m) })
	}
	for phase := s.preset.Decide(s.state); phase.Action != budget.Stop; phase = s.preset.Decide(s.state) {
		before, interrupted := s.state.Spent, false
		s.state.Lines, request.Lines, request.Nodes = phase.Lines, phase.Lines, phase.Until-before
		spent, err := s.engine.Search(ctx, request, func(report uci.Report) bool {
			report.Nodes += before
			s.reach(report.Nodes)
			if best := report.Best(); s.accept(report) && s.hear != nil {
				s.hear(Report{Point{best.Depth, best.Score}, best.Moves[0]})
			}
			interrupted = s.preset.Decide(s.state).Action != budget.GoOn
			return !interrupted
		})
		if err != nil {
			return err
		}
		s.reach(before + spent)
		if !interrupted && phase.Lines == 1 {
			break
		}
		if !interrupted {
			// The phase is over, even if the engine counts no nodes or had nothing more to find.
			s.reach(phase.Until)
		}
	}
	return s.completeMate(ctx)
}

// reach raises the effort so far.
func (s *search) reach(spent proof.Nodes) {
	spent = max(spent, s.state.Spent)
	if s.meter != nil {
		s.meter.Add(uint64(spent - s.state.Spent))
	}
	s.state.Spent = spent
}

// accept keeps a report, unless it is a narrowed search's way back to a depth that was reached before.
func (s *search) accept(report uci.Report) bool {
	best := report.Best()
	if count := len(s.state.Reports); count > 0 {
		last := s.state.Reports[count-1].Best()
		if best.Depth < last.Depth && (!best.Score.Wins() || best.Score.Compare(last.Score) <= 0) {
			return false
		}
		// One report a depth keeps the list short, whatever an engine prints.
		s.state.Reports = slices.DeleteFunc(s.state.Reports, func(old uci.Report) bool { return old.Best().Depth >= best.Depth })
	}
	s.state.Reports = append(s.state.Reports, report)
	var lines []db.EngineLine
	for _, line := range report.Lines {
		lines = append(lines, storedLine(line, report.Nodes))
		s.lines = slices.DeleteFunc(s.lines, func(old db.EngineLine) bool { return old.Moves[0] == line.Moves[0] })
	}
	s.lines = append(lines, s.lines...)
	return true
}

func (s *search) analysis(without []board.Move) db.Analysis {
	analysis := db.Analysis{Engine: s.engine.Name(), Without: without, Effort: int64(s.preset.Nodes), Nodes: int64(s.state.Spent)}
	analysis.Findings.Lines = s.lines
	for _, report := range s.state.Reports {
		point := storedLine(report.Best(), report.Nodes)
		point.Moves = nil
		analysis.Findings.History, analysis.Depth = append(analysis.Findings.History, point), int(point.Depth)
	}
	return analysis
}

func storedLine(line uci.Line, nodes proof.Nodes) db.EngineLine {
	return db.EngineLine{
		Moves: line.Moves, Centipawns: int32(line.Score.Centipawns), Mate: int16(line.Score.Mate),
		Depth: int16(line.Depth), Nodes: int64(nodes),
	}
}

func scoreOf(line db.EngineLine) uci.Score {
	return uci.Score{Centipawns: uci.Centipawns(line.Centipawns), Mate: uci.MateMoves(line.Mate)}
}
