package exchange

import (
	"context"
	"io"
)

// WriteStudyWithin is WriteStudy under other limits, which a small solution can reach.
func WriteStudyWithin(ctx context.Context, w io.Writer, solution Solution, study Study, chapters, moves, characters, plies int) (StudySummary, error) {
	return writeStudy(ctx, w, solution, study, studyLimits{1, chapters, moves, characters, plies})
}

// WriteStudiesWithin is WriteStudies with smaller studies.
func WriteStudiesWithin(ctx context.Context, solution Solution, chapters, moves int, save func(int, func(io.Writer) error) error) (StudySummary, error) {
	return writeStudies(ctx, solution, Study{}, studyLimits{mostStudies, chapters, moves, lichessLimits.characters, lichessLimits.plies}, save)
}
