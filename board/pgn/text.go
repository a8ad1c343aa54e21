package pgn

import (
	"strings"
	"unicode"
)

// PGN has no escape for a brace in a comment, so braces travel as their full-width twins.
var (
	hideBraces    = strings.NewReplacer("{", "｛", "}", "｝")
	restoreBraces = strings.NewReplacer("｛", "{", "｝", "}")
	escapeQuotes  = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
)

// Prose makes a person's words safe to use as a comment: other programs would take "[%" for a command, and hide it.
func Prose(text string) string { return strings.ReplaceAll(text, "[%", "[ %") }

// oneLine turns line breaks and other control characters into spaces.
func oneLine(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) || c == '\u2028' || c == '\u2029' {
			return ' '
		}
		return c
	}, text)
}

// tidyComment trims each line of a comment, and joins them again with a separator.
func tidyComment(text, separator string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(oneLine(line))
	}
	return strings.TrimSpace(strings.Join(lines, separator))
}

// isBlank includes the invisible marks that editors add, such as a byte-order mark where two files were joined,
// and the end-of-file mark of DOS.
func isBlank(c rune) bool {
	return unicode.IsSpace(c) || c == 0x1a || c > unicode.MaxASCII && unicode.Is(unicode.Cf, c)
}

func isTagNameLetter(c rune) bool {
	return c <= unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("_+#=:-", c))
}
