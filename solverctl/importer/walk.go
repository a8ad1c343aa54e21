package importer

import (
	"cmp"
	"context"
	"fmt"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/verify"
)

// A fileMove is what a file says of a position with the winner to move.
type fileMove struct {
	// move is NoMove for a skipped branch.
	move board.Move
	// plies is the length that the file states, or zero. It is assumed where the file leaves a defence unanswered.
	plies board.Plies
	// tentative says that the file only suggests the move. If it is illegal or goes round, the line ends there.
	tentative bool
	// implied says that the file leaves the move out because it is forced. A gap below it is one of the move before.
	implied bool
}

// A moveSource gives a file's entry on a position, if it has one. line leads there, and is valid during the call.
type moveSource func(position *board.Position, line board.Line) (_ fileMove, found bool, _ error)

// stage stages a file's moves below a destination's root. It asks depth first, once for each position that has an entry, and
// not for finished games or table wins. An illegal move or a cycle is an error: no sound file has one.
func (im *run) stage(ctx context.Context, h *destination, ask moveSource) error {
	return im.stageInto(ctx, im.newStaged(im.name), h, h.target.Line, ask)
}

// stageInto is stage from any root, into a staged import that may hold earlier walks.
func (im *run) stageInto(ctx context.Context, o *staged, h *destination, root board.Line, ask moveSource) error {
	probe, err := im.tableProbe(ctx)
	if err != nil {
		return err
	}
	w := walker{run: im, ctx: ctx, probe: probe, staged: o, dest: h, Walk: proof.NewWalk(root), rootPlies: len(root.Moves), ask: ask}
	position := root.End()
	if position.Turn() == h.target.Winner {
		_, err := w.visit(&position, 0)
		return err
	}
	_, err = w.visitChildren(&position, board.NoMove, 0)
	return err
}

// A tableProbe is the part of a ledger that holds no snapshot of the file.
type tableProbe func(*board.Position) enginepool.Ending

func (im *run) tableProbe(ctx context.Context) (probe tableProbe, err error) {
	err = im.Facts.Read(ctx, func(l *facts.Ledger) error {
		probe = l.Probe
		return nil
	})
	return probe, err
}

// A walker ignores the clock: the checker finds out up to which clock each move holds.
type walker struct {
	*run
	*proof.Walk
	ctx       context.Context
	probe     tableProbe
	staged    *staged
	dest      *destination
	ask       moveSource
	rootPlies int
}

// A coverage says how well a file answers a defence. Of several defences the highest counts.
type coverage uint8

const (
	answered coverage = iota
	unanswered
	// unanswerable is a game or an ending that is not won.
	unanswerable
)

// reportInterval is how many positions pass between looks at the context.
const reportInterval = 1 << 12

func (w *walker) visit(position *board.Position, parent entryIndex) (coverage, error) {
	if _, won, over := facts.TerminalGate(position, w.dest.target.Winner); won {
		return answered, nil
	} else if over {
		return unanswerable, nil
	}
	if seen, found := w.staged.find(position); found {
		if seen.state == entryOnLine && !seen.tentative && !w.staged.get(parent).tentative {
			return 0, w.fault(verify.Repetition, "the position repeats, so the file goes round in a cycle")
		}
		return seen.covered, nil
	}
	ending := w.probe(position).Result
	if ending == enginepool.EndingWin {
		return answered, nil
	}
	given, found, err := w.ask(position, w.Line)
	illegal := found && given.move != board.NoMove && !position.IsLegal(given.move)
	tooLong := len(w.Line.Moves)-w.rootPlies+2 > board.MaxLinePlies
	switch {
	case err != nil:
		return 0, err
	case found && !illegal && !tooLong:
		return w.follow(position, parent, given)
	case illegal && !given.tentative:
		return 0, w.fault(verify.IllegalMove, fmt.Sprintf("%s is not legal", given.move))
	case found && !given.tentative:
		return 0, fmt.Errorf("a line is longer than the limit of %d plies, at %s", board.MaxLinePlies, position.EPD())
	case ending != enginepool.EndingUnknown:
		return unanswerable, nil
	}
	return unanswered, nil
}

func (w *walker) follow(position *board.Position, parent entryIndex, given fileMove) (coverage, error) {
	added := entry{parent: parent, move: given.move, tentative: given.tentative, state: entryOnLine}
	if parent != 0 {
		added.defence = w.Line.Moves[len(w.Line.Moves)-1]
	}
	e, err := w.staged.add(position.Key(), added)
	if err != nil {
		return 0, err
	}
	index := e.index
	if parent == 0 {
		w.staged.roots[index] = stagedRoot{w.Line.Then(), w.dest}
	}
	if index%reportInterval == 0 {
		w.progress("reading", board.Positions(index))
		if err := cmp.Or(w.ctx.Err(), w.space.Err()); err != nil {
			return 0, err
		}
	}
	worst := unanswered
	if given.move != board.NoMove {
		if worst, err = w.visitChildren(new(position.WithClock(0)), given.move, index); err != nil {
			return 0, err
		}
	}
	if given.implied {
		e.covered = worst
	} else if worst == unanswered {
		e.assumed = given.plies
	}
	e.state = entryWaiting
	w.staged.put(&e)
	w.staged.order.Append(index)
	return e.covered, nil
}

func (w *walker) visitChildren(position *board.Position, move board.Move, parent entryIndex) (worst coverage, _ error) {
	for child := range w.Children(position, move) {
		covered, err := w.visit(child, parent)
		if err != nil {
			return 0, err
		}
		worst = max(worst, covered)
	}
	return worst, nil
}

func (w *walker) fault(fault verify.Fault, reason string) error {
	return &verify.Rejection{Fault: fault, Line: w.Line.Then(), Reason: reason}
}
