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
	// StandardPieces is the most pieces in a table of the standard set.
	StandardPieces = 4
	// StandardTables is the number of tables in it.
	StandardTables = 714
	// MostPieces is the most pieces that a table can have. One of six would take over 40 GiB to build.
	MostPieces = 5
)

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

// A Material names a table: the pieces of both sides, whichever colour holds them. It is comparable.
type Material struct {
	// armies has the larger side first. Inside the table that side is White.
	armies [2]army
}

// materialOf also reports whether the colours must be swapped to look a position up.
func materialOf(white, black army) (material Material, swapped bool) {
	if white.size() < black.size() || white.size() == black.size() && white < black {
		return Material{[2]army{black, white}}, true
	}
	return Material{[2]army{white, black}}, false
}

// MaterialOf is the table that a position belongs to. It reports false if no table can hold the position.
func MaterialOf(position *board.Position) (Material, bool) {
	if position.Variant() != board.Antichess || position.Occupied().Count() > MostPieces {
		return Material{}, false
	}
	material, _ := materialOf(armyOf(position, board.White), armyOf(position, board.Black))
	return material, material.armies[1] != 0
}

// ParseMaterial reads a name such as "KRvP", in any letter case and any order of sides and pieces.
func ParseMaterial(name string) (Material, error) {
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
	material, _ := materialOf(armies[0], armies[1])
	return material, nil
}

// String is the table's name, such as "KRvP".
func (m Material) String() string { return m.armies[0].String() + "v" + m.armies[1].String() }

// Pieces is the number of pieces of both sides.
func (m Material) Pieces() int { return (m.armies[0] + m.armies[1]).size() }

func (m Material) pawns() int { return (m.armies[0] + m.armies[1]).count(board.Pawn) }

// successors lists the tables that one capture or one promotion leads to.
func (m Material) successors() (next []Material) {
	for side, own := range m.armies {
		add := func(changed army) {
			material, _ := materialOf(changed, m.armies[1-side])
			next = append(next, material)
		}
		for _, role := range rolesByName {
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
	return cmp.Or(a.Pieces()-b.Pieces(), a.pawns()-b.pawns(), slices.Compare(a.armies[:], b.armies[:]))
}

// UpTo lists every material of at most that many pieces, smallest first. The standard set is UpTo(StandardPieces).
func UpTo(pieces int) []Material {
	// Pawns can become anything.
	var allPawns []Material
	for pieces, few := min(pieces, MostPieces), 1; 2*few <= pieces; few++ {
		material, _ := materialOf(army(pieces-few)*one(board.Pawn), army(few)*one(board.Pawn))
		allPawns = append(allPawns, material)
	}
	return WithDependencies(allPawns...)
}
