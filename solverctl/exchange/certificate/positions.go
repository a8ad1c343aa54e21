package certificate

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"

	"lastpiece/board"
)

// parsedAtOnce is some milliseconds of work.
const parsedAtOnce = 1 << 12

// A positionLine is a line that should hold a position and a move, and what parsing made of it.
type positionLine struct {
	text   string
	number int
	key    board.Key
	move   board.Move
	err    error
}

// takeWaiting reports the fault of the earliest line that has one.
func (r *certificateReader) takeWaiting() error {
	lines := r.waiting
	r.waiting = r.waiting[:0]
	var parsers sync.WaitGroup
	for share := range slices.Chunk(lines, parsedAtOnce/min(runtime.GOMAXPROCS(0), 16)) {
		parsers.Go(func() {
			for i := range share {
				share[i].err = share[i].parse(r.certificate.Root.Variant())
			}
		})
	}
	parsers.Wait()
	for i := range lines {
		line := &lines[i]
		if line.err == nil {
			line.err = r.certificate.add(&line.key, line.move)
		}
		if line.err != nil {
			return cmp.Or(r.space.Err(), atLine(line.number, line.err))
		}
	}
	if r.progress != nil && len(lines) == parsedAtOnce {
		r.progress(r.certificate.Positions())
	}
	return r.space.Err()
}

func (l *positionLine) parse(variant board.Variant) error {
	fen := strings.TrimRightFunc(l.text, func(c rune) bool { return !unicode.IsSpace(c) })
	uci := l.text[len(fen):]
	move, ok := board.ParseUCI(uci)
	if !ok || move == board.NoMove {
		return fmt.Errorf("expected a UCI move after the position, found %.20q", uci)
	}
	position, err := board.ParseFEN(variant, fen)
	if err != nil {
		return err
	}
	if position.Castling() != 0 && position.RoleAt(move.From()) == board.King {
		// Some programs write castling as the king taking its rook. An illegal move is the checker's to report.
		if legal, err := position.ParseMove(uci); err == nil {
			move = legal
		}
	}
	l.key, l.move = position.Key(), move
	return nil
}

func (c *Certificate) add(key *board.Key, move board.Move) error {
	if c.Positions() == maxPositions {
		return fmt.Errorf("more than %d million positions", maxPositions/1_000_000)
	}
	if _, _, repeated := c.moves.Find(key); repeated {
		return fmt.Errorf("a second line for %s", new(key.Position()).EPD())
	}
	c.moves.Add(key, move)
	return nil
}
