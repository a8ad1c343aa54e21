package panel

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2/theme"

	"lastpiece/app/desktop/widgets/moveline"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/solverctl/analysis"
)

// moveWord is a move with its number where it needs one, in red with "??" if it is a game's blunder.
func moveWord(position *board.Position, move board.Move, numbered, blunder bool) moveline.Word {
	word := moveline.Word{Text: position.SAN(move)}
	if position.Turn() == board.White {
		word.Text = fmt.Sprintf("%d.%s", position.MoveNumber(), word.Text)
	} else if numbered {
		word.Text = fmt.Sprintf("%d...%s", position.MoveNumber(), word.Text)
	}
	if blunder {
		word.Text, word.Ink = word.Text+"??", theme.ColorNameError
	}
	return word
}

// lineWords has a word for each move, muted beyond the board's position.
func lineWords(line board.Line, ply int, review analysis.Review) []moveline.Word {
	words, position, inGame := make([]moveline.Word, len(line.Moves)), line.Start, line.Start == review.Line.Start
	for i, move := range line.Moves {
		inGame = inGame && i < len(review.Line.Moves) && review.Line.Moves[i] == move
		_, marked := review.BlunderAt(i + 1)
		words[i] = moveWord(&position, move, i == 0, inGame && marked)
		words[i].Current = i+1 == ply
		if i >= ply && words[i].Ink == "" {
			words[i].Ink = style.Muted
		}
		position.Play(move)
	}
	return words
}

const (
	// maxTreeWords is over twice what a chapter on Lichess may hold, and keeps a step cheap.
	maxTreeWords = 8000
	// maxShownComment is in characters.
	maxShownComment = 200
)

// A treeText writes a move list: the main line in bold, each of its variations on rows of its own, and theirs in brackets.
type treeText struct {
	review analysis.Review
	played board.Line

	words []moveline.Word
	// places has one for each word. That of a comment or a bracket is the place of the move before it.
	places []*place
	// breaks and numbers say what the next move needs.
	breaks, numbers bool
}

// A place is a move of the tree. The first moves have no parent.
type place struct {
	parent *place
	move   board.Move
	ply    int
	// onBoard says that the board's position lies at or below it.
	onBoard bool
}

func (p *place) moves() (moves []board.Move) {
	for ; p.parent != nil; p = p.parent {
		moves = append(moves, p.move)
	}
	slices.Reverse(moves)
	return moves
}

func writeTree(game *pgn.Game, played board.Line, review analysis.Review) *treeText {
	t, root := &treeText{review: review, played: played, numbers: true}, &place{onBoard: true}
	t.comment(root, 0, game.Comments...)
	t.line(root, game.Start, game.Moves, 0)
	if len(t.words) >= maxTreeWords {
		t.add(root, 0, moveline.Word{Text: "…"})
	}
	return t
}

func (t *treeText) add(at *place, depth int, word moveline.Word) {
	word.Break, word.Indented, t.breaks = t.breaks, depth > 0, false
	t.words, t.places = append(t.words, word), append(t.places, at)
}

func (t *treeText) comment(at *place, depth int, comments ...string) {
	for word := range strings.FieldsSeq(display.Abridged(withoutCommands(strings.Join(comments, " ")), maxShownComment)) {
		t.add(at, depth, moveline.Word{Text: word, Ink: style.Muted, Prose: true})
		t.numbers = true
	}
}

func (t *treeText) line(at *place, position board.Position, choices []*pgn.Node, depth int) {
	for ; len(choices) > 0 && len(t.words) < maxTreeWords; choices = choices[0].Next {
		next := t.move(at, &position, choices[0], depth)
		for i := 1; i < len(choices) && len(t.words) < maxTreeWords; i++ {
			first := len(t.words)
			t.breaks, t.numbers = depth == 0, true
			t.line(at, position, choices[i:i+1], depth+1)
			t.breaks, t.numbers = depth == 0, true
			if depth > 0 {
				t.words[first].Text = "(" + t.words[first].Text
				t.words[len(t.words)-1].Text += ")"
			}
		}
		at = next
		position.Play(choices[0].Move)
	}
}

func (t *treeText) move(parent *place, position *board.Position, node *pgn.Node, depth int) *place {
	played := t.played.Moves
	at := &place{parent, node.Move, parent.ply + 1, parent.onBoard && parent.ply < len(played) && played[parent.ply] == node.Move}
	blunder, marked := t.review.BlunderAt(at.ply)
	marked = marked && depth == 0
	word := moveWord(position, node.Move, t.numbers, marked)
	word.Bold, word.Current, t.numbers = depth == 0 && at.ply <= len(t.review.Line.Moves), at.onBoard && at.ply == len(played), false
	t.add(at, depth, word)
	if marked && !slices.Contains(node.Comments, blunder.Remark()) {
		t.comment(at, depth, blunder.Remark())
	}
	t.comment(at, depth, node.Comments...)
	return at
}

var command = regexp.MustCompile(`\[%[^\]]*\]`)

// withoutCommands drops what programs write into comments, such as a clock's time.
func withoutCommands(comment string) string { return command.ReplaceAllString(comment, "") }
