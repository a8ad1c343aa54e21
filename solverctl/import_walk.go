package solverctl

import (
	"context"
	"fmt"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl/verify"
)

// A word is what a file says of a position with the winner to move.
type word struct {
	// move is NoMove for a skipped branch.
	move board.Move
	// plies is the length that the file states, or zero. It is assumed where the file leaves a defence unanswered.
	plies board.Plies
	// tentative says that the file only suggests the move. If it is illegal or goes round, the line ends there.
	tentative bool
	// implied says that the file leaves the move out because it is forced. A gap below it is one of the move before.
	implied bool
}

// An informant gives a file's word on a position, if it has one. line leads there from the root, and is only lent.
type informant func(position *board.Position, line []board.Move) (_ word, found bool, _ error)

// walk offers a file's moves below a home's root. It asks depth first, once for each position that has a word, and
// not for finished games or table wins. An illegal move or a cycle is an error: no sound file has one.
func (im *importer) walk(ctx context.Context, h *home, ask informant) error {
	return im.walkInto(ctx, im.newOffer(im.name), h, h.target.Line, ask)
}

// walkInto is walk from any root, into an offer that may hold earlier walks.
func (im *importer) walkInto(ctx context.Context, o *offer, h *home, root board.Line, ask informant) error {
	w := walker{importer: im, ctx: ctx, offer: o, home: h, root: root, ask: ask}
	// The tables are all that the walk needs of a ledger, so it holds no snapshot of the file.
	w.endings = im.newLedger(ctx, nil)
	position := root.End()
	if position.Turn() == h.target.Winner || position.Outcome() != board.Ongoing {
		_, err := w.visit(&position, 0)
		return err
	}
	_, err := w.defend(&position, 0)
	return err
}

// A walker ignores the clock: the checker finds out up to which clock each move holds.
type walker struct {
	*importer
	ctx     context.Context
	endings *ledger
	offer   *offer
	home    *home
	root    board.Line
	ask     informant
	line    []board.Move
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
	if _, won, over := terminalGate(position, w.home.target.Winner); won {
		return answered, nil
	} else if over {
		return unanswerable, nil
	}
	if seen := w.offer.find(position); seen != nil {
		if seen.state == entryOnLine && !seen.tentative && !w.offer.entries[parent].tentative {
			return 0, w.fault(verify.Repetition, "the position repeats, so the file goes round in a cycle")
		}
		return seen.covered, nil
	}
	ending := w.endings.probe(position).Result
	if ending == enginepool.EndingWin {
		return answered, nil
	}
	said, found, err := w.ask(position, w.line)
	illegal := found && said.move != board.NoMove && !position.IsLegal(said.move)
	tooLong := len(w.line)+2 > board.MaxLinePlies
	switch {
	case err != nil:
		return 0, err
	case found && !illegal && !tooLong:
		return w.follow(position, parent, said)
	case illegal && !said.tentative:
		return 0, w.fault(verify.IllegalMove, fmt.Sprintf("%s is not legal", said.move))
	case found && !said.tentative:
		return 0, fmt.Errorf("a line is longer than the limit of %d plies, at %s", board.MaxLinePlies, position.EPD())
	case ending != enginepool.EndingUnknown:
		return unanswerable, nil
	}
	return unanswered, nil
}

func (w *walker) follow(position *board.Position, parent entryIndex, said word) (coverage, error) {
	added := entry{parent: parent, move: said.move, tentative: said.tentative, state: entryOnLine}
	if parent != 0 {
		added.defence = w.line[len(w.line)-1]
	}
	index, err := w.offer.add(position, added)
	if err != nil {
		return 0, err
	}
	if parent == 0 {
		w.offer.roots[index] = offeredRoot{w.root.Then(w.line...), w.home}
	}
	if index%reportInterval == 0 {
		w.progress("reading", board.Positions(index))
		if err := w.ctx.Err(); err != nil {
			return 0, err
		}
	}
	worst := unanswered
	if said.move != board.NoMove {
		next := position.WithClock(0)
		next.Play(said.move)
		w.line = append(w.line, said.move)
		if worst, err = w.defend(&next, index); err != nil {
			return 0, err
		}
		w.line = w.line[:len(w.line)-1]
	}
	e := &w.offer.entries[index]
	if said.implied {
		e.covered = worst
	} else if worst == unanswered {
		e.assumed = said.plies
	}
	e.state, w.offer.order = entryWaiting, append(w.offer.order, index)
	return e.covered, nil
}

func (w *walker) defend(position *board.Position, parent entryIndex) (worst coverage, _ error) {
	if position.Outcome() != board.Ongoing {
		return w.visit(position, parent)
	}
	for _, defence := range position.Moves() {
		next := position.After(defence)
		w.line = append(w.line, defence)
		covered, err := w.visit(&next, parent)
		if err != nil {
			return 0, err
		}
		w.line, worst = w.line[:len(w.line)-1], max(worst, covered)
	}
	return worst, nil
}

func (w *walker) fault(fault verify.Fault, reason string) error {
	return &verify.Rejection{Fault: fault, Line: w.root.Then(w.line...), Reason: reason}
}
