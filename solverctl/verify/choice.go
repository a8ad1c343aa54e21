package verify

import (
	"math"

	"lastpiece/board"
	"lastpiece/board/reference"
	"lastpiece/enginepool"
)

// A source says where a position's win came from.
type source uint8

const (
	fromStrategy source = iota
	playedOut
	tableLeaf
	knownLeaf
	// queued is a table win that the second goroutine plays out.
	queued
	sourceCount
)

func (s source) isLeaf() bool { return s == tableLeaf || s == knownLeaf }

// A choice is a source's answer. Its span is trusted in a leaf, and otherwise checked where it is not zero.
type choice struct {
	source source
	move   board.Move
	span   span
}

// pick finds the winner's move or a leaf. n is the position's node, if it was met before.
func (r *replay) pick(n node, met bool, position *reference.Position, named *board.Position) (choice, error) {
	if r.settled && met {
		return r.recall(n, position.Clock())
	}
	r.asked = *named
	if r.task.Pins != nil {
		if pin, err := r.task.Pins.Choose(&r.asked); err != nil || pin.Move != board.NoMove {
			return choice{source: r.sourceOfPin(position.Pieces()), move: pin.Move}, err
		}
	}
	picked, found, err := r.ask(position.Pieces())
	switch {
	case err != nil:
		return choice{}, err
	case !found && met:
		// Nothing is safe at this clock. Following the old move leads to the draw, so the rejection can show it.
		return r.recall(n, position.Clock())
	case !found:
		return choice{}, r.reject(NoMove, "the game goes on, and no winning move is given for %s", r.task.Winner.Title())
	case picked.source == tableLeaf && r.task.PlayOut && position.Pieces() > r.task.LeafPieces:
		if r.endings == nil {
			return r.playOut(position)
		}
		return choice{source: queued, span: picked.span}, r.queue(ending{*position, *named, picked.span.plies})
	case picked.source.isLeaf():
		return picked, r.checkLeaf(picked.span, position.Clock())
	}
	return picked, nil
}

// sourceOfPin counts a pin in a table position with that table's, since no store needs a fact for it.
func (r *replay) sourceOfPin(pieces int) source {
	if pieces <= r.tablePieces && r.task.Endgames.Probe(&r.asked).Result == enginepool.EndingWin {
		return playedOut
	}
	return fromStrategy
}

// ask puts r.asked to the sources other than the pins.
func (r *replay) ask(pieces int) (picked choice, found bool, err error) {
	if pieces <= r.tablePieces {
		if ending := r.task.Endgames.Probe(&r.asked); ending.Result == enginepool.EndingWin {
			// A table gives no DTZ. It is at most the length, and the table vouches for this clock.
			dtz := min(ending.Plies, board.ClockLimit-r.asked.Clock())
			return choice{source: tableLeaf, span: span{ending.Plies, dtz}}, true, nil
		}
	}
	if r.task.Strategy != nil {
		if win, err := r.task.Strategy.Choose(&r.asked); err != nil || win.Move != board.NoMove {
			return choice{fromStrategy, win.Move, span{win.Plies, win.DTZ}}, true, err
		}
	}
	if r.task.Known != nil {
		if win, ok := r.task.Known.ProvenWin(&r.asked); ok {
			return choice{knownLeaf, win.Move, span{win.Plies, win.DTZ}}, true, nil
		}
	}
	return choice{}, false, nil
}

// recall repeats a node's choice.
func (r *replay) recall(n node, clock board.Plies) (choice, error) {
	if n.source.isLeaf() {
		return choice{n.source, n.move, n.span()}, r.checkLeaf(n.span(), clock)
	}
	return choice{source: n.source, move: n.move}, nil
}

// longestLeaf is far above any real win, and keeps sums of plies from overflowing.
const longestLeaf = 10000

func (r *replay) checkLeaf(leaf span, clock board.Plies) error {
	switch {
	case leaf.dtz < 1 || leaf.dtz > leaf.plies || leaf.plies > longestLeaf:
		return r.reject(WrongLength, "the known win has impossible lengths: %d plies, %d quiet", leaf.plies, leaf.dtz)
	case leaf.dtz > board.ClockLimit-clock:
		return r.reject(FiftyMoves, "the known win breaks the 50-move rule at clock %d", clock)
	}
	return nil
}

// playOut takes, of the table's fastest moves from r.asked, the one whose defences add the fewest positions.
func (r *replay) playOut(position *reference.Position) (choice, error) {
	moves := r.task.Endgames.WinningMoves(&r.asked)
	if len(moves) == 0 {
		return choice{}, r.reject(NoMove, "the table calls this a win, but gives no move")
	}
	best, fewest := moves[0], math.MaxInt
	for _, move := range moves {
		if len(moves) == 1 || fewest == 0 {
			break
		}
		if added := r.positionsAdded(position, move); added < fewest {
			best, fewest = move, added
		}
	}
	return choice{source: playedOut, move: best}, nil
}

func (r *replay) positionsAdded(position *reference.Position, move board.Move) int {
	if !position.IsLegal(move) {
		return 0 // so that it is played, and rejected
	}
	var room board.MoveBuffer
	next, added := *position, 0
	next.Play(move)
	for _, defence := range next.AppendMoves(room[:0]) {
		after := next
		after.Play(defence)
		if _, _, met := r.memo.Find(after.Key()); !met && after.Outcome() == board.Ongoing {
			added++
		}
	}
	return added
}

// firstMoveOfLeaf gives the move of a root that was taken on trust.
func (r *replay) firstMoveOfLeaf() board.Move {
	root := reference.From(&r.task.Root)
	if _, n, _ := r.memo.Find(root.Key()); n.source == knownLeaf {
		return n.move
	}
	if moves := r.task.Endgames.WinningMoves(&r.task.Root); len(moves) > 0 {
		return moves[0]
	}
	return board.NoMove
}
