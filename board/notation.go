package board

import (
	"fmt"
	"strings"
)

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

// EndsOnMove is the number of the move on which a game ends that lasts that many more plies: a solution's headline.
func (p *Position) EndsOnMove(plies Plies) MoveNumber {
	return MoveNumber(int(p.number) - 1 + (plies + Plies(p.turn)).Moves())
}

// ParseMove finds the legal move that SAN or UCI text names. Marks such as "+", "#" and "!?" are ignored.
// Letter case matters only where it tells a bishop from a pawn on the b-file and both can make the move.
func (p *Position) ParseMove(text string) (Move, error) {
	bare := strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(text), "+#!?"), "e.p.")
	readings := readings(p, bare)
	if len(readings) == 0 {
		return NoMove, fmt.Errorf("%s is %w", quote(text), ErrUnreadableMove)
	}
	legal := p.Moves()
	for _, r := range readings {
		var matches []Move
		for _, m := range legal {
			if r.fits(p, m) {
				matches = append(matches, m)
			}
		}
		if len(matches) == 1 {
			return matches[0], nil
		} else if len(matches) > 1 {
			return NoMove, fmt.Errorf("%s is %w: it can be %s", bare, ErrAmbiguousMove, listSAN(p, matches))
		}
	}
	if p.variant == Antichess && strings.ContainsAny(bare, "Oo0") {
		return NoMove, fmt.Errorf("%s is %w: antichess has no castling", bare, ErrIllegalMove)
	}
	return NoMove, fmt.Errorf("%s is %w for %s%s", bare, ErrIllegalMove, p.turn.Title(), whyIllegal(p, legal))
}

// SAN writes a legal move as Lichess does: "#" marks any move that ends the game with a winner.
func (p *Position) SAN(m Move) string {
	next := p.After(m)
	switch outcome := next.Outcome(); {
	case outcome == WhiteWins || outcome == BlackWins:
		return bareSAN(p, m) + "#"
	case next.InCheck():
		return bareSAN(p, m) + "+"
	}
	return bareSAN(p, m)
}

// NumberedSAN writes a legal move with its number, as in "2. Ba6" or "2... Nxa6".
func (p *Position) NumberedSAN(m Move) string { return numberPrefix(p) + " " + p.SAN(m) }
