package format

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/book"
	"lastpiece/solverctl/exchange/certificate"
	"lastpiece/solverctl/exchange/ucilines"
	"lastpiece/solverctl/exchange/watkins"
)

var ErrUnknown = errors.New("not a kind of file that can be imported: " +
	"a certificate, PGN, a book (.bin), a solution folder, a Watkins proof (.done, .proof, .rev) or a Lastpiece database")

// OfFile goes by content where a format has any to go by, and otherwise by name. Study stands for any PGN.
func OfFile(path string) (Format, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil && board.IsLink(path):
		return "", errors.New("this is a link, not a file: for a game or a study, download its PGN")
	case err != nil:
		return "", err
	case info.IsDir() || info.Mode().IsRegular() && book.IsSpec(path):
		return SolutionFolder, nil
	case !info.Mode().IsRegular():
		return "", errors.New("not a plain file: save it first")
	case db.IsLog(path):
		return "", errors.New("this is a database's log, which is read with the database itself")
	case db.IsDatabase(path):
		return Database, nil
	case info.Size() == 0:
		return "", errors.New("the file is empty")
	}
	head, err := headOf(path)
	if err != nil {
		return "", err
	}
	isText := exchange.IsText(head)
	switch suffix := strings.ToLower(filepath.Ext(path)); {
	case bytes.HasPrefix(head, []byte("SQLite format 3\x00")):
		return Database, nil
	case isText && certificate.Begins(head):
		return Certificate, nil
	case isText && ucilines.IsExported(head):
		return Guide, nil
	case watkins.HasName(path) || watkins.Begins(head, info.Size()):
		return Watkins, nil
	case suffix == ".bin" || suffix == ".book":
		return Book, nil
	case isText:
		return Study, nil
	}
	return "", ErrUnknown
}

// headOf gives the start of a file, or of what it holds if it is gzipped.
func headOf(path string) ([]byte, error) {
	file, err := exchange.OpenText(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	head, err := io.ReadAll(io.LimitReader(file, 64<<10))
	if len(head) > 0 {
		// The format's own reader meets the same fault, and knows the line.
		return head, nil
	}
	return nil, err
}
