package budget

import (
	"lastpiece/board/proof"
	"lastpiece/enginepool/uci"
)

// MaxStep is the deepest step of a search. Each step has four times the effort of the one before.
const MaxStep = 3

// An Action is what to do with a search.
type Action uint8

const (
	// GoOn leaves the search running, or begins it.
	GoOn Action = iota
	// Narrow starts it again with fewer lines. The engine's hash table keeps the work.
	Narrow
	// Stop ends it.
	Stop
)

// A Search is all that the rules know of the work on one position.
type Search struct {
	// Reports are in order, none shallower than the one before unless it holds a better mate.
	// Their nodes, like Spent, count from the beginning of the first and widest search.
	Reports []uci.Report
	Spent   proof.Nodes
	// Lines is how many the engine keeps now, and zero before it begins.
	Lines int
	// Promised is the mate that an earlier position of the line leads us to expect here, or zero.
	Promised uci.MateMoves
}

// A Decision is an action, with the width of the search that follows and the total effort at which to decide again.
type Decision struct {
	Action Action
	Lines  int
	Until  proof.Nodes
}

// Deeper is the preset for a step from 0 to MaxStep.
func (p Preset) Deeper(step int) Preset {
	p.Nodes <<= 2 * max(0, min(step, MaxStep))
	return p
}

// Trusts reports whether a mate is short enough, and was searched deep enough, to end a line at the upper level.
func (p Preset) Trusts(score uci.Score, depth uci.Depth) bool {
	return score.Wins() && score.Mate <= p.LongestClaim && float64(depth) >= p.DepthPerMove*float64(score.Mate)
}

// Decide says whether a search goes on, narrows or stops.
func (p Preset) Decide(search Search) Decision {
	if p.isDone(search) {
		return Decision{Action: Stop}
	}
	next := p.phase(search)
	if next.Lines < search.Lines {
		next.Action = Narrow
	}
	return next
}

func (p Preset) share(of float64) proof.Nodes { return proof.Nodes(float64(p.Nodes) * of) }

// phase starts wide, to find the move, and ends on one line, which goes deepest. A search never widens again.
func (p Preset) phase(search Search) Decision {
	hasMate := len(search.Reports) > 0 && search.latest().Best().Score.Wins()
	for _, wide := range []Decision{{GoOn, p.WideLines, p.share(p.WideShare)}, {GoOn, p.NarrowLines, p.share(p.NarrowShare)}} {
		if wide.Lines > 1 && search.Spent < wide.Until && !hasMate && (search.Lines == 0 || wide.Lines <= search.Lines) {
			return wide
		}
	}
	return Decision{GoOn, 1, p.share(p.Extension)}
}

func (p Preset) isDone(search Search) bool {
	if search.Spent >= p.share(p.Extension) {
		return true
	}
	if len(search.Reports) == 0 {
		return false
	}
	best := search.latest().Best()
	switch {
	case search.Promised > 0 && best.Score.Compare(uci.Score{Mate: search.Promised}) < 0:
		// The promised mate is either found again or shown to be gone, and both are worth the whole extension.
		return false
	case best.Score.Wins():
		// The first mate is seldom the shortest, and a claim needs depth.
		settled := p.Trusts(best.Score, best.Depth) || best.Score.Mate > p.LongestClaim && search.Spent >= p.Nodes
		return settled && p.hasStalled(search)
	case p.isOnlyMove(search.latest()):
		return true
	case search.Spent < p.Nodes:
		return false
	default:
		return best.Score.Compare(uci.Score{Centipawns: p.Promising}) < 0 || p.hasStalled(search)
	}
}

func (p Preset) isOnlyMove(report uci.Report) bool {
	best := report.Best()
	if p.OnlyMoveLead == 0 || len(report.Lines) < 2 || best.Depth < p.OnlyMoveDepth {
		return false
	}
	return report.Lines[1].Score.Compare(uci.Score{Centipawns: best.Score.Centipawns - p.OnlyMoveLead}) <= 0
}

func (p Preset) hasStalled(search Search) bool {
	progress := search.Reports[0]
	for _, report := range search.Reports[1:] {
		if p.improves(report.Best().Score, progress.Best().Score) {
			progress = report
		}
	}
	return float64(search.Spent) >= p.StallGrowth*float64(progress.Nodes) ||
		search.latest().Best().Depth >= progress.Best().Depth+p.StallDepths
}

func (p Preset) improves(score, record uci.Score) bool {
	if score.Mate != 0 || record.Mate != 0 {
		return score.Compare(record) > 0
	}
	return score.Centipawns >= record.Centipawns+p.Progress
}

func (s Search) latest() uci.Report { return s.Reports[len(s.Reports)-1] }
