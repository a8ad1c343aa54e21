package board

import (
	"errors"
	"regexp"
	"strings"
	"sync"
)

// The ways in which ParseMove fails.
var (
	// ErrUnreadableMove marks text that is neither SAN nor UCI.
	ErrUnreadableMove = errors.New("not a move in SAN or UCI")
	// ErrIllegalMove marks a move that the position does not allow.
	ErrIllegalMove = errors.New("not legal")
	// ErrAmbiguousMove marks text that fits several legal moves.
	ErrAmbiguousMove = errors.New("ambiguous")
)

// movePattern splits SAN, long algebraic and UCI into piece, origin file, origin rank, capture, destination and promotion.
var movePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i)([pnbrqk])?([a-h])?([1-8])?(?:-|([x:]))?([a-h][1-8])(?:=?([nbrqk]))?$`)
})

// IsPieceLetter reports whether a word is only the letter that begins a piece's move, as in "N bc5".
func IsPieceLetter(word string) bool { return len(word) == 1 && strings.Contains("NBRQK", word) }

// A reading is one thing that a move's text can mean.
type reading struct {
	role      Role // NoRole for any
	from      Bitboard
	to        Square
	promotion Role
	capture   bool
}

func (r reading) fits(p *Position, m Move) bool {
	// A missing promotion fits them all, so that the message lists the choices.
	return m.To() == r.to && r.from.Has(m.From()) && (r.role == NoRole || r.role == p.RoleAt(m.From())) &&
		(r.promotion == NoRole || r.promotion == m.Promotion()) && (!r.capture || p.IsCapture(m))
}

// readings lists what the text can mean, the literal meaning first.
func readings(p *Position, text string) []reading {
	kingside, queenside := &castles[2*p.turn], &castles[2*p.turn+1]
	switch strings.ReplaceAll(strings.ToUpper(text), "0", "O") {
	case "O-O":
		return []reading{kingside.reading()}
	case "O-O-O":
		return []reading{queenside.reading()}
	}
	parts := movePattern().FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	piece, file, rank := parts[1], strings.ToLower(parts[2]), parts[3]
	r := reading{capture: parts[4] != ""}
	r.to, _ = ParseSquare(parts[5])
	if parts[6] != "" {
		r.promotion = RoleOf(parts[6][0])
	}
	readings := []reading{r.by(piece, file, rank)}
	switch {
	case piece == "b" && file == "", piece == "B" && file == "" && rank != "" && text == strings.ToUpper(text):
		// The second is UCI in capitals: B1D2 moves the piece on b1.
		readings = []reading{r.by("", "b", rank), readings[0]}
	case piece == "B" && file == "":
		readings = append(readings, r.by("", "b", rank))
	}
	// Some programs write castling as the king taking its rook.
	for _, c := range [2]*castle{kingside, queenside} {
		if p.castling&c.right != 0 && readings[0].from == c.king.Bit() && r.to == c.rook {
			readings = append(readings, c.reading())
		}
	}
	return readings
}

// by completes a reading with the letters that name the piece and its origin. Any of them may be empty.
func (r reading) by(piece, file, rank string) reading {
	r.from = ^Bitboard(0)
	if file != "" {
		r.from &= fileA << (file[0] - 'a')
	}
	if rank != "" {
		r.from &= rank1 << (8 * (rank[0] - '1'))
	}
	switch {
	case piece != "":
		r.role = RoleOf(piece[0])
	case file == "" && !r.capture:
		r.role, r.from = Pawn, r.from&(fileA<<r.to.File())
	case file == "" || rank == "":
		r.role = Pawn
	}
	return r
}

func (c *castle) reading() reading { return reading{role: King, from: c.king.Bit(), to: c.kingTo} }

func whyIllegal(p *Position, legal []Move) string {
	switch {
	case len(legal) == 0:
		return ": the game is over"
	case p.variant == Antichess && p.IsCapture(legal[0]):
		return ", who must capture: " + listSAN(p, legal)
	case p.InCheck():
		return ", who is in check"
	}
	return ""
}

func listSAN(p *Position, moves []Move) string {
	names := make([]string, len(moves))
	for i, m := range moves {
		names[i] = bareSAN(p, m)
	}
	return strings.Join(names, " or ")
}
