package solverctl

import (
	"context"
	"slices"
	"unicode/utf8"

	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/solverctl/exchange"
)

// A studyReader takes a person's moves as overrides to try, and comments as notes. The moves that Lastpiece itself
// wrote into a study are nobody's decision: they are offered as a proof, with their lengths.
type studyReader struct {
	*importer
	ledger *ledger
	roots  map[workKey]Solution
	homed  map[SolutionID]*home
	scopes map[studyScope]*scope
	// exported says that a chapter so far came from Lastpiece.
	exported bool
	// words are the exported moves, and starts the first position of each chapter that has any.
	words  map[board.Key]word
	starts []Target
	// decided marks the positions whose move an earlier chapter has chosen.
	decided map[choiceKey]bool

	// These describe the chapter at hand.
	number int
	winner board.Color
	line   board.Line
}

// A studyScope names its winner too, since a chapter may lie in no solution.
type studyScope struct {
	solution SolutionID
	winner   board.Color
}

func newStudyReader(im *importer, l *ledger, roots map[workKey]Solution) *studyReader {
	return &studyReader{
		importer: im, ledger: l, roots: roots,
		homed: map[SolutionID]*home{0: nil}, scopes: map[studyScope]*scope{}, words: map[board.Key]word{},
		decided: map[choiceKey]bool{},
	}
}

func (r *studyReader) take(number int, game *pgn.Game) error {
	r.exported = r.exported || exchange.IsExported(game)
	r.number, r.winner, r.line = number, r.winnerOf(game), board.Line{Start: game.Start}
	around, err := r.ledger.solutionOf(Target{Line: r.line, Winner: r.winner})
	if err != nil {
		return err
	}
	if err := r.note(around, game.Comments); err != nil {
		return err
	}
	words := len(r.words)
	if _, err = r.descend(&game.Start, game.Moves, around, true); len(r.words) > words {
		r.starts = append(r.starts, Target{Line: r.leadIn(game), Winner: r.winner})
	}
	return err
}

// winnerOf trusts a solution over the Orientation tag, which Lichess sets to White unless told otherwise.
func (r *studyReader) winnerOf(game *pgn.Game) board.Color {
	if r.asked.Winner != nil {
		return *r.asked.Winner
	}
	main := game.MainLine()
	likely, err := board.ParseColor(game.Tag("Orientation"))
	if err != nil {
		// The defender's moves fork, and the winner's do not.
		likely = game.Start.Turn()
		if forks := forksOf(game.Moves); forks[0] > forks[1] {
			likely = likely.Other()
		}
	}
	for side, next := game.Start.Turn(), game.Moves; len(next) > 0; side, next = side.Other(), next[0].Next {
		if r.lengthOf(next[0]) > 0 {
			return side
		}
	}
	for _, side := range []board.Color{likely, likely.Other()} {
		if solution, _ := r.ledger.solutionOf(Target{Line: main, Winner: side}); solution.ID != 0 {
			return side
		}
	}
	return likely
}

// forksOf counts the variations of the side to move, and those of the other.
func forksOf(moves []*pgn.Node) (forks [2]int) {
	forks[0] = max(len(moves)-1, 0)
	for _, move := range moves {
		below := forksOf(move.Next)
		forks[0], forks[1] = forks[0]+below[1], forks[1]+below[0]
	}
	return forks
}

// lengthOf is the k of the "#k" with which an export marks each winning move, or 0.
func (r *studyReader) lengthOf(move *pgn.Node) (k int) {
	for i := 0; r.exported && k == 0 && i < len(move.Comments); i++ {
		k, _ = exchange.ReadRemark(move.Comments[i])
	}
	return k
}

// leadIn is the moves with which an exported chapter leads up to its subject.
func (r *studyReader) leadIn(game *pgn.Game) board.Line {
	line := board.Line{Start: game.Start}
	for next := game.Moves; len(next) == 1 && r.lengthOf(next[0]) == 0; next = next[0].Next {
		line.Moves = append(line.Moves, next[0].Move)
	}
	return line
}

// descend reads the moves from a position, and reports whether they lead up to a solution or an exported move.
// Below a move of the winner that the study does not choose, it takes only notes.
func (r *studyReader) descend(position *board.Position, moves []*pgn.Node, around Solution, chosen bool) (leadsUp bool, _ error) {
	if position.Outcome() != board.Ongoing {
		return false, nil
	}
	attacks := position.Turn() == r.winner
	choice := slices.IndexFunc(moves, func(move *pgn.Node) bool { return r.lengthOf(move) == 0 && !move.IsFaulted() })
	for i, move := range moves {
		next, k := position.After(move.Move), r.lengthOf(move)
		below, isRoot := r.roots[workKey{next.Key(), r.winner}]
		if !isRoot {
			below = around
		}
		if _, known := r.words[position.Key()]; attacks && k > 0 && !known {
			r.words[position.Key()] = word{move: move.Move, plies: pliesOfWinIn(k, position.Variant()), tentative: true}
		}
		r.line.Moves = append(r.line.Moves, move.Move)
		if err := r.note(below, slices.Concat(move.Before, move.Comments)); err != nil {
			return false, err
		}
		leads, err := r.descend(&next, move.Next, below, chosen && (!attacks || i == choice || k > 0))
		if err != nil {
			return false, err
		}
		r.line.Moves = r.line.Moves[:len(r.line.Moves)-1]
		leads = leads || isRoot || k > 0
		isLeadIn := leads && (around.ID == 0 || r.exported)
		if leadsUp = leadsUp || leads; attacks && chosen && i == choice && !isLeadIn {
			if err := r.override(position, move.Move, around); err != nil {
				return false, err
			}
		}
	}
	return leadsUp, nil
}

// pliesOfWinIn undoes Plies.Moves: an antichess game ends on the defender's move, and an atomic one on the winner's.
func pliesOfWinIn(k int, variant board.Variant) board.Plies {
	plies := board.Plies(2 * min(k, int(MaxAssumedPlies)/2))
	if variant == board.Atomic {
		plies--
	}
	return plies
}

// override leaves out a move where there is nothing to try: it is forced, an earlier chapter has chosen, or the
// solution plays it with a proof.
func (r *studyReader) override(position *board.Position, move board.Move, around Solution) error {
	key := choiceKey{workKey{position.Key(), r.winner}, around.ID}
	if position.CountMoves() == 1 || r.decided[key] {
		return nil
	}
	r.decided[key] = true
	if win, won := r.scopeAround(around).provenWin(position); won && win.Move == move {
		return nil
	}
	return r.wish(r.homeOf(around), Decision{Action: Override, Line: r.line.Then(), Winner: r.winner, Move: move})
}

func (r *studyReader) note(around Solution, comments []string) error {
	for _, comment := range comments {
		text := exchange.WithoutCommands(comment)
		if r.exported {
			_, text = exchange.ReadRemark(text)
		}
		if utf8.RuneCountInString(text) > maxNoteLength {
			r.summary.reject("game %d, after %s: the comment is longer than %d characters", r.number, r.line, maxNoteLength)
		} else if text != "" {
			if err := r.wish(r.homeOf(around), Decision{Action: Note, Line: r.line.Then(), Winner: r.winner, Text: text}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *studyReader) scopeAround(solution Solution) *scope {
	key := studyScope{solution.ID, r.winner}
	if r.scopes[key] == nil {
		r.scopes[key] = r.ledger.scopeIn(solution, r.winner)
	}
	return r.scopes[key]
}

func (r *studyReader) homeOf(solution Solution) *home {
	if _, found := r.homed[solution.ID]; !found {
		r.homed[solution.ID] = r.home(TargetOf(solution))
	}
	return r.homed[solution.ID]
}

// offer walks the exported moves. A chapter that an earlier one leads into needs no home of its own.
func (r *studyReader) offer(ctx context.Context) error {
	if len(r.starts) == 0 {
		return nil
	}
	o := r.newOffer(r.name)
	for _, start := range r.starts {
		if !isPlayable(start.Line) {
			continue
		}
		h, entries := &home{target: start}, len(o.entries)
		err := r.walkInto(ctx, o, h, start.Line, func(position *board.Position, _ []board.Move) (word, bool, error) {
			said, found := r.words[position.Key()]
			return said, found, nil
		})
		if err != nil {
			return err
		}
		if len(o.entries) > entries {
			r.homes = append(r.homes, h)
		}
	}
	return nil
}
