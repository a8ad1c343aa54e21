package audit

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"lastpiece/solverctl/solution"
)

func SourceName(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return PlainText(filepath.Base(path))
}

// PlainText makes a name from a file fit to be shown on one line.
func PlainText(name string) string {
	return fmt.Sprintf("%.*s", solution.MaxNameLength, strings.Join(strings.FieldsFunc(strings.ToValidUTF8(name, "?"), unicode.IsControl), " "))
}
