// Package enginepool holds the words shared by everything that answers "what about this position?":
// the prover, UCI engines and the tablebase.
//
// Nothing that an analyst says is trusted. A strategy becomes a proof only when solverctl has had it replayed.
package enginepool

import (
	"context"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// Bytes is an amount of memory.
type Bytes uint64

// MaxThreads is the most that one machine may be given.
const MaxThreads = 1024

// An Analyst answers questions about positions. It is safe for concurrent use.
type Analyst interface {
	// Analyse returns when it has a verdict, the budget is spent or ctx is done. The last two give Open, not an error.
	Analyse(ctx context.Context, question Question) (Answer, error)
}

// A Question asks whether Winner wins Position, at the position's clock. Either side may be to move.
type Question struct {
	Position board.Position
	Winner   board.Color

	// Within admits only wins of at most this many plies. Zero admits any length.
	Within board.Plies
	// Exhaustive makes a search with Within try every move of the winner, so that it can end in NoWin.
	// Without it the search drops unlikely lines, which finds wins sooner, and may end in Unlikely.
	Exhaustive bool
	// Moves, when not empty, are the only first moves that the winner may try. NoWin then speaks of these alone.
	Moves []board.Move
	// Polish goes on for a while after the first win, to make it shorter.
	Polish bool
	// PolishAsAfter gives a win that came cheaply the polishing that one of so many nodes would get.
	PolishAsAfter proof.Nodes
	// SkipCandidates leaves them out of the answer. Rating every move adds up over many small questions.
	SkipCandidates bool

	// Budget ends the search after about this much effort. Zero sets no limit.
	Budget proof.Nodes
	// Threads is how many threads this question may use. Zero means one.
	Threads int
	// Known, when set, supplies wins that are already proven. A strategy may stop at them.
	Known Facts
	// Parts, when set, takes a large strategy piece by piece, so that it is never all in memory. It needs Known.
	Parts Parts
}

// Parts receives the finished parts of a strategy while the rest is still being worked out.
type Parts struct {
	// Size is about how many positions gather before a part is handed over. Zero hands none over.
	Size int
	// Keep is given a strategy that wins a position below the question's, and may hold other positions besides.
	// It reports whether that position has become Known. If so, the answer's strategy stops there.
	Keep func(position board.Position, strategy proof.Strategy) bool
}

// A Verdict is what a search found out.
type Verdict uint8

const (
	// Open means that the search ended without an answer.
	Open Verdict = iota
	// Won comes with a strategy.
	Won
	// NoWin means that every move of the winner fails, within the question's length if it has one.
	// It rests on no history and no dropped move.
	NoWin
	// Unlikely means that a search that was not exhaustive ran out of lines to try. It may only order the work.
	Unlikely
)

// An Answer is an analyst's reply to a Question.
type Answer struct {
	Verdict Verdict
	// Strategy is set when the verdict is Won.
	Strategy proof.Strategy
	// Plies is the length of the strategy, by the analyst's own count.
	Plies board.Plies
	// AtAnyClock says that a NoWin also holds at clock 0, so that it may be stored.
	AtAnyClock bool
	// Candidates are the moves of the side to move, the best for that side first.
	// Of the winner's open moves that is the most searched of those in contention, and a defender's is the one that is hardest to prove.
	Candidates []Candidate
	Nodes      proof.Nodes
	// Outlook is that of the search.
	Outlook proof.Outlook
}

// Effort is what a search should be charged. One that gave up unasked, as when its win could not be read out, costs its
// whole budget: at no cost it would be tried again for ever, and its position never split.
func (a *Answer) Effort(budget proof.Nodes, stopped bool) proof.Nodes {
	if a.Verdict == Open && !stopped {
		return max(a.Nodes, budget)
	}
	return a.Nodes
}

// A Candidate is one move with what the search has seen behind it.
type Candidate struct {
	Move board.Move
	// Verdict is for the question's winner, after the move.
	Verdict Verdict
	// Proof and Disproof estimate the effort that is left to prove and to refute the win after the move.
	// They are rough, often ten times too high, and serve to compare moves.
	Proof, Disproof proof.Nodes
	// Plies is the length of the win with the move if it is Won, and otherwise an estimate of it, or 0 for none.
	Plies board.Plies
	// Spent is what searches have put into the move so far.
	Spent proof.Nodes
	// ProofNumber and DisproofNumber are those of an open move. Prior is the factor by which the net counts it as dearer
	// among its rivals, and Outlook that of the nodes spent.
	ProofNumber, DisproofNumber, Prior proof.Number
	Outlook                            proof.Outlook
}

// Facts looks up proven wins. It is safe for concurrent use, and may cost as much as a database query.
type Facts interface {
	// ProvenWin returns the shortest proven win of the side to move that is safe at the position's clock.
	ProvenWin(position *board.Position) (proof.Win, bool)
}
