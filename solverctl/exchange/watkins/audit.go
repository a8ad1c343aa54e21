package watkins

import (
	"cmp"
	"context"
	"slices"

	"lastpiece/board"
)

// A Flaw says why a line of a proof does not win.
type Flaw uint8

const (
	noFlaw Flaw = iota
	// noTable is an ending that cannot be judged.
	noTable
	// DrawnLine is a line whose own moves run the clock out.
	DrawnLine
	// DrawnEnding is an ending that is won only without the 50-move rule.
	DrawnEnding
	// NotWon is a finished game or an ending that the winner does not win under any rule.
	NotWon
	// Unfinished is a line that stops while the game goes on.
	Unfinished
	// MissingDefence is a legal move of the defender that the proof lacks.
	MissingDefence
)

// String is the flaw in a few words.
func (f Flaw) String() string {
	return [...]string{
		"none", "no table", "the clock runs out", "the ending takes too long", "not won", "unfinished", "missing defence",
	}[f]
}

// A Finding is a line that does not win, up to the place where that shows.
type Finding struct {
	Line board.Line
	Flaw Flaw
}

// Findings hold one line for each such place, however many reach it by transposition.
type Findings struct {
	// Listed is the first MostListed of Total, in the order of the file.
	Listed []Finding
	Total  Size
}

// MostListed bounds the memory of a list of findings.
const MostListed = 200_000

// A Reply is a defence with the proof below it.
type Reply struct {
	Move board.Move
	Size Size
	// Plies counts the reply itself, and takes no notice of the 50-move rule. Longest is the game that lasts so long.
	Plies   board.Plies
	Longest board.Line
	// Unchecked says that some endings could not be played out, so that the true length may be greater.
	Unchecked bool
	// Draws counts the findings of that kind that were first met below the reply.
	Draws Size
}

// A Report is the outcome of an audit. All its lines start where the audited line does.
type Report struct {
	// Line leads to the audited position, and Plies is the longest line from there.
	Line   board.Line
	Winner board.Color
	Plies  board.Plies
	// Size counts the records that were reached, and Unchecked the endings that no table at hand covers.
	Size, Unchecked Size
	// Defended is Line, and the winner's move if the winner is to move. Replies follow it, the largest first.
	Defended board.Line
	Replies  []Reply
	// Draws are the lines that the 50-move rule draws, and Gaps those that fail without it.
	Draws, Gaps Findings
}

// Holds reports whether every line was seen to win.
func (r *Report) Holds() bool { return r.Draws.Total == 0 && r.Gaps.Total == 0 && r.Unchecked == 0 }

// Audit reports on the survey. It walks again only where a line may fail.
func (s *Survey) Audit(ctx context.Context) (_ *Report, err error) {
	defer survive(catchFaults(), &err)
	report := &Report{Line: s.line, Defended: s.line, Winner: s.file.winner, Plies: s.markOf(s.top).plies, Size: s.walked, Unchecked: s.unchecked}
	in := inspection{
		Survey: s, report: report, trail: s.line.Then(), drawsAfter: map[board.Move]Size{},
		drawn: newRecordSet(s.file.records), gapped: newRecordSet(s.file.records),
	}
	position := s.line.End()
	replies, err := s.followed(s.top, &position)
	if len(replies) > 0 && position.Turn() == s.file.winner {
		report.Defended = s.line.Then(replies[0].move)
		position.Play(replies[0].move)
		replies, err = s.followed(replies[0].record, &position)
	}
	if err != nil {
		return nil, err
	}
	if err := in.inspect(ctx, s.top, s.line.End()); err != nil {
		return nil, err
	}
	for _, c := range replies {
		// The file's own table of sizes is among the things that an audit does not take on trust.
		below, err := s.file.count(ctx, c.record)
		if err != nil {
			return nil, err
		}
		longest, err := s.longest(c.record, report.Defended.Then(c.move))
		if err != nil {
			return nil, err
		}
		m := s.markOf(c.record)
		report.Replies = append(report.Replies, Reply{c.move, below.Size, m.plies + 1, longest, m.flags&unchecked != 0, in.drawsAfter[c.move]})
	}
	slices.SortFunc(report.Replies, func(a, b Reply) int { return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.Move, b.Move)) })
	return report, nil
}

// longest continues a line to a record along the longest defence.
func (s *Survey) longest(record Record, line board.Line) (board.Line, error) {
	for position := line.End(); ; {
		children, err := s.followed(record, &position)
		if err != nil {
			return line, err
		} else if len(children) == 0 {
			return line.Then(s.playOut(position, s.markOf(record).plies)...), nil
		}
		next := slices.MaxFunc(children, func(a, b child) int { return cmp.Compare(s.markOf(a.record).plies, s.markOf(b.record).plies) })
		record, line.Moves = next.record, append(line.Moves, next.move)
		position.Play(next.move)
	}
}

// playOut gives the best play of both sides in an ending of so many plies. It stops short if a table is missing.
func (s *Survey) playOut(position board.Position, plies board.Plies) (moves []board.Move) {
	for ; plies > 0; plies-- {
		legal := position.Moves()
		i := slices.IndexFunc(legal, func(move board.Move) bool {
			next := position.After(move)
			left, flaw := s.judgeLeaf(next.WithClock(0))
			return left == plies-1 && (flaw == noFlaw || flaw == DrawnEnding)
		})
		if i < 0 {
			break
		}
		moves = append(moves, legal[i])
		position.Play(legal[i])
	}
	return moves
}

// An inspection carries the true clock down the lines that a survey cannot vouch for.
type inspection struct {
	*Survey
	report *Report
	trail  board.Line
	// inspected holds the records that have been inspected at each clock, since each clock runs out in other positions.
	// So no record is inspected more than 100 times, and most are inspected once or never.
	inspected     [board.ClockLimit]recordSet
	drawn, gapped recordSet
	drawsAfter    map[board.Move]Size
	visits        Size
}

func (in *inspection) inspect(ctx context.Context, record Record, position board.Position) error {
	m, clock := in.markOf(record), position.Clock()
	switch {
	case clock >= board.ClockLimit && position.CountMoves() > 0:
		if in.drawn.add(record) {
			in.note(DrawnLine)
		}
		return nil
	case clock >= board.ClockLimit || clock+board.Plies(m.dtz) <= board.ClockLimit:
		if m.flags&suspect == 0 {
			return nil
		}
		// The clock makes no difference from here on.
		clock = 0
	}
	if in.inspected[clock] == nil {
		in.inspected[clock] = newRecordSet(in.file.records)
	}
	if !in.inspected[clock].add(record) {
		return nil
	}
	in.visits++
	in.file.shedAfter(in.visits)
	if in.visits%checkInterval == 0 && ctx.Err() != nil {
		return ctx.Err()
	}
	children, err := in.followed(record, &position)
	if err != nil {
		return err
	}
	if len(children) == 0 {
		in.inspectLeaf(record, position)
	} else if position.Turn() != in.file.winner && in.gapped.add(record) {
		for _, move := range position.Moves() {
			if !slices.ContainsFunc(children, func(c child) bool { return c.move == move }) {
				in.note(MissingDefence, move)
			}
		}
	}
	for _, c := range children {
		in.trail.Moves = append(in.trail.Moves, c.move)
		if err := in.inspect(ctx, c.record, position.After(c.move)); err != nil {
			return err
		}
		in.trail.Moves = in.trail.Moves[:len(in.trail.Moves)-1]
	}
	return nil
}

func (in *inspection) inspectLeaf(record Record, position board.Position) {
	switch _, flaw := in.judgeLeaf(position); flaw {
	case noFlaw, noTable:
	case DrawnEnding:
		if in.drawn.add(record) {
			in.note(flaw)
		}
	default:
		if in.gapped.add(record) {
			in.note(flaw)
		}
	}
}

// note lists the line at hand, with more moves.
func (in *inspection) note(flaw Flaw, more ...board.Move) {
	findings := &in.report.Gaps
	if flaw == DrawnLine || flaw == DrawnEnding {
		findings = &in.report.Draws
		if reply := len(in.report.Defended.Moves); reply < len(in.trail.Moves) {
			in.drawsAfter[in.trail.Moves[reply]]++
		}
	}
	findings.Total++
	if findings.Total <= MostListed {
		findings.Listed = append(findings.Listed, Finding{in.trail.Then(more...), flaw})
	}
}
