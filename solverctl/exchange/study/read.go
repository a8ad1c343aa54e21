package study

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"lastpiece/board/pgn"
)

// The patterns here undo what words.go writes: change the two together.
var (
	ownRemarks = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:#(\d{1,4})\.?(?:\s+|$))?(?:(?:Transposes to \d.*?|\d+\.+\S+: (?:study \d+, )?chapter \d+|Cut here(?:: .*?)?|Cut: .*?#\d+)\.(?:\s+|$))*`)
	})
	commands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[%[^\]]*\] *`) })
	// Lichess comments on the last move of a chapter that ends the game, with its result and one of these sentences.
	results = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|\s)(?:1-0|0-1|1/2-1/2|½-½|\*) (?:Game ends by variant rule|(?:White|Black) (?:wins(?: by checkmate| on time| by forfeit)?|resigns|left the game)|Draw by [a-z ]+|The game is a draw)\.|^Game ends by variant rule\.$`)
	})
)

func isIntroduction(comment string) bool { return strings.Contains(spaced(comment), mainLineSentence) }

// IsExported reports whether Lastpiece wrote a chapter. Lichess replaces the tags, but keeps the first comment.
func IsExported(chapter *pgn.Game) bool {
	return strings.EqualFold(chapter.Tag("Annotator"), annotator) || slices.ContainsFunc(chapter.Comments, isIntroduction)
}

// ReadRemark splits a comment of an exported study into the k of its "#k", or 0, and what a person has added.
func ReadRemark(comment string) (k int, added string) {
	if isIntroduction(comment) {
		return 0, ""
	}
	comment = spaced(comment)
	own := ownRemarks().FindStringSubmatch(comment)
	k, _ = strconv.Atoi(own[1])
	return k, comment[len(own[0]):]
}

// spaced undoes the no-break spaces that a web page or a word processor puts in.
func spaced(text string) string { return strings.ReplaceAll(text, "\u00a0", " ") }

// WithoutCommands leaves out of a comment what no person wrote: commands such as "[%clk 0:03:00]", and Lichess's
// remark on the result.
func WithoutCommands(comment string) string {
	return strings.TrimSpace(results().ReplaceAllString(strings.TrimSpace(commands().ReplaceAllString(comment, "")), ""))
}
