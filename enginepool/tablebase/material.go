package tablebase

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lastpiece/board"
)

const (
	// StandardPieces is the most pieces in a table of a variant's standard set.
	StandardPieces = 4
	// MostPieces is the most pieces that a table can have. One of six would take over 40 GiB to build.
	MostPieces = 5
)

// StandardTables is the number of tables in a variant's standard set.
func StandardTables(variant board.Variant) int {
	return [...]int{board.Antichess: 714, board.Atomic: 36}[variant]
}

// ErrBadMaterial is returned by ParseMaterial for a name that no table can have.
var ErrBadMaterial = errors.New("not a table's name")

// An army is the pieces of one side: four bits count each role, the king's highest.
type army uint32

var rolesByName = [...]board.Role{board.King, board.Queen, board.Rook, board.Bishop, board.Knight, board.Pawn}

func one(role board.Role) army { return 1 << (4 * role & 31) }

func armyOf(position *board.Position, side board.Color) (a army) {
	for pieces := position.Side(side); pieces != 0; pieces = pieces.Rest() {
		a += one(position.RoleAt(pieces.First()))
	}
	return a
}

func (a army) count(role board.Role) int { return int(a >> (4 * role) & 15) }

// size adds the counts up in the highest four bits, which holds for up to 15 pieces.
func (a army) size() int { return int(a * 0x11111111 >> 28) }

func (a army) String() string {
	var name strings.Builder
	for _, role := range rolesByName {
		name.WriteString(strings.Repeat(string(role.Letter()), a.count(role)))
	}
	return name.String()
}

// A Material names a table: its variant, and the pieces of both sides, whichever colour holds them. It is comparable.
type Material struct {
	// armies has the larger side first. Inside the table that side is White.
	armies  [2]army
	variant board.Variant
}

// materialOf also reports whether the colours must be swapped to look a position up.
func materialOf(variant board.Variant, white, black army) (material Material, swapped bool) {
	if white.size() < black.size() || white.size() == black.size() && white < black {
		return Material{[2]army{black, white}, variant}, true
	}
	return Material{[2]army{white, black}, variant}, false
}

func materialIn(position *board.Position) (material Material, swapped bool) {
	return materialOf(position.Variant(), armyOf(position, board.White), armyOf(position, board.Black))
}

// MaterialOf is the table that a position belongs to. It reports false if no table can hold the position.
func MaterialOf(position *board.Position) (Material, bool) {
	exploded := position.Variant() == board.Atomic && position.Role(board.King).Count() < 2
	if exploded || position.Occupied().Count() > MostPieces || position.Castling() != 0 {
		return Material{}, false
	}
	material, _ := materialIn(position)
	return material, material.armies[1] != 0
}

// ParseMaterial reads a name such as "KRvP", in any letter case and any order of sides and pieces.
func ParseMaterial(variant board.Variant, name string) (Material, error) {
	name = strings.TrimSpace(name)
	first, second, _ := strings.Cut(strings.ToUpper(name), "V")
	if first == "" || second == "" || strings.Trim(first+second, "KQRBNP") != "" {
		return Material{}, fmt.Errorf("%q is %w: write each side's pieces (K, Q, R, B, N, P) around a v, as in KRvP", name, ErrBadMaterial)
	}
	if pieces := len(first) + len(second); pieces > MostPieces {
		return Material{}, fmt.Errorf("%q is %w: it has %d pieces, and a table has at most %d", name, ErrBadMaterial, pieces, MostPieces)
	}
	var armies [2]army
	for side, letters := range [2]string{first, second} {
		for _, letter := range []byte(letters) {
			armies[side] += one(board.RoleOf(letter))
		}
	}
	if variant == board.Atomic && (armies[0].count(board.King) != 1 || armies[1].count(board.King) != 1) {
		return Material{}, fmt.Errorf("%q is %w: in atomic each side has one king, as in KRvKP", name, ErrBadMaterial)
	}
	material, _ := materialOf(variant, armies[0], armies[1])
	return material, nil
}

// String is the table's name, such as "KRvP".
func (m Material) String() string { return m.armies[0].String() + "v" + m.armies[1].String() }

// Variant is the rules that the table follows.
func (m Material) Variant() board.Variant { return m.variant }

// Pieces is the number of pieces of both sides.
func (m Material) Pieces() int { return (m.armies[0] + m.armies[1]).size() }

func (m Material) pawns() int { return (m.armies[0] + m.armies[1]).count(board.Pawn) }

// IsLarge reports a table beyond the standard set. It gets every thread to itself.
func (m Material) IsLarge() bool { return m.Pieces() > StandardPieces }

// successors lists the tables that the loss of one piece or one promotion leads to.
func (m Material) successors() (next []Material) {
	for side, own := range m.armies {
		add := func(changed army) {
			material, _ := materialOf(m.variant, changed, m.armies[1-side])
			next = append(next, material)
		}
		for _, role := range rolesByName {
			if role == board.King && m.variant == board.Atomic {
				continue
			}
			if own.count(role) > 0 && own.size() > 1 {
				add(own - one(role))
			}
			if own.count(board.Pawn) > 0 && role != board.Pawn {
				add(own - one(board.Pawn) + one(role))
			}
		}
	}
	return next
}

// WithDependencies lists the materials and every table that their games can reach, smallest first.
// Each table comes after all that it depends on.
func WithDependencies(materials ...Material) []Material {
	reached := map[Material]bool{}
	for queue := slices.Clone(materials); len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]] = true
			queue = append(queue, queue[0].successors()...)
		}
	}
	return slices.SortedFunc(maps.Keys(reached), smallestFirst)
}

func smallestFirst(a, b Material) int {
	return cmp.Or(a.Pieces()-b.Pieces(), a.pawns()-b.pawns(), slices.Compare(a.armies[:], b.armies[:]), cmp.Compare(a.variant, b.variant))
}

// UpTo lists a variant's materials of at most that many pieces, smallest first. StandardPieces gives its standard set.
func UpTo(variant board.Variant, pieces int) []Material {
	// Each side has a first piece. Pawns can become anything else.
	first, pawn := one(board.Pawn), one(board.Pawn)
	if variant == board.Atomic {
		first = one(board.King)
	}
	var fullest []Material
	for others, few := min(pieces, MostPieces)-2, 0; 2*few <= others; few++ {
		material, _ := materialOf(variant, first+army(others-few)*pawn, first+army(few)*pawn)
		fullest = append(fullest, material)
	}
	return WithDependencies(fullest...)
}
