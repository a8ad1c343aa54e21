package record

// A Reason says why a position is in the review queue.
type Reason string

// The reasons.
const (
	NoProgress     Reason = "no-progress"
	EvaluationFell Reason = "evaluation-fell"
	MateVanished   Reason = "mate-vanished"
	Disagreement   Reason = "disagreement"
	DrawTrap       Reason = "draw-trap"
	ResistsShorter Reason = "resists-shortening"
	Clash          Reason = "clashing-decisions"
	Suggestion     Reason = "suggestion"
)

// FromPeople reports whether only a person can settle an entry with this reason.
func (r Reason) FromPeople() bool { return r == Clash || r == Suggestion }
