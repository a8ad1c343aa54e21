// Package study writes a solution as PGN within the limits of a Lichess study, and reads its remarks back.
package study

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
	"lastpiece/solverctl/exchange"
)

// StudyLimits bound an export. chapters is for each study, and those after it are for each chapter.
type StudyLimits struct {
	Studies, Chapters, Moves, Characters, Plies int
}

// Lichess's limits on a study.
const (
	MaxChapters          = 64
	MaxChapterMoves      = 3000
	MaxChapterCharacters = 100_000
	// MaxUploadBytes leaves room in a request of 512 KiB for the form, and for the browser's longer line ends.
	MaxUploadBytes = 500_000
)

var LichessLimits = StudyLimits{Studies: 1, Chapters: MaxChapters, Moves: MaxChapterMoves, Characters: MaxChapterCharacters, Plies: 600}

// MostStudies hold six million moves, which take some 2 GB of memory to lay out.
const MostStudies = 32

func (l StudyLimits) allChapters() int { return l.Studies * l.Chapters }

// leadIn is the most plies with which a chapter leads up to its subject. Past that it starts from a FEN.
func (l StudyLimits) leadIn() int { return l.Plies / 3 }

const maxNameCharacters = 80

// ErrNoMoves is returned for the study of a game that is over before it has a move.
var ErrNoMoves = errors.New("the game is already over, so a study would have no moves")

// Options say how to present a solution. The zero value will do.
type Options struct {
	// Open are the defender's moves at the root that the solution has no answer to yet.
	Open []board.Move
	// Name heads the study. Without one, the study is named after its position.
	Name string
	// Prelude is the moves that led to the solution's root. It is left out unless it ends there.
	Prelude board.Line
	// Depth stops every line this many plies below the root. Zero follows them to the end.
	Depth board.Plies
	// Easy, which may be nil, stops a line at a position of the winner.
	Easy func(*board.Position) bool
}

// A Summary says what a study holds.
type Summary struct {
	// Chapters are those of all the Studies.
	Chapters []Chapter
	Studies  int
	// Moves counts each move of the solution once, however many chapters lead through it.
	Moves int
	// Stopped counts the lines that end at the study's Depth before the game does.
	Stopped int
	// Trimmed counts the lines that end at an Easy position.
	Trimmed int
	// CutDefences counts the defences that were left out to fit Lichess's limits, each with all that follows it.
	CutDefences int
	// CutEndsBy is the move number by which all of those are lost.
	CutEndsBy board.MoveNumber
}

// Omissions says in words what the study leaves out, or is empty.
func (s Summary) Omissions() string {
	var sentences []string
	if s.Stopped > 0 {
		sentences = append(sentences, fmt.Sprintf("Lines cut short at the chosen depth: %s.", humanize.Comma(int64(s.Stopped))))
	}
	if s.Trimmed > 0 {
		sentences = append(sentences, fmt.Sprintf("Easy ends left out: %s.", humanize.Comma(int64(s.Trimmed))))
	}
	if s.CutDefences > 0 {
		room := "a study, which keeps"
		if s.Studies > 1 {
			room = fmt.Sprintf("%d studies, which keep", s.Studies)
		}
		sentences = append(sentences, fmt.Sprintf(
			"The solution is too large for %s its longest lines. Shorter defences cut: %s, all lost by move %d.",
			room, humanize.Comma(int64(s.CutDefences)), s.CutEndsBy))
	}
	return strings.Join(sentences, " ")
}

// A Chapter describes one game of a study.
type Chapter struct {
	Name string
	// Nodes counts its moves, those that lead up to its subject included.
	Nodes, Characters, Bytes int
}

// Write writes a solution as PGN that Lichess imports as one study. It looks only at the positions that it keeps
// and their neighbours, so its time and memory are bounded whatever the solution's size.
func Write(ctx context.Context, w io.Writer, solution exchange.Solution, study Options) (Summary, error) {
	return WriteStudy(ctx, w, solution, study, LichessLimits)
}

// WriteSeveral is Write for as many studies as the solution needs, up to 32. It calls save for each, with its
// number from 1 and the function that writes it.
func WriteSeveral(ctx context.Context, solution exchange.Solution, study Options, save func(number int, write func(io.Writer) error) error) (Summary, error) {
	limits := LichessLimits
	limits.Studies = MostStudies
	return WriteStudies(ctx, solution, study, limits, save)
}

func WriteStudy(ctx context.Context, w io.Writer, solution exchange.Solution, study Options, limits StudyLimits) (Summary, error) {
	return WriteStudies(ctx, solution, study, limits, func(_ int, write func(io.Writer) error) error { return write(w) })
}

func WriteStudies(ctx context.Context, solution exchange.Solution, study Options, limits StudyLimits, save func(int, func(io.Writer) error) error) (Summary, error) {
	if !solution.Complete() {
		return Summary{}, exchange.ErrIncomplete
	}
	tree, err := growTree(ctx, solution, study, limits)
	if err != nil {
		return Summary{}, err
	}
	if len(tree.top.next) == 0 {
		return Summary{}, ErrNoMoves
	}
	chapters, err := fitChapters(ctx, tree)
	if err != nil {
		return Summary{}, err
	}
	scribe := scribe{tree: tree, chapters: chapters, name: study.Name, summary: tree.summarise()}
	scribe.summary.Studies = scribe.studyOf(chapterIndex(len(chapters) - 1))
	for number := 1; number <= scribe.summary.Studies; number++ {
		if err := save(number, func(w io.Writer) error { return scribe.write(ctx, w, number) }); err != nil {
			return Summary{}, err
		}
	}
	return scribe.summary, nil
}

func (s *scribe) write(ctx context.Context, w io.Writer, study int) error {
	var text bytes.Buffer
	for index := range chapterIndex(len(s.chapters)) {
		if s.studyOf(index) != study {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		game := s.game(index)
		if err := pgn.Write(&text, game); err != nil {
			return err
		}
		s.summary.Chapters = append(s.summary.Chapters, Chapter{game.Tag("ChapterName"), countNodes(game.Moves), utf8.RuneCount(text.Bytes()), text.Len()})
		if _, err := text.WriteTo(w); err != nil {
			return err
		}
	}
	return nil
}

// Uploads is a writer that divides a study, between its chapters, into parts that Lichess takes one at a time.
type Uploads [][]byte

// Write takes one whole chapter, which is how a study is written.
func (u *Uploads) Write(chapter []byte) (int, error) {
	if len(*u) == 0 || len((*u)[len(*u)-1])+len(chapter) > MaxUploadBytes {
		*u = append(*u, nil)
	}
	last := &(*u)[len(*u)-1]
	*last = append(*last, chapter...)
	return len(chapter), nil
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
		return nil, fmt.Errorf("the longest line alone needs more than %d chapters", tree.limits.allChapters())
	}
	chapters, _ := divide(tree, lines)
	return chapters, nil
}
