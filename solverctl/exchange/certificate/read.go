// Package certificate reads and writes the text file that lists the winner's move in every position of a proof.
package certificate

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"lastpiece/board"
	"lastpiece/board/plaintext"
	"lastpiece/board/proof"
	"lastpiece/solverctl/exchange"
)

const certificateVersion = "1"

// The limits of a certificate. A position's line needs under 100 bytes, so the allowance for each leaves room for a
// comment on every line, while a file that swells without adding positions is refused after a few megabytes.
const (
	maxLineBytes     = 64 << 10
	maxPositions     = 200_000_000
	spareBytes       = 4 << 20
	bytesPerPosition = 512
)

// ErrNotCertificate marks a file that does not begin as a certificate does.
var ErrNotCertificate = errors.New(`not a certificate, which begins with "proof 1"`)

// A Certificate is what a certificate file claims. It has not been checked.
type Certificate struct {
	Root     board.Position
	Winner   board.Color
	Strategy proof.Strategy
}

// Load reads a certificate file, which may be gzipped. Its error names the file.
func Load(ctx context.Context, path string) (*Certificate, error) {
	certificate, err := loadCertificate(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, exchange.WithoutPath(err))
	}
	return certificate, nil
}

func loadCertificate(ctx context.Context, path string) (*Certificate, error) {
	text, err := exchange.OpenText(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = text.Close() }()
	return Read(ctx, text)
}

// Read reads a certificate's text. Its error names the line.
func Read(ctx context.Context, r io.Reader) (*Certificate, error) {
	lines := plaintext.Lines(r)
	lines.Buffer(make([]byte, maxLineBytes), maxLineBytes)
	reader := certificateReader{header: map[string]headerField{}}
	for lines.Scan() {
		if reader.line%checkInterval == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// After a failed read the scanner still hands over half a line, whose fault is not the cause.
		if err := reader.take(lines.Text()); err != nil && lines.Err() == nil {
			return nil, err
		}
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
	// certificate has no Strategy until the header is closed.
	certificate Certificate
	header      map[string]headerField
	line        int
	bytes       int64
}

type headerField struct {
	value string
	line  int
}

func atLine(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }

func (r *certificateReader) take(line string) error {
	r.line++
	r.bytes += int64(len(line)) + 1
	if r.bytes > spareBytes+bytesPerPosition*int64(len(r.certificate.Strategy)) {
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
	var err error
	if len(r.header) == 0 || !strings.Contains(word, "/") {
		err = r.takeHeader(strings.ToLower(word), value)
	} else if err = r.closeHeader(); err != nil {
		return err
	} else {
		err = r.takePosition(line)
	}
	if err != nil {
		return atLine(r.line, err)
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
	case r.certificate.Strategy != nil:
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
	if r.certificate.Strategy != nil {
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
	r.certificate.Strategy = proof.Strategy{}
	return nil
}

func (r *certificateReader) takePosition(line string) error {
	fen := strings.TrimRightFunc(line, func(c rune) bool { return !unicode.IsSpace(c) })
	uci := line[len(fen):]
	move, ok := board.ParseUCI(uci)
	if !ok || move == board.NoMove {
		return fmt.Errorf("expected a UCI move after the position, found %.20q", uci)
	}
	position, err := board.ParseFEN(r.certificate.Root.Variant(), fen)
	if err != nil {
		return err
	}
	if position.Castling() != 0 && position.RoleAt(move.From()) == board.King {
		// Some programs write castling as the king taking its rook. An illegal move is the checker's to report.
		if legal, err := position.ParseMove(uci); err == nil {
			move = legal
		}
	}
	strategy := r.certificate.Strategy
	before := len(strategy)
	if before == maxPositions {
		return fmt.Errorf("more than %d million positions", maxPositions/1_000_000)
	}
	strategy[position.Key()] = move
	if len(strategy) == before {
		return fmt.Errorf("a second line for %s", position.EPD())
	}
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
