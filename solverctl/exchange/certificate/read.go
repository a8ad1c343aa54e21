// Package certificate reads and writes the text file that lists the winner's move in every position of a proof.
package certificate

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"lastpiece/board"
	"lastpiece/board/plaintext"
	"lastpiece/board/proof"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/exchange"
)

const certificateVersion = "1"

// The limits of a certificate. A position's line needs under 100 bytes, so the allowance for each leaves room for a
// comment on every line, while a file that swells without adding positions is refused after a few megabytes.
const (
	maxLineBytes     = 64 << 10
	maxPositions     = 1_000_000_000
	spareBytes       = 4 << 20
	bytesPerPosition = 512
)

// ErrNotCertificate marks a file that does not begin as a certificate does.
var ErrNotCertificate = errors.New(`not a certificate, which begins with "proof 1"`)

// A Certificate is what a certificate file claims. It has not been checked.
type Certificate struct {
	Root   board.Position
	Winner board.Color
	// moves is nil until the header has been read.
	moves *spill.Map[board.Key, board.Move]
}

// Positions counts those that have a move.
func (c *Certificate) Positions() board.Positions {
	if c.moves == nil {
		return 0
	}
	return board.Positions(c.moves.Len())
}

// Move is a position's move, or NoMove.
func (c *Certificate) Move(position *board.Position) board.Move {
	key := position.Key()
	_, move, _ := c.moves.Find(&key)
	return move
}

// A Reader looks moves up for one goroutine. It is quickest in the file's own order, which in ours is that of a walk.
type Reader struct {
	moves *spill.Cursor[board.Key, board.Move]
}

// Reader makes one.
func (c *Certificate) Reader() Reader { return Reader{c.moves.Cursor()} }

// Move is that of the Certificate.
func (r Reader) Move(position *board.Position) board.Move {
	move, _ := r.moves.Find(new(position.Key()))
	return move
}

// Choose implements verify.Strategy.
func (r Reader) Choose(position *board.Position) (proof.Win, error) {
	return proof.Win{Move: r.Move(position)}, nil
}

// Free gives the certificate's part of its space back early, and leaves it without moves.
func (c *Certificate) Free() { c.moves.Free() }

// Load reads a certificate file, which may be gzipped. Its error names the file.
func Load(ctx context.Context, path string, space *spill.Space, progress func(board.Positions)) (*Certificate, error) {
	certificate, err := loadCertificate(ctx, path, space, progress)
	if err := space.Err(); err != nil {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, exchange.WithoutPath(err))
	}
	return certificate, nil
}

func loadCertificate(ctx context.Context, path string, space *spill.Space, progress func(board.Positions)) (*Certificate, error) {
	text, err := exchange.OpenText(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = text.Close() }()
	return Read(ctx, text, space, progress)
}

// Read reads a certificate's text. Its error names the line. The moves go into space, and last as long as that.
// space and progress may be nil.
func Read(ctx context.Context, r io.Reader, space *spill.Space, progress func(board.Positions)) (*Certificate, error) {
	lines := plaintext.Lines(r)
	lines.Buffer(make([]byte, maxLineBytes), maxLineBytes)
	reader := certificateReader{header: map[string]headerField{}, space: space, progress: progress}
	for lines.Scan() {
		if reader.line%checkInterval == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if lines.Err() != nil {
			// After a failed read the scanner still hands over half a line, whose fault is not the cause.
			reader.line++
			continue
		}
		if err := reader.take(lines.Text()); err != nil {
			return nil, cmp.Or(reader.takeWaiting(), err)
		}
	}
	if err := reader.takeWaiting(); err != nil {
		return nil, err
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong) && len(reader.header) == 0:
		return nil, atLine(reader.line+1, ErrNotCertificate)
	case errors.Is(err, bufio.ErrTooLong):
		return nil, atLine(reader.line+1, fmt.Errorf("longer than %d KiB", maxLineBytes>>10))
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, atLine(max(reader.line, 1), errors.New("the file is cut short"))
	case err != nil:
		return nil, atLine(max(reader.line, 1), fmt.Errorf("cannot read on: %w", err))
	case len(reader.header) == 0:
		return nil, fmt.Errorf("empty, so %w", ErrNotCertificate)
	}
	if err := reader.closeHeader(); err != nil {
		return nil, err
	}
	return &reader.certificate, nil
}

type certificateReader struct {
	certificate Certificate
	header      map[string]headerField
	line        int
	bytes       int64
	space       *spill.Space
	progress    func(board.Positions)
	// waiting are the lines of positions that will be parsed together, on every core.
	waiting []positionLine
}

type headerField struct {
	value string
	line  int
}

func atLine(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }

func (r *certificateReader) take(line string) error {
	r.line++
	r.bytes += int64(len(line)) + 1
	if r.bytes > spareBytes+bytesPerPosition*(int64(r.certificate.Positions())+int64(len(r.waiting))) {
		return atLine(r.line, fmt.Errorf("over %d MiB of text that holds no positions", spareBytes>>20))
	}
	line, _, _ = strings.Cut(line, "#")
	if line = strings.TrimSpace(line); line == "" {
		return nil
	}
	word, value := line, ""
	if space := strings.IndexFunc(line, unicode.IsSpace); space >= 0 {
		word, value = line[:space], strings.TrimSpace(line[space:])
	}
	if len(r.header) == 0 || !strings.Contains(word, "/") {
		if err := r.takeHeader(strings.ToLower(word), value); err != nil {
			return atLine(r.line, err)
		}
		return nil
	}
	if err := r.closeHeader(); err != nil {
		return err
	}
	if r.waiting = append(r.waiting, positionLine{text: line, number: r.line}); len(r.waiting) == parsedAtOnce {
		return r.takeWaiting()
	}
	return nil
}

func (r *certificateReader) takeHeader(name, value string) error {
	known := name == "proof" || name == "variant" || name == "fen" || name == "winner"
	earlier, repeated := r.header[name]
	switch {
	case repeated:
		return fmt.Errorf("a second %q line; the first is line %d", name, earlier.line)
	case !known && len(r.header) == 0:
		return ErrNotCertificate
	case r.certificate.moves != nil:
		return fmt.Errorf("expected a position and a move, found %.40q", name)
	case name == "proof" && value != certificateVersion:
		return fmt.Errorf("certificate version %.20q is not one that this Lastpiece reads", value)
	case known:
		r.header[name] = headerField{value, r.line}
	}
	return nil
}

// closeHeader interprets the header, once.
func (r *certificateReader) closeHeader() error {
	if r.certificate.moves != nil {
		return nil
	}
	for _, name := range []string{"proof", "variant", "fen", "winner"} {
		if _, ok := r.header[name]; !ok {
			return atLine(r.line, fmt.Errorf("the header ends without a %q line", name))
		}
	}
	variant, err := board.ParseVariant(r.header["variant"].value)
	if err != nil {
		return atLine(r.header["variant"].line, err)
	}
	if r.certificate.Root, err = board.ParseFEN(variant, r.header["fen"].value); err != nil {
		return atLine(r.header["fen"].line, err)
	}
	if r.certificate.Winner, err = board.ParseColor(r.header["winner"].value); err != nil {
		return atLine(r.header["winner"].line, err)
	}
	r.certificate.moves = spill.NewMap[board.Key, board.Move](r.space)
	return nil
}

// Begins tells the start of a certificate, even a faulty one, from that of PGN.
func Begins(head []byte) bool {
	hasFEN := false
	for line := range strings.FieldsFuncSeq(strings.ToLower(string(exchange.Decoded(head))), func(c rune) bool { return c == '\n' || c == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		switch words := strings.Fields(line); {
		case len(words) == 0:
		case strings.ContainsAny(words[0], "[{"):
			return false
		case words[0] == "proof" && len(words) == 2 && strings.Trim(words[1], "0123456789") == "":
			return true
		case words[0] == "fen" && len(words) > 4:
			hasFEN = true
		}
	}
	return hasFEN
}
