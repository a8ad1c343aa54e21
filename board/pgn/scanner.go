package pgn

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"lastpiece/board/plaintext"
)

// end is the character at the end of the text, or after a failure.
const end rune = -1

// A scanner hands out characters, one ahead, and counts lines and bytes.
type scanner struct {
	in *bufio.Reader
	// next is the character that has not been taken yet, on line number line.
	next rune
	line int
	// column is how many characters of that line have been taken.
	column int
	// allowance is the bytes that the current game may still take.
	allowance int
	err       error
}

func newScanner(r io.Reader) *scanner {
	return &scanner{in: bufio.NewReader(plaintext.NewReader(r)), next: '\n', allowance: maxGameBytes}
}

// take returns the next character and moves on.
func (s *scanner) take() rune {
	taken := s.next
	if taken == end {
		return end
	}
	s.column++
	if taken == '\n' {
		s.line, s.column = s.line+1, 0
	}
	c, size, err := s.in.ReadRune()
	if c == '\r' {
		// Both CRLF and a lone CR end a line.
		if ahead, _ := s.in.Peek(1); string(ahead) == "\n" {
			_, _ = s.in.Discard(1)
		}
		c = '\n'
	}
	s.next, s.allowance = c, s.allowance-size
	switch {
	case errors.Is(err, io.EOF):
		s.next = end
	case err != nil:
		s.next, s.err = end, err
	case c == 0:
		s.next, s.err = end, fmt.Errorf("%w: it holds binary data", ErrNotPGN)
	case c == utf8.RuneError && size == 1:
		s.next, s.err = end, errors.New("the text is not UTF-8: save the file again with that encoding")
	case s.allowance < 0:
		s.next, s.err = end, fmt.Errorf("the game is longer than the limit of %d MiB", maxGameBytes>>20)
	}
	return taken
}

func (s *scanner) takeWhile(wanted func(rune) bool) string {
	var text strings.Builder
	for s.next != end && wanted(s.next) {
		text.WriteRune(s.take())
	}
	return text.String()
}

func (s *scanner) takeLine() string { return s.takeWhile(func(c rune) bool { return c != '\n' }) }

// skipBlanks also skips PGN's escape lines, which begin with "%".
func (s *scanner) skipBlanks() {
	for s.next != end {
		switch {
		case s.next == '%' && s.column == 0:
			s.takeLine()
		case isBlank(s.next):
			s.take()
		default:
			return
		}
	}
}

// preview shows the start of what is left of the line, without taking it.
func (s *scanner) preview() string {
	ahead, _ := s.in.Peek(64)
	line, _, _ := strings.Cut(string(ahead), "\n")
	return string(s.next) + line
}
