package tables

import (
	"hash/crc32"
	"strings"

	"lastpiece/board"
	"lastpiece/enginepool/tablebase"
)

// A Stock is the tables of a folder at one moment. It never changes.
type Stock struct {
	// Stamp digests the names of the usable ones. A size that was counted with other tables is out of date.
	Stamp uint32

	// usable has an entry for each file. It is false for a damaged one, which may still answer in part.
	usable map[tablebase.Material]bool
	// mostPieces is those of each variant's largest file, and standard counts its usable tables of up to four.
	mostPieces, standard [2]int
}

func newStock(set *tablebase.Set) *Stock {
	s, materials := &Stock{usable: map[tablebase.Material]bool{}}, set.Materials()
	for _, damage := range set.Damaged() {
		s.usable[damage.Material] = false
	}
	for _, material := range materials {
		s.mostPieces[material.Variant()] = max(s.mostPieces[material.Variant()], material.Pieces())
		if s.Has(material) {
			continue
		}
		name := strings.TrimSuffix(material.FileName(), tablebase.Extension)
		s.Stamp, s.usable[material] = crc32.Update(s.Stamp, crc32.IEEETable, []byte(name+" ")), true
		if !material.IsLarge() {
			s.standard[material.Variant()]++
		}
	}
	return s
}

// Has reports whether a table has a file, sound or not.
func (s *Stock) Has(material tablebase.Material) bool {
	_, has := s.usable[material]
	return has
}

// Usable reports whether a table has a file that has not been found damaged.
func (s *Stock) Usable(material tablebase.Material) bool { return s.usable[material] }

// Any reports whether a variant has any table.
func (s *Stock) Any(variant board.Variant) bool { return s.mostPieces[variant] > 0 }

// AnyLarge reports whether a variant has a table of five pieces.
func (s *Stock) AnyLarge(variant board.Variant) bool {
	return s.mostPieces[variant] > tablebase.StandardPieces
}

// Complete reports whether a variant's whole standard set is at hand.
func (s *Stock) Complete(variant board.Variant) bool {
	return s.standard[variant] == tablebase.StandardTables(variant)
}
