package importer

import (
	"context"
	"slices"
	"unicode/utf8"

	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/db/record"
	"lastpiece/solverctl/exchange/study"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

// A studyReader takes a person's moves as overrides to try, and comments as notes. The moves that Lastpiece itself
// wrote into a study are nobody's decision: they are staged as a proof, with their lengths.
type studyReader struct {
	*run
	ledger     *facts.Ledger
	roots      map[solution.WorkKey]record.Solution
	bySolution map[record.SolutionID]*destination
	scopes     map[studyScope]*solution.Scope
	// exported says that a chapter so far came from Lastpiece.
	exported bool
	// moves are the exported moves, and starts the first position of each chapter that has any.
	moves  map[board.Key]fileMove
	starts []solution.Target
	// decided marks the positions whose move an earlier chapter has chosen.
	decided map[choiceKey]bool

	// These describe the chapter at hand.
	number int
	winner board.Color
	line   board.Line
}

// A studyScope names its winner too, since a chapter may lie in no solution.
type studyScope struct {
	solution record.SolutionID
	winner   board.Color
}

func newStudyReader(im *run, l *facts.Ledger, roots map[solution.WorkKey]record.Solution) *studyReader {
	return &studyReader{
		run: im, ledger: l, roots: roots,
		bySolution: map[record.SolutionID]*destination{0: nil}, scopes: map[studyScope]*solution.Scope{}, moves: map[board.Key]fileMove{},
		decided: map[choiceKey]bool{},
	}
}

func (r *studyReader) take(number int, game *pgn.Game) error {
	r.exported = r.exported || study.IsExported(game)
	r.number, r.winner, r.line = number, r.winnerOf(game), board.Line{Start: game.Start}
	around, err := solution.Of(r.ledger, solution.Target{Line: r.line, Winner: r.winner})
	if err != nil {
		return err
	}
	if err := r.note(around, game.Comments); err != nil {
		return err
	}
	words := len(r.moves)
	_, err = r.descend(&game.Start, game.Moves, around, true)
	if len(r.moves) > words {
		r.starts = append(r.starts, solution.Target{Line: r.leadIn(game), Winner: r.winner})
	}
	return err
}

// winnerOf trusts a solution over the Orientation tag, which Lichess sets to White unless told otherwise.
func (r *studyReader) winnerOf(game *pgn.Game) board.Color {
	if r.options.Winner != nil {
		return *r.options.Winner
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
		if solution, _ := solution.Of(r.ledger, solution.Target{Line: main, Winner: side}); solution.ID != 0 {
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
		k, _ = study.ReadRemark(move.Comments[i])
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
func (r *studyReader) descend(position *board.Position, moves []*pgn.Node, around record.Solution, chosen bool) (leadsUp bool, _ error) {
	if position.Outcome() != board.Ongoing {
		return false, nil
	}
	attacks := position.Turn() == r.winner
	choice := slices.IndexFunc(moves, func(move *pgn.Node) bool { return r.lengthOf(move) == 0 && !move.IsFaulted() })
	for i, move := range moves {
		next, k := position.After(move.Move), r.lengthOf(move)
		below, isRoot := r.roots[solution.WorkKey{Position: next.Key(), Winner: r.winner}]
		if !isRoot {
			below = around
		}
		if _, known := r.moves[position.Key()]; attacks && k > 0 && !known {
			r.moves[position.Key()] = fileMove{move: move.Move, plies: pliesOfWinIn(k, position.Variant()), tentative: true}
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
		leadsUp = leadsUp || leads
		if attacks && chosen && i == choice && !isLeadIn {
			if err := r.override(position, move.Move, around); err != nil {
				return false, err
			}
		}
	}
	return leadsUp, nil
}

// pliesOfWinIn undoes Plies.Moves: an antichess game ends on the defender's move, and an atomic one on the winner's.
func pliesOfWinIn(k int, variant board.Variant) board.Plies {
	plies := board.Plies(2 * min(k, int(review.MaxAssumedPlies)/2))
	if variant == board.Atomic {
		plies--
	}
	return plies
}

// override leaves out a move where there is nothing to try: it is forced, an earlier chapter has chosen, or the
// solution plays it with a proof.
func (r *studyReader) override(position *board.Position, move board.Move, around record.Solution) error {
	key := choiceKey{solution.WorkKey{Position: position.Key(), Winner: r.winner}, around.ID}
	if position.CountMoves() == 1 || r.decided[key] {
		return nil
	}
	r.decided[key] = true
	if win, won := r.scopeAround(around).ProvenWin(position); won && win.Move == move {
		return nil
	}
	return r.stageDecision(r.destinationOf(around), record.Decision{Action: record.Override, Line: r.line.Then(), Winner: r.winner, Move: move})
}

func (r *studyReader) note(around record.Solution, comments []string) error {
	for _, comment := range comments {
		text := study.WithoutCommands(comment)
		if r.exported {
			_, text = study.ReadRemark(text)
		}
		if utf8.RuneCountInString(text) > review.MaxNoteLength {
			r.summary.reject("game %d, after %s: the comment is longer than %d characters", r.number, r.line, review.MaxNoteLength)
		} else if text != "" {
			if err := r.stageDecision(r.destinationOf(around), record.Decision{Action: record.Note, Line: r.line.Then(), Winner: r.winner, Text: text}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *studyReader) scopeAround(sol record.Solution) *solution.Scope {
	key := studyScope{sol.ID, r.winner}
	if r.scopes[key] == nil {
		r.scopes[key] = solution.ScopeIn(r.ledger, sol, r.winner)
	}
	return r.scopes[key]
}

func (r *studyReader) destinationOf(sol record.Solution) *destination {
	if _, found := r.bySolution[sol.ID]; !found {
		r.bySolution[sol.ID] = r.addDestination(solution.TargetOf(sol))
	}
	return r.bySolution[sol.ID]
}

// stage walks the exported moves. A chapter that an earlier one leads into needs no destination of its own.
func (r *studyReader) stage(ctx context.Context) error {
	if len(r.starts) == 0 {
		return nil
	}
	o := r.newStaged(r.name)
	for _, start := range r.starts {
		if !isPlayable(start.Line) {
			continue
		}
		h, entries := &destination{target: start}, o.entries.Len()
		err := r.stageInto(ctx, o, h, start.Line, func(position *board.Position, _ board.Line) (fileMove, bool, error) {
			given, found := r.moves[position.Key()]
			return given, found, nil
		})
		if err != nil {
			return err
		}
		if o.entries.Len() > entries {
			r.destinations = append(r.destinations, h)
		}
	}
	return nil
}
