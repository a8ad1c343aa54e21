package board

import (
	"fmt"
	"unicode"
)

// isBlank reports white space of any kind, and the invisible marks that editors and web pages add.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
}

// isQuote includes the backticks in which a chat sets code.
func isQuote(r rune) bool {
	return r == '"' || r == '\'' || r == '`' || r > unicode.MaxASCII && unicode.Is(unicode.Quotation_Mark, r)
}

// quote shows a user's text in a message: on one line, and cut if it is long.
func quote(text string) string { return fmt.Sprintf("%.40q", text) }
