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
	// maxFENBytes is ten times the longest FEN.
	maxFENBytes = 1024
	// maxCounter leaves room for a long game in the types of the clock and the move number.
	maxCounter = 9999
)

var fenSpacer = strings.NewReplacer("_", " ", `"`, " ")

// ParseFEN reads a FEN. The fields after the side to move may be left out, and underscores may stand for spaces,
// as they do in a Lichess address. Its error wraps ErrUnreadableFEN or ErrIllegalPosition.
func ParseFEN(variant Variant, text string) (Position, error) {
	setup := Setup{Variant: variant}
	if err := setup.readFEN(text); err != nil {
		return Position{}, fmt.Errorf("%w: %w", ErrUnreadableFEN, err)
	}
	return setup.Position()
}

func (s *Setup) readFEN(text string) error {
	if len(text) > maxFENBytes {
		return fmt.Errorf("it has %d bytes, and the most is %d", len(text), maxFENBytes)
	}
	fields := words(fenSpacer.Replace(text))
	readers := []func(string) error{s.readPieces, s.readTurn, s.readCastling, s.readEnPassant, s.readClock, s.readMoveNumber}
	for i, field := range fields {
		if i == len(readers) {
			return fmt.Errorf("%s follows the sixth and last field", quote(field))
		}
		if err := readers[i](field); err != nil {
			return fmt.Errorf("field %d: %w", i+1, err)
		}
	}
	switch len(fields) {
	case 0:
		return errors.New("it is empty")
	case 1:
		return errors.New("field 2: the side to move is missing: add w or b")
	}
	return nil
}

func (s *Setup) readPieces(field string) error {
	rows := strings.Split(field, "/")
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
			return fmt.Errorf("the castling rights are %s, not - or letters of %s", quote(field), castlingLetters)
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

// FEN writes all six fields. The en passant square shows only when the capture is legal.
func (p *Position) FEN() string { return fmt.Sprintf("%s %d %d", p.EPD(), p.clock, p.number) }

// EPD writes the first four fields of the FEN.
func (p *Position) EPD() string { return string(p.AppendEPD(make([]byte, 0, 96))) }

// AppendEPD appends the first four fields of the FEN.
func (p *Position) AppendEPD(text []byte) []byte {
	for row := range Rank(8) {
		for file := range File(8) {
			piece := p.PieceAt(SquareAt(file, 7-row))
			switch {
			case piece.Role != NoRole:
				text = append(text, piece.Letter())
			case file > 0 && text[len(text)-1] <= '8':
				text[len(text)-1]++
			default:
				text = append(text, '1')
			}
		}
		text = append(text, "/////// "[row])
	}
	text = append(text, "wb"[p.turn], ' ')
	text = append(append(text, p.castling.String()...), ' ')
	return append(text, p.enPassant.String()...)
}
