package exchange

import (
	"context"
	"io"
)

// WriteStudyWithin is WriteStudy under other limits, which a small solution can reach.
func WriteStudyWithin(ctx context.Context, w io.Writer, solution Solution, study Study, chapters, moves, characters, plies int) (StudySummary, error) {
	return writeStudy(ctx, w, solution, study, studyLimits{chapters, moves, characters, plies})
}
