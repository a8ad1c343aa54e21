package verify

import (
	"cmp"
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/board/reference"
	"lastpiece/internal/spill"
)

// checkInterval is how many positions pass between looks at the context: some 10 ms, even from a database.
const checkInterval = 1024

// A span is the plies and the DTZ of a win.
type span struct{ plies, dtz board.Plies }

// before is the span one move earlier, given the clock that the move led to.
func (s span) before(clock board.Plies) span {
	if clock == 0 {
		return span{s.plies + 1, 1}
	}
	return span{s.plies + 1, s.dtz + 1}
}

// A tally counts positions by their source.
type tally [sourceCount]board.Positions

// A replay is one depth-first walk. It carries the true clock, so the 50-move rule bounds its depth to some thousands.
type replay struct {
	ctx         context.Context
	task        Task
	win         board.Outcome
	tablePieces int

	memo *memo
	// endings, if set, takes the table wins.
	endings *endingReplay
	// line leads from the root to the position at hand.
	line []board.Move
	// defences is a stack of the move lists along the line.
	defences []board.Move
	// asked is the position that sources are shown. Lending it keeps the walk's own positions off the heap.
	asked board.Position

	// revised says that a node was replayed again at a higher clock; settled, that choices may no longer change.
	revised, settled bool
	tally            tally
	visits           uint64
}

func newReplay(ctx context.Context, task Task) *replay {
	r := &replay{ctx: ctx, task: task, memo: spill.NewMap[reference.Key, node](task.Space), win: board.WinFor(task.Winner)}
	if task.Endgames != nil {
		r.tablePieces = task.Endgames.MaxPieces()
	}
	return r
}

func (r *replay) fromRoot() (span, error) {
	plain := reference.From(&r.task.Root)
	if plain.Turn() == r.task.Winner {
		return r.attack(&plain, &r.task.Root, board.NoMove)
	}
	return r.defend(&plain, &r.task.Root)
}

// defend replays every legal move of the defender. named is the same position in package board.
func (r *replay) defend(position *reference.Position, named *board.Position) (span, error) {
	first := len(r.defences)
	var outcome board.Outcome
	r.defences, outcome = position.Expand(r.defences)
	if outcome != board.Ongoing {
		return span{}, r.judgeEnd(position, outcome)
	}
	var longest span
	for i, end := first, len(r.defences); i < end; i++ {
		move, next := r.defences[i], *position
		next.Play(move)
		r.line = append(r.line, move)
		below, err := r.attack(&next, named, move)
		if err != nil {
			return span{}, err
		}
		r.line = r.line[:len(r.line)-1]
		below = below.before(next.Clock())
		longest = span{max(longest.plies, below.plies), max(longest.dtz, below.dtz)}
	}
	r.defences = r.defences[:first]
	return longest, nil
}

// attack replays the winner's move. In package board the position is last played from parent, which a transposition
// never needs to work out.
func (r *replay) attack(position *reference.Position, parent *board.Position, last board.Move) (span, error) {
	index, n, met := r.memo.Find(position.Key())
	switch {
	case n.state == onLine:
		return span{}, r.reject(Repetition, "the position repeats")
	case n.state == closed && position.Clock()+n.span().dtz <= board.ClockLimit:
		return n.span(), nil
	}
	if outcome := position.Outcome(); outcome != board.Ongoing {
		return span{}, r.judgeEnd(position, outcome)
	}
	if err := r.poll(); err != nil {
		return span{}, err
	}

	named := *parent
	if last != board.NoMove {
		named.Play(last)
	}
	if !position.Matches(&named) {
		return span{}, r.reject(RulesDisagree, "the two move generators disagree, which is a fault in Lastpiece")
	}
	picked, err := r.pick(n, met, position, &named)
	switch {
	case err != nil:
		return span{}, err
	case picked.source == queued && met:
		return span{}, errOneWalk
	case picked.source == queued:
		return picked.span, nil
	case r.endings != nil && position.Pieces() <= r.tablePieces:
		r.endings.mayOverlap = true
	}
	if n.state == closed {
		r.revised = true
	} else {
		r.tally[picked.source]++
	}

	if met {
		r.memo.Set(index, position.Key(), node{state: onLine})
	} else {
		index = r.memo.Add(position.Key(), node{state: onLine})
	}
	found := picked.span
	if !picked.source.isLeaf() {
		if found, err = r.follow(position, &named, picked); err != nil {
			return span{}, err
		}
		if r.task.Passed != nil {
			r.task.Passed(named.Key(), proof.Win{Move: picked.move, Plies: found.plies, DTZ: found.dtz})
		}
	}
	r.memo.Set(index, position.Key(), node{picked.move, found.plies, uint8(found.dtz), picked.source, closed})
	return found, nil
}

// follow plays the winner's move and replays what comes after it.
func (r *replay) follow(position *reference.Position, named *board.Position, picked choice) (span, error) {
	if !position.IsLegal(picked.move) {
		return span{}, r.reject(IllegalMove, "%s is not legal", picked.move)
	}
	next, namedNext := *position, *named
	next.Play(picked.move)
	namedNext.Play(picked.move)
	r.line = append(r.line, picked.move)
	below, err := r.defend(&next, &namedNext)
	if err != nil {
		return span{}, err
	}
	r.line = r.line[:len(r.line)-1]
	found := below.before(next.Clock())
	if picked.understates(found) {
		err = r.excuse(named, picked, found)
	}
	return found, err
}

// judgeEnd accepts a finished game only if the winner has won it.
func (r *replay) judgeEnd(position *reference.Position, outcome board.Outcome) error {
	switch {
	case outcome == r.win:
		return nil
	case outcome != board.Draw:
		return r.reject(Lost, "the game is won by %s", r.task.Winner.Other().Title())
	case position.Clock() >= board.ClockLimit:
		return r.reject(FiftyMoves, "the game is drawn by the 50-move rule")
	default:
		return r.reject(Drawn, "the game is drawn")
	}
}

func (r *replay) poll() error {
	r.visits++
	if r.visits%checkInterval != 0 {
		return nil
	}
	return r.report()
}

// report tells of the progress, and gives the reason to stop if there is one.
func (r *replay) report() error {
	if r.task.Progress != nil {
		reached := board.Positions(r.memo.Len())
		if r.endings != nil {
			reached += board.Positions(r.endings.reached.Load())
		}
		r.task.Progress(reached)
	}
	return cmp.Or(r.task.Space.Err(), r.ctx.Err())
}

func (r *replay) lineSoFar() board.Line {
	return board.Line{Start: r.task.Root, Moves: slices.Clone(r.line)}
}
