package exchange

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"lastpiece/board/pgn"
)

// The patterns here undo what study_book.go writes: change the two together.
var (
	ownRemarks = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:#(\d{1,4})\.?(?:\s+|$))?(?:(?:Transposes to \d.*?|\d+\.+\S+: (?:study \d+, )?chapter \d+|Cut here(?:: .*?)?|Cut: .*?#\d+)\.(?:\s+|$))*`)
	})
	commands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[%[^\]]*\] *`) })
)

func isIntroduction(comment string) bool { return strings.Contains(comment, mainLineSentence) }

// IsExported reports whether Lastpiece wrote a chapter. Lichess replaces the tags, but keeps the first comment.
func IsExported(chapter *pgn.Game) bool {
	return strings.EqualFold(chapter.Tag("Annotator"), annotator) || slices.ContainsFunc(chapter.Comments, isIntroduction)
}

// ReadRemark splits a comment of an exported study into the k of its "#k", or 0, and what a person has added.
func ReadRemark(comment string) (k int, added string) {
	if isIntroduction(comment) {
		return 0, ""
	}
	own := ownRemarks().FindStringSubmatch(comment)
	k, _ = strconv.Atoi(own[1])
	return k, comment[len(own[0]):]
}

// WithoutCommands leaves out of a comment what is meant for programs, such as "[%clk 0:03:00]".
func WithoutCommands(comment string) string {
	return strings.TrimSpace(commands().ReplaceAllString(comment, ""))
}
