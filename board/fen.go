package board

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ErrUnreadableFEN marks text that is not a FEN.
var ErrUnreadableFEN = errors.New("cannot read the FEN")

const (
	// maxFENBytes is the longest line that EPD allows.
	maxFENBytes = 4096
	// maxCounter leaves room for a long game in the types of the clock and the move number.
	maxCounter = 9999
)

// ParseFEN reads a position of one variant: a FEN, a line of EPD, or a link to Lichess's analysis board or editor.
// The fields after the side to move may be left out. Its error wraps ErrUnreadableFEN or ErrIllegalPosition.
func ParseFEN(variant Variant, text string) (Position, error) {
	p, err := ParsePosition(variant, text)
	if err == nil && p.variant != variant {
		return Position{}, fmt.Errorf("%w of %s: it says that its variant is %s", ErrIllegalPosition, variant, p.variant)
	}
	return p, err
}

// ParsePosition is ParseFEN where no variant was asked for: one that the text names replaces the usual one.
func ParsePosition(usual Variant, text string) (Position, error) {
	setup := Setup{Variant: usual}
	if err := setup.read(text); err != nil {
		return Position{}, fmt.Errorf("%w: %w", ErrUnreadableFEN, err)
	}
	return setup.Position()
}

func (s *Setup) read(text string) (err error) {
	if len(text) > maxFENBytes {
		return fmt.Errorf("it has %d bytes, and the most is %d", len(text), maxFENBytes)
	}
	var stated record
	linked := IsLink(text)
	if linked {
		if stated.variant, text, err = readLink(text); err != nil {
			return err
		}
	}
	if err := stated.read(text); err != nil {
		return err
	}
	if stated.variant != "" {
		if s.Variant, err = ParseVariant(stated.variant); err != nil {
			return err
		}
	}
	switch {
	case linked && text == "":
		*s = new(Start(s.Variant)).Setup()
		return nil
	case stated.fields[0] == "":
		return errors.New("it is empty")
	}
	for i, read := range []func(string) error{s.readPieces, s.readTurn, s.readCastling, s.readEnPassant, s.readClock, s.readMoveNumber} {
		if stated.fields[i] == "" && i > 1 {
			continue
		}
		if err := read(stated.fields[i]); err != nil {
			return fmt.Errorf("field %d: %w", i+1, err)
		}
	}
	return nil
}

func (s *Setup) readPieces(field string) error {
	if strings.Contains(field, "[") {
		return errors.New("it has pockets, and crazyhouse is not a variant that Lastpiece plays")
	}
	// A tilde marks a promoted piece, which here moves and is captured like any other.
	rows := strings.Split(strings.ReplaceAll(field, "~", ""), "/")
	if len(rows) != 8 {
		return fmt.Errorf("the board needs 8 ranks, and %s has %d", quote(field), len(rows))
	}
	for i, row := range rows {
		rank, width := Rank(7-i), 0
		for _, letter := range row {
			role := RoleOf(byte(min(letter, '~')))
			switch {
			case letter >= '1' && letter <= '8':
				width += int(letter - '0')
			case role == NoRole:
				return fmt.Errorf("%q on rank %s is not a piece", letter, rank)
			default:
				if width < 8 {
					s.Pieces[SquareAt(File(width), rank)] = Piece{role, Color(letter & lowerCaseBit / lowerCaseBit)}
				}
				width++
			}
		}
		if width != 8 {
			return fmt.Errorf("rank %s has %d squares, not 8", rank, width)
		}
	}
	return nil
}

func (s *Setup) readTurn(field string) error {
	switch strings.ToLower(field) {
	case "w":
		s.Turn = White
	case "b":
		s.Turn = Black
	case "":
		return errors.New("the side to move is missing: add w or b")
	default:
		return fmt.Errorf("the side to move is %s, not w or b", quote(field))
	}
	return nil
}

func (s *Setup) readCastling(field string) error {
	if field == "-" {
		return nil
	}
	for _, letter := range field {
		// Some programs name the rook's file instead of the wing.
		i := max(strings.IndexRune(castlingLetters, letter), strings.IndexRune("HAha", letter))
		if i < 0 {
			return fmt.Errorf("the castling rights are %s, not - or letters of %s: Lastpiece does not play Chess960 castling", quote(field), castlingLetters)
		}
		s.Castling |= castles[i].right
	}
	return nil
}

func (s *Setup) readEnPassant(field string) error {
	if field == "-" {
		return nil
	}
	square, ok := ParseSquare(field)
	if !ok || square.Rank() != 2 && square.Rank() != 5 {
		return fmt.Errorf("the en passant square is %s, not - or a square on rank 3 or 6", quote(field))
	}
	s.EnPassant = square
	return nil
}

func (s *Setup) readClock(field string) error { return readCounter(&s.Clock, "half-move clock", field) }

func (s *Setup) readMoveNumber(field string) error {
	return readCounter(&s.MoveNumber, "move number", field)
}

func readCounter[Counter Plies | MoveNumber](counter *Counter, name, field string) error {
	value, err := strconv.ParseUint(field, 10, 16)
	if err != nil || value > maxCounter {
		return fmt.Errorf("the %s is %s, not a number from 0 to %d", name, quote(field), maxCounter)
	}
	*counter = Counter(value)
	return nil
}
