package train

import (
	"math/rand/v2"
	"slices"

	"lastpiece/board"
	"lastpiece/enginepool/internal/games"
	"lastpiece/enginepool/nnue"
)

// A lineSet is the positions on some known winning lines: moves to learn, and places for self-play to start.
type lineSet struct {
	positions []*linePosition
	// byPieces holds the same by their number of pieces.
	byPieces [2*board.MaxPiecesASide + 1][]*linePosition
	samples  shard
}

// A linePosition is a position with a choice of moves, and the number of lines that go on with each.
type linePosition struct {
	position board.Position
	winner   board.Color
	moves    []board.Move
	counts   []int
	lines    int
	heldOut  bool
	// namesOpening marks the first two plies. Self-play from there would train on other openings than those given.
	namesOpening bool
}

// splitLines holds some whole subtrees out, since neighbours in one subtree are much alike. The side that makes a
// line's last move is its winner.
func splitLines(lines []board.Line) (learned, heldOut lineSet) {
	const subtreeLines, oneIn = 40, 24
	byHash := map[board.Hash]*linePosition{}
	var all []*linePosition
	follow := func(line board.Line, visit func(*linePosition, board.Move)) {
		p, winner := line.Start, line.Start.Turn()^board.Color(1-len(line.Moves)%2)
		for ply, m := range line.Moves {
			hash := p.Hash() + board.Hash(winner)
			at, known := byHash[hash]
			if !known {
				if p.CountMoves() > 1 {
					at = &linePosition{position: p, winner: winner, namesOpening: ply < 2}
					all = append(all, at)
				}
				byHash[hash] = at
			}
			if at != nil {
				visit(at, m)
			}
			p.Play(m)
		}
	}
	for _, line := range lines {
		follow(line, (*linePosition).count)
	}
	for _, line := range lines {
		small, held := false, false
		follow(line, func(at *linePosition, _ board.Move) {
			if !small && at.lines <= subtreeLines {
				small, held = true, at.position.Hash()%oneIn == 0
			}
			at.heldOut = at.heldOut || held
		})
	}
	for _, at := range all {
		if at.heldOut {
			heldOut.add(at)
		} else {
			learned.add(at)
		}
	}
	return learned, heldOut
}

func (p *linePosition) count(m board.Move) {
	if !slices.Contains(p.moves, m) {
		p.moves, p.counts = append(p.moves, m), append(p.counts, 0)
	}
	p.counts[slices.Index(p.moves, m)]++
	p.lines++
}

// add takes the move with the most lines as the best: the winner's move, or the hardest defence.
func (l *lineSet) add(at *linePosition) {
	moves := at.position.Moves()
	best := slices.Index(moves, at.moves[slices.Index(at.counts, slices.Max(at.counts))])
	if pieces := at.position.Occupied().Count(); !at.namesOpening {
		l.positions, l.byPieces[pieces] = append(l.positions, at), append(l.byPieces[pieces], at)
	}
	l.samples.add(&sample{at.position, at.winner, nnue.Unbounded, moves, make([]outcome, len(moves)), uint8(best)})
}

// start is a position of the lines with the winner to move, or one that leaves them by some other defence.
func (l *lineSet) start(random *rand.Rand) games.Game {
	// Most positions of long lines are endings, while most of an opening's work is on a full board. A number of pieces is
	// drawn by its square, unless it has so few positions that they would be learned by heart.
	const enough = 500
	var at *linePosition
	for at == nil {
		pieces := max(random.IntN(len(l.byPieces)), random.IntN(len(l.byPieces)), random.IntN(len(l.byPieces)))
		if i := random.IntN(max(len(l.byPieces[pieces]), min(enough, len(l.positions)))); i < len(l.byPieces[pieces]) {
			at = l.byPieces[pieces][i]
		}
	}
	game := games.Game{Position: at.position, Winner: at.winner}
	if at.position.Turn() != at.winner {
		moves := at.position.Moves()
		game.Position.Play(moves[random.IntN(len(moves))])
	}
	return game
}
