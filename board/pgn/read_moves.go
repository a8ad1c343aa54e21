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
		previous   string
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
				r.spoil(openedOn, errors.New("the variation that opens here is not closed"))
			}
			return nil
		case ')':
			r.take()
			if here.nesting > 0 {
				return nil
			}
			r.spoil(r.line, errors.New(`")" closes no variation`))
		case '(':
			if last == nil {
				r.spoil(r.line, errors.New("a variation opens before any move"))
			}
			beforeLast.nesting = here.nesting + 1
			err = r.readVariation(game, beforeLast)
		case '{', ';':
			*comments, err = r.appendComment(*comments)
		default:
			word, numbered := r.takeWord(), previous == "."
			previous = word
			if result, ok := parseResult(word); ok && here.nesting == 0 {
				game.Result = result
				return nil
			} else if ok || r.fault != nil || isFiller(word) || annotate(last, word) {
				continue
			}
			beforeLast = here
			if node, fault := r.play(&here, word, numbered); fault != nil {
				r.spoil(r.line, fault)
			} else {
				last, node.Before, opening, comments = node, opening, nil, &node.Comments
			}
		}
		if err != nil {
			return err
		}
	}
}

func (r *reader) readVariation(game *Game, start variation) error {
	if start.nesting > maxNesting {
		return r.errorf("variations are nested deeper than the limit of %d", maxNesting)
	}
	r.take()
	return r.readLine(game, start)
}

// play adds the move that a word names, and steps past it.
func (r *reader) play(here *variation, word string, numbered bool) (*Node, error) {
	r.moves++
	if r.moves > maxMoves {
		return nil, fmt.Errorf("more than the limit of %d moves", maxMoves)
	}
	here.plies++
	if here.plies > board.MaxLinePlies {
		return nil, fmt.Errorf("a line is longer than the limit of %d plies", board.MaxLinePlies)
	}
	move, err := r.takeMove(&here.position, word, numbered)
	if errors.Is(err, board.ErrIllegalMove) && !r.hasVariant {
		err = fmt.Errorf("%w (with no Variant tag, the game is read as %s)", err, here.position.Variant())
	}
	if err != nil {
		return nil, fmt.Errorf("move %d: %w", here.position.MoveNumber(), err)
	}
	node := &Node{Move: move}
	*here.siblings = append(*here.siblings, node)
	here.siblings = &node.Next
	here.position.Play(move)
	return node, nil
}

// takeMove reads the move that begins with a word. It takes one more if a space follows the piece's letter.
func (r *reader) takeMove(position *board.Position, word string, numbered bool) (board.Move, error) {
	if !board.IsPieceLetter(word) {
		return position.ParseMove(word)
	}
	r.skipBlanks()
	rest := r.takeWhile(func(c rune) bool { return !endsWord(c) })
	if _, err := position.ParseMove(rest); err == nil && word == "N" && !numbered {
		return board.NoMove, fmt.Errorf("%s is %w: the N can be a knight, or mark the move before as a novelty", "N "+rest, board.ErrAmbiguousMove)
	}
	return position.ParseMove(word + rest)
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
	for _, dotted := range []string{"e.p.", decimalDraw} {
		if r.next == rune(dotted[0]) && strings.HasPrefix(r.preview(), dotted) {
			for range dotted {
				r.take()
			}
			return dotted
		}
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
