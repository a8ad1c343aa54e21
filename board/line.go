package board

import (
	"fmt"
	"slices"
	"strings"
)

// MaxLinePlies is the longest line that ParseLine reads: several times the longest known win.
const MaxLinePlies = 4000

// A Line is legal moves from a position.
type Line struct {
	Start Position
	Moves []Move
}

var lineSpacer = strings.NewReplacer(",", " ", "…", "...", "e.p.", " ", "0.5-0.5", " ", "½-½", " ")

// ParseLine reads moves in SAN or UCI, with or without numbers, commas and a result.
// Its error names the move, and wraps that of ParseMove.
func ParseLine(start Position, text string) (Line, error) {
	if IsLink(text) {
		return Line{}, fmt.Errorf("a link is not a line of moves, and %w", ErrLinkToGame)
	}
	line, p := Line{Start: start}, start
	words := strings.FieldsFunc(lineSpacer.Replace(text), isBlank)
	for i, word := range words {
		if word = withoutNumber(word); word == "" || slices.Contains([]string{"1-0", "0-1", "1/2-1/2", "*"}, word) {
			continue
		}
		if IsPieceLetter(word) && i+1 < len(words) {
			words[i+1] = word + words[i+1]
			continue
		}
		if len(line.Moves) == MaxLinePlies {
			return Line{}, fmt.Errorf("the line is longer than the limit of %d plies", MaxLinePlies)
		}
		m, err := p.ParseMove(word)
		if err == nil && p.Outcome() == Draw {
			err = fmt.Errorf("%s is %w: the game is drawn", word, ErrIllegalMove)
		}
		if err != nil {
			return Line{}, fmt.Errorf("move %d: %w", p.number, err)
		}
		line.Moves = append(line.Moves, m)
		p.Play(m)
	}
	return line, nil
}

// withoutNumber cuts "12." or "12..." from the front of a word, and leaves nothing of a bare number.
func withoutNumber(word string) string {
	rest := strings.TrimLeft(word, "0123456789")
	if rest != "" && rest[0] != '.' {
		return word
	}
	return strings.TrimLeft(rest, ".")
}

// End is the position after the last move.
func (l Line) End() Position {
	p := l.Start
	for _, m := range l.Moves {
		p.Play(m)
	}
	return p
}

// Then is a new line that goes on with more moves.
func (l Line) Then(moves ...Move) Line { return Line{l.Start, slices.Concat(l.Moves, moves)} }

// String writes the moves in SAN, as in "1.e3 g6 2.Ba6".
func (l Line) String() string {
	p := l.Start
	parts := make([]string, len(l.Moves))
	for i, m := range l.Moves {
		parts[i] = p.SAN(m)
		if i == 0 || p.turn == White {
			parts[i] = numberPrefix(&p) + parts[i]
		}
		p.Play(m)
	}
	return strings.Join(parts, " ")
}

// UCI writes the moves in UCI notation, with spaces between them.
func (l Line) UCI() string {
	parts := make([]string, len(l.Moves))
	for i, m := range l.Moves {
		parts[i] = m.String()
	}
	return strings.Join(parts, " ")
}

func numberPrefix(p *Position) string {
	return fmt.Sprintf("%d%s", p.number, [2]string{".", "..."}[p.turn])
}

// PositionsOn lists the positions of a line, from its start to its end.
func PositionsOn(line Line) []Position {
	positions := append(make([]Position, 0, len(line.Moves)+1), line.Start)
	for i, move := range line.Moves {
		positions = append(positions, positions[i].After(move))
	}
	return positions
}

func Prefix(line Line, plies int) Line {
	return Line{Start: line.Start, Moves: line.Moves[:plies:plies]}
}

// Suffix is what is left of a line after its first plies.
func Suffix(line Line, plies int) Line {
	return Line{Start: Prefix(line, plies).End(), Moves: line.Moves[plies:]}
}

func StartsWith(line, start Line) bool {
	return line.Start == start.Start && len(line.Moves) >= len(start.Moves) && slices.Equal(line.Moves[:len(start.Moves)], start.Moves)
}

func SameLine(a, b Line) bool { return len(a.Moves) == len(b.Moves) && StartsWith(a, b) }
