package study

import (
	"context"
	"io"

	"lastpiece/solverctl/exchange"
)

// WriteWithin is Write under other limits, which a small solution can reach.
func WriteWithin(ctx context.Context, w io.Writer, solution exchange.Solution, studyValue Options, chapters, moves, characters, plies int) (Summary, error) {
	return WriteStudy(ctx, w, solution, studyValue, StudyLimits{Studies: 1, Chapters: chapters, Moves: moves, Characters: characters, Plies: plies})
}

// WriteSeveralWithin is WriteSeveral with smaller studies.
func WriteSeveralWithin(ctx context.Context, solution exchange.Solution, chapters, moves int, save func(int, func(io.Writer) error) error) (Summary, error) {
	return WriteStudies(ctx, solution, Options{}, StudyLimits{Studies: MostStudies, Chapters: chapters, Moves: moves, Characters: LichessLimits.Characters, Plies: LichessLimits.Plies}, save)
}
