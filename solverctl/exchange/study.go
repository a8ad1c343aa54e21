package exchange

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/board/pgn"
)

// studyLimits bound a study. All but the first are for each chapter.
type studyLimits struct {
	chapters, moves, characters, plies int
}

var lichessLimits = studyLimits{chapters: 64, moves: 3000, characters: 100_000, plies: 600}

// leadIn is the most plies with which a chapter leads up to its subject. Past that it starts from a FEN.
func (l studyLimits) leadIn() int { return l.plies / 3 }

const maxNameCharacters = 80

// ErrNoMoves is returned for the study of a game that is over before it has a move.
var ErrNoMoves = errors.New("the game is already over, so a study would have no moves")

// A Study says how to present a solution. Its zero value will do.
type Study struct {
	// Name heads the study. Without one, the study is named after its position.
	Name string
	// Prelude is the moves that led to the solution's root. It is left out unless it ends there.
	Prelude board.Line
	// Depth stops every line this many plies below the root. Zero follows them to the end.
	Depth board.Plies
}

// A StudySummary says what a study holds.
type StudySummary struct {
	Chapters []Chapter
	// Moves counts each move of the solution once, however many chapters lead through it.
	Moves int
	// Stopped counts the lines that end at the study's Depth before the game does.
	Stopped int
	// CutDefences counts the defences that were left out to fit Lichess's limits, each with all that follows it.
	CutDefences int
	// CutEndsBy is the move number by which all of those are lost.
	CutEndsBy board.MoveNumber
}

// Omissions says in words what the study leaves out, or is empty.
func (s StudySummary) Omissions() string {
	var sentences []string
	if s.Stopped > 0 {
		sentences = append(sentences, fmt.Sprintf("Lines cut short at the chosen depth: %s.", humanize.Comma(int64(s.Stopped))))
	}
	if s.CutDefences > 0 {
		sentences = append(sentences, fmt.Sprintf(
			"The solution is too large for a study, which keeps its longest lines. Shorter defences cut: %s, all lost by move %d.",
			humanize.Comma(int64(s.CutDefences)), s.CutEndsBy))
	}
	return strings.Join(sentences, " ")
}

// A Chapter describes one game of a study.
type Chapter struct {
	Name string
	// Nodes counts its moves, those that lead up to its subject included.
	Nodes, Characters int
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
	return writeStudy(ctx, w, solution, study, lichessLimits)
}

func writeStudy(ctx context.Context, w io.Writer, solution Solution, study Study, limits studyLimits) (StudySummary, error) {
	if !solution.Complete() {
		return StudySummary{}, ErrIncomplete
	}
	tree, err := growTree(ctx, solution, study, limits)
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
	var text bytes.Buffer
	for number := range chapters {
		if err := ctx.Err(); err != nil {
			return StudySummary{}, err
		}
		game := book.game(chapterIndex(number))
		if err := pgn.Write(&text, game); err != nil {
			return StudySummary{}, err
		}
		book.summary.Chapters = append(book.summary.Chapters,
			Chapter{game.Tag("ChapterName"), countNodes(game.Moves), utf8.RuneCount(text.Bytes())})
		if _, err := text.WriteTo(w); err != nil {
			return StudySummary{}, err
		}
	}
	return book.summary, nil
}

func countNodes(nodes []*pgn.Node) int {
	count := len(nodes)
	for _, node := range nodes {
		count += countNodes(node.Next)
	}
	return count
}

// fitChapters keeps about as many of the tree's lines as a study can hold, and divides them into chapters.
func fitChapters(ctx context.Context, tree *studyTree) ([]chapter, error) {
	if chapters, ok := divide(tree, tree.lines); ok {
		return chapters, nil
	}
	// Each try walks the whole tree, so the bisection stops within a hundredth of the best count.
	lines, tooMany := 0, tree.lines
	for tooMany-lines > 1+lines/100 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		middle := (lines + tooMany) / 2
		if _, ok := divide(tree, middle); ok {
			lines = middle
		} else {
			tooMany = middle
		}
	}
	if lines == 0 {
		return nil, fmt.Errorf("the longest line alone needs more than %d chapters", tree.limits.chapters)
	}
	chapters, _ := divide(tree, lines)
	return chapters, nil
}
