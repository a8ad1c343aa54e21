package board

import (
	"fmt"
	"strings"
	"unicode"
)

// words splits pasted text at white space of any kind, and at the invisible marks that editors and web pages add.
func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

// quote shows a user's text in a message: on one line, and cut if it is long.
func quote(text string) string { return fmt.Sprintf("%.40q", text) }
