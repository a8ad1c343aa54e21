package openwork

import (
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/solverctl/solution"
)

// A Forecast is the work that seems left, as a range. Least is zero where no search has said.
type Forecast struct {
	Spent, Least proof.Nodes
	// Most is zero until most of the work seems done: before that, even the hardest opening looks a matter of minutes.
	Most proof.Nodes
}

// ForecastOf narrows as the part that is guessed at shrinks.
func ForecastOf(spent, left proof.Nodes) Forecast {
	forecast := Forecast{Spent: spent}
	if left == 0 {
		return forecast
	}
	guessed := float64(left) / float64(left+spent)
	forecast.Least = 1 + proof.Nodes(float64(left)/(3+4*guessed))
	if 2*left < spent {
		forecast.Most = 1 + proof.Nodes(float64(left)*(4+12*guessed))
	}
	return forecast
}

// A Rival is a move that the search has sampled beside the one in hand. All its figures are estimates.
type Rival struct {
	Move board.Move
	// Plies is the length of its win, or zero if it has had too little work to tell, or the net knows nothing of lengths.
	Plies board.Plies
	Forecast
	// Closed counts the defences to it that are proven, of so many Defences.
	Closed, Defences int
}

// Estimates are what the search expects of a position.
type Estimates struct {
	// Forecast is for an open position.
	Forecast
	// Within is the length that the rivals of a proven move are held to.
	Within board.Plies
	// Rivals come the most promising first.
	Rivals []Rival
	// Guides are the paths of those that the solution has followed.
	Guides []string
}

const mostRivals = 5

// leastSampled is the work below which a rival's length is the net's first guess, which is often far too short.
const leastSampled proof.Nodes = 1000

// EstimatesOf reads the search's records. It walks nothing.
func EstimatesOf(s *solution.Scope, position *board.Position) Estimates {
	estimates, result := Estimates{Guides: s.Tx.Solutions().Guides(s.Solution.ID)}, s.Result(position)
	var work db.Work
	switch {
	case result.State == solution.Open:
		work, _ = s.Tx.Search().Work(position.Key(), s.Winner)
		estimates.Forecast = ForecastOf(work.Effort, work.Left)
	case result.State == solution.Proven && !result.BestPossible():
		// The searches at the bound itself are for raising it.
		work, estimates.Within = s.Tx.Search().DearestBoundedWork(position.Key(), min(result.AtLeast+2, result.Plies-2), result.Plies-2)
	}
	if position.Turn() == s.Winner {
		estimates.Rivals = rivalsOf(s, position, work.Options, result.Move)
	}
	if len(estimates.Rivals) == 0 {
		estimates.Within = 0
	}
	return estimates
}

func rivalsOf(s *solution.Scope, position *board.Position, options []db.Option, inHand board.Move) (rivals []Rival) {
	options = slices.DeleteFunc(options, func(o db.Option) bool {
		return o.Move == inHand || o.Spent() == 0 || o.Disproof == 0 || !position.IsLegal(o.Move)
	})
	slices.SortStableFunc(options, db.ByPromise)
	for _, option := range options[:min(len(options), mostRivals)] {
		rival, next := Rival{Move: option.Move, Forecast: ForecastOf(option.Spent(), option.Estimate)}, position.After(option.Move)
		if rival.Spent >= leastSampled {
			rival.Plies = option.Plies
		}
		defended := board.Successors(&next)
		for i := range defended {
			if _, proven := s.WinAt(&defended[i], s.Winner, proof.Proven); proven {
				rival.Closed++
			}
		}
		rival.Defences = len(defended)
		rivals = append(rivals, rival)
	}
	return rivals
}

// Estimates is EstimatesOf the target.
func (w *Service) Estimates(ctx context.Context, target solution.Target) (estimates Estimates, err error) {
	err = w.Solutions.Within(ctx, target, func(s *solution.Scope) error {
		estimates = EstimatesOf(s, new(target.Line.End()))
		return nil
	})
	return estimates, err
}
