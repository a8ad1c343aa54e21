package exchange

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

	"lastpiece/board/plaintext"
	"lastpiece/db"
)

// Real text shrinks to a tenth or so. A file that swells far more than that is refused after a few megabytes.
const (
	mostSwelling = 200
	freeSwelling = 16 << 20
)

var errNotGzip = errors.New(`the name ends in ".gz", but this is not a gzip file`)

// OpenText opens a file that may be gzipped, whatever its name.
func OpenText(path string) (io.ReadCloser, error) {
	file, err := db.OpenFile(path)
	if err != nil {
		return nil, err
	}
	text, err := unzipped(file, isGzipName(path))
	if err != nil {
		return nil, closeAfter(err, file)
	}
	return struct {
		io.Reader
		io.Closer
	}{text, file}, nil
}

func unzipped(file io.Reader, expected bool) (io.Reader, error) {
	packed := &counter{Reader: file}
	in := bufio.NewReader(packed)
	magic, err := in.Peek(3)
	switch isGzip := string(magic) == "\x1f\x8b\x08"; {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case !isGzip && expected:
		return nil, errNotGzip
	case !isGzip:
		return in, nil
	}
	text, err := gzip.NewReader(in)
	if errors.Is(err, gzip.ErrHeader) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errors.New("the header is cut or damaged, so this is not a gzip file")
	}
	return &swelling{counter{Reader: text}, packed}, err
}

type counter struct {
	io.Reader
	bytes int64
}

// Read implements io.Reader.
func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}

type swelling struct {
	text   counter
	packed *counter
}

// Read implements io.Reader.
func (s *swelling) Read(p []byte) (int, error) {
	if s.text.bytes > freeSwelling+mostSwelling*s.packed.bytes {
		return 0, fmt.Errorf("the gzip file swells past the limit of %d times its size", mostSwelling)
	}
	return s.text.Read(p)
}

func Decoded(head []byte) []byte {
	// The head may end in the middle of a character, and what comes before that is enough.
	text, _ := io.ReadAll(plaintext.NewReader(bytes.NewReader(head)))
	return text
}

// IsText judges by the start of a file.
func IsText(head []byte) bool { return bytes.IndexByte(Decoded(head), 0) < 0 }
