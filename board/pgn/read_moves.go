package pgn

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lastpiece/board"
)

// A variation is a place in a line that is being read.
type variation struct {
	position board.Position
	// siblings is where the next move goes.
	siblings *[]*Node
	plies    int
	nesting  int
}

// readLine reads moves up to the end of a variation or, at nesting 0, of the game.
func (r *reader) readLine(game *Game, here variation) error {
	var (
		last       *Node
		beforeLast variation
		opening    []string
	)
	comments, openedOn := &game.Comments, r.line
	if here.nesting > 0 {
		comments = &opening
	}
	for {
		var err error
		switch r.skipBlanks(); r.next {
		case end, '[':
			if here.nesting > 0 {
				return r.atLine(openedOn, errors.New("the variation that opens here is not closed"))
			}
			return nil
		case ')':
			if here.nesting == 0 {
				return r.errorf(`")" closes no variation`)
			}
			r.take()
			return nil
		case '(':
			err = r.readVariation(game, last, beforeLast)
		case '{', ';':
			*comments, err = r.appendComment(*comments)
		default:
			word := r.takeWord()
			if result, ok := parseResult(word); ok && here.nesting == 0 {
				game.Result = result
				return nil
			} else if ok || isFiller(word) || annotate(last, word) {
				continue
			}
			beforeLast = here
			if last, err = r.play(&here, word); err == nil {
				last.Before, opening, comments = opening, nil, &last.Comments
			}
		}
		if err != nil {
			return err
		}
	}
}

func (r *reader) readVariation(game *Game, last *Node, beforeLast variation) error {
	if last == nil {
		return r.errorf("a variation opens before any move")
	}
	if beforeLast.nesting++; beforeLast.nesting > maxNesting {
		return r.errorf("variations are nested deeper than the limit of %d", maxNesting)
	}
	r.take()
	return r.readLine(game, beforeLast)
}

// play adds the move that a word names, and steps past it.
func (r *reader) play(here *variation, word string) (*Node, error) {
	if r.moves++; r.moves > maxMoves {
		return nil, r.errorf("more than the limit of %d moves", maxMoves)
	}
	if here.plies++; here.plies > board.MaxLinePlies {
		return nil, r.errorf("a line is longer than the limit of %d plies", board.MaxLinePlies)
	}
	move, err := here.position.ParseMove(word)
	if err != nil {
		return nil, r.atLine(r.line, fmt.Errorf("move %d: %w", here.position.MoveNumber(), err))
	}
	node := &Node{Move: move}
	*here.siblings = append(*here.siblings, node)
	here.siblings = &node.Next
	here.position.Play(move)
	return node, nil
}

func (r *reader) appendComment(comments []string) ([]string, error) {
	var text string
	if openedOn := r.line; r.take() == ';' {
		text = r.takeLine()
	} else if text = r.takeWhile(func(c rune) bool { return c != '}' }); r.take() == end {
		return nil, r.atLine(openedOn, errors.New("the comment that opens here is not closed"))
	}
	if text = tidyComment(restoreBraces.Replace(text), "\n"); text == "" {
		return comments, nil
	}
	return append(comments, text), nil
}

func endsWord(c rune) bool { return isBlank(c) || strings.ContainsRune("(){;[$!?.…*,", c) }

// takeWord takes a move, a number, a result, a NAG, a run of marks, or one other character.
func (r *reader) takeWord() string {
	if r.next == '!' || r.next == '?' {
		return r.takeWhile(func(c rune) bool { return c == '!' || c == '?' })
	}
	if r.next == 'e' && strings.HasPrefix(r.preview(), "e.p.") {
		return string([]rune{r.take(), r.take(), r.take(), r.take()})
	}
	first := r.take()
	if first != '$' && endsWord(first) {
		return string(first)
	}
	return string(first) + r.takeWhile(func(c rune) bool { return !endsWord(c) })
}

// isFiller reports a move number, punctuation, or one of the signs that books put after a move.
func isFiller(word string) bool {
	return strings.Trim(word, "0123456789") == "" || strings.Trim(word, ".…,+-=/#±∓∞") == "" && word != "--" || word == "e.p."
}

// annotate gives a move the NAG that a word stands for, and reports whether the word was one.
func annotate(last *Node, word string) bool {
	nag := uint64(slices.Index([]string{"!", "?", "!!", "??", "!?", "?!"}, word) + 1)
	if digits, ok := strings.CutPrefix(word, "$"); ok {
		var err error
		if nag, err = strconv.ParseUint(digits, 10, 8); err != nil {
			return false
		}
	} else if strings.Trim(word, "!?") != "" {
		return false
	}
	if last != nil && nag != 0 {
		last.NAGs = append(last.NAGs, NAG(nag))
	}
	return true
}
