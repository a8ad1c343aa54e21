package pgn

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"lastpiece/board"
)

// The limits of one game. A file may hold any number of games, since only one is in memory at a time.
const (
	maxGameBytes = 16 << 20
	maxTags      = 256
	maxMoves     = 1_000_000
	maxNesting   = 1000
)

var (
	// ErrNotPGN marks a file in which no game was found.
	ErrNotPGN = errors.New("not a PGN file")
	// ErrOtherVariant marks a game whose Variant tag names neither antichess nor atomic.
	ErrOtherVariant = errors.New("not antichess or atomic")
)

// A GameError is a fault that spoils one game only, such as another variant or an illegal move.
type GameError struct {
	// Game and Line count from 1.
	Game, Line int
	Err        error
}

func (e *GameError) Error() string { return fmt.Sprintf("game %d, line %d: %v", e.Game, e.Line, e.Err) }

func (e *GameError) Unwrap() error { return e.Err }

// Games yields the games of a PGN text, one at a time. A game without a Variant tag is read as the untagged variant.
// Prose above a game's tags is skipped. An error names the game and the line. More games may follow a *GameError,
// and none follows any other.
func Games(r io.Reader, untagged board.Variant) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		in := reader{scanner: newScanner(r), untagged: untagged}
		for number := 1; ; number++ {
			in.allowance, in.moves, in.fault = maxGameBytes, 0, nil
			game, err := in.readGame()
			if in.err != nil {
				// Whatever the parser made of the sudden end, this is the cause.
				err = in.atLine(in.line, in.err)
			}
			switch {
			case err != nil:
				yield(nil, fmt.Errorf("game %d, %w", number, err))
			case game == nil && number == 1:
				yield(nil, fmt.Errorf("%w: it holds no tags and no moves", ErrNotPGN))
			case in.fault != nil:
				in.fault.Game = number
				if yield(nil, in.fault) {
					continue
				}
			case game != nil && yield(game, nil):
				continue
			}
			return
		}
	}
}

// Readable passes over the games that cannot be read, and tells leftOut of each, whose error ends the reading.
// If no game is left, it yields the first fault.
func Readable(games iter.Seq2[*Game, error], leftOut func(*GameError) error) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		var first error
		found := false
		for game, err := range games {
			if fault, spoiled := errors.AsType[*GameError](err); spoiled {
				first = cmp.Or(first, err)
				if err = leftOut(fault); err == nil {
					continue
				}
			}
			found = true
			if !yield(game, err) || err != nil {
				return
			}
		}
		if !found {
			yield(nil, fmt.Errorf("no game can be read: %w", first))
		}
	}
}

type reader struct {
	*scanner
	untagged board.Variant

	// These describe the current game. After a fault it is read on only to find its end.
	moves      int
	hasVariant bool
	fault      *GameError
}

// spoil notes the first fault of the current game.
func (r *reader) spoil(line int, err error) {
	if r.fault == nil {
		r.fault = &GameError{Line: line, Err: err}
	}
}

func (r *reader) atLine(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }

func (r *reader) errorf(format string, args ...any) error {
	return r.atLine(r.line, fmt.Errorf(format, args...))
}

// readGame returns nil at the end of the text.
func (r *reader) readGame() (*Game, error) {
	comments, err := r.skipProse()
	if err != nil || r.next == end {
		return nil, err
	}
	game := &Game{}
	if r.next != '[' {
		game.Comments = comments
	}
	if err := r.readTags(game); err != nil {
		return nil, err
	}
	return game, r.readLine(game, variation{position: game.Start, siblings: &game.Moves})
}

// skipProse moves on to a tag, or to the moves of a game without tags. It returns the comments just above them.
func (r *reader) skipProse() (comments []string, err error) {
	for r.skipBlanks(); r.next != end && r.next != '['; r.skipBlanks() {
		switch {
		case r.next == '{':
			if comments, err = r.appendComment(comments); err != nil {
				return nil, err
			}
		case r.beginsWithMove(r.preview()):
			return comments, nil
		default:
			r.takeLine()
			comments = nil
		}
	}
	return nil, nil
}

func (r *reader) beginsWithMove(line string) bool {
	words := strings.FieldsFunc(strings.TrimLeft(line, "0123456789. \t"), endsWord)
	if len(words) == 0 {
		return strings.TrimSpace(line) == "1."
	}
	if board.IsPieceLetter(words[0]) && len(words) > 1 {
		words[0] += words[1]
	}
	start := board.Start(r.untagged)
	_, err := start.ParseMove(words[0])
	return !errors.Is(err, board.ErrUnreadableMove)
}
