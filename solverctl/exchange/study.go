package exchange

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sort"

	"lastpiece/board"
	"lastpiece/board/pgn"
)

// What Lichess accepts.
const (
	maxChapters          = 64
	maxChapterMoves      = 3000
	maxChapterCharacters = 100_000
	maxChapterPlies      = 600
	maxNameCharacters    = 80
)

// ErrNoMoves is returned for the study of a game that is over before it has a move.
var ErrNoMoves = errors.New("the game is already over, so a study would have no moves")

// A Study says how to present a solution. Its zero value will do.
type Study struct {
	// Name heads the study. Without one, the study is named after its position.
	Name string
	// Prelude is the moves that led to the solution's root. It is left out unless it ends there.
	Prelude board.Line
}

// A StudySummary says what a study holds.
type StudySummary struct {
	Chapters int
	// Moves counts each move of the solution once, however many chapters lead through it.
	Moves int
	// Cut says that the solution was too large, and only its longest lines were kept.
	Cut bool
	// CutDefences counts the defences that were left out of the lines that were kept, each with all that follows it.
	CutDefences int
	// CutEndsBy is the move number by which every line that was left out is won.
	CutEndsBy board.MoveNumber
}

// SaveStudy writes a study to a file.
func SaveStudy(ctx context.Context, path string, solution Solution, study Study) (summary StudySummary, err error) {
	err = writeWhole(path, func(file io.Writer) error {
		summary, err = WriteStudy(ctx, file, solution, study)
		return err
	})
	return summary, err
}

// WriteStudy writes a solution as PGN that Lichess imports as one study. It looks only at the positions that it keeps
// and their neighbours, so its time and memory are bounded whatever the solution's size.
func WriteStudy(ctx context.Context, w io.Writer, solution Solution, study Study) (StudySummary, error) {
	if !solution.Complete() {
		return StudySummary{}, ErrIncomplete
	}
	tree, err := growTree(ctx, solution, study.Prelude)
	if err != nil {
		return StudySummary{}, err
	}
	if len(tree.top.next) == 0 {
		return StudySummary{}, ErrNoMoves
	}
	chapters, err := fitChapters(ctx, tree)
	if err != nil {
		return StudySummary{}, err
	}
	book := book{tree: tree, chapters: chapters, name: study.Name, summary: tree.summarise()}
	book.summary.Chapters = len(chapters)
	for number := range chapters {
		if err := ctx.Err(); err != nil {
			return StudySummary{}, err
		}
		if err := pgn.Write(w, book.game(chapterIndex(number))); err != nil {
			return StudySummary{}, err
		}
	}
	return book.summary, nil
}

// fitChapters keeps about as many of the tree's lines as a study can hold, and divides them into chapters.
func fitChapters(ctx context.Context, tree *studyTree) ([]chapter, error) {
	if chapters, ok := divide(tree, tree.lines); ok {
		return chapters, nil
	}
	// The search needs no order among the counts that fit: it ends just below one that fails, on one that it has tried.
	lines := sort.Search(tree.lines, func(fewer int) bool {
		if ctx.Err() != nil {
			return true
		}
		_, ok := divide(tree, fewer+1)
		return !ok
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if lines == 0 {
		return nil, fmt.Errorf("the longest line alone needs more than %d chapters", maxChapters)
	}
	chapters, _ := divide(tree, lines)
	return chapters, nil
}
