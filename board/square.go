package board

// A Square is file + 8*rank: a1 is 0, h1 is 7 and h8 is 63.
type Square uint8

// A File counts from 0 for a to 7 for h.
type File uint8

// A Rank counts from 0 for White's back rank to 7 for Black's.
type Rank uint8

// NoSquare stands for an absent square, such as no en passant target.
const NoSquare Square = 64

// SquareAt is the square on a file and a rank.
func SquareAt(file File, rank Rank) Square { return Square(file) + 8*Square(rank) }

// File is the square's file.
func (s Square) File() File { return File(s & 7) }

// Rank is the square's rank.
func (s Square) Rank() Rank { return Rank(s >> 3) }

// Bit is the set that holds only this square, which must be on the board.
func (s Square) Bit() Bitboard { return 1 << (s & 63) }

// String is the square's name, or "-" for NoSquare.
func (s Square) String() string {
	if s >= NoSquare {
		return "-"
	}
	return s.File().String() + s.Rank().String()
}

// String is the file's letter.
func (f File) String() string { return "abcdefgh"[f : f+1] }

// String is the rank's digit.
func (r Rank) String() string { return "12345678"[r : r+1] }

// ParseSquare reads a name such as "e4" in either letter case.
func ParseSquare(name string) (Square, bool) {
	if len(name) != 2 {
		return NoSquare, false
	}
	file, rank := File(name[0]|lowerCaseBit-'a'), Rank(name[1]-'1')
	if file > 7 || rank > 7 {
		return NoSquare, false
	}
	return SquareAt(file, rank), true
}
