// Package plaintext reads text as editors and shells save it. Every reader of users' text begins here.
package plaintext

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader drops a byte-order mark, and decodes the UTF-16 that one announces. Other bytes pass unchanged.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Lines scans the lines of a text, which may end in LF, CRLF or CR.
func Lines(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(NewReader(r))
	// A line is handed over at its CR, without waiting for an LF that a pipe may never send.
	afterCR := false
	lines.Split(func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		rest := data
		if afterCR {
			rest = bytes.TrimPrefix(data, []byte("\n"))
		}
		if end := bytes.IndexAny(rest, "\r\n"); end >= 0 {
			afterCR = rest[end] == '\r'
			return len(data) - len(rest) + end + 1, rest[:end], nil
		}
		if atEOF && len(rest) > 0 {
			return len(data), rest, nil
		}
		return 0, nil, nil
	})
	return lines
}
