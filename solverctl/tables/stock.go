package tables

import (
	"hash/crc32"
	"strings"

	"lastpiece/board"
	"lastpiece/enginepool/tablebase"
)

// A Stock is the usable tables of a folder at one moment. It never changes.
type Stock struct {
	// Stamp digests their names. A size that was counted with other tables is out of date.
	Stamp uint32

	materials map[tablebase.Material]bool
	// standard and large count each variant's tables of up to four pieces, and of five.
	standard, large [2]int
}

func newStock(materials []tablebase.Material) *Stock {
	s := &Stock{materials: make(map[tablebase.Material]bool, len(materials))}
	for _, material := range materials {
		name := strings.TrimSuffix(material.FileName(), tablebase.Extension)
		s.Stamp, s.materials[material] = crc32.Update(s.Stamp, crc32.IEEETable, []byte(name+" ")), true
		if material.Pieces() <= tablebase.StandardPieces {
			s.standard[material.Variant()]++
		} else {
			s.large[material.Variant()]++
		}
	}
	return s
}

// Has reports whether a table is at hand.
func (s *Stock) Has(material tablebase.Material) bool { return s.materials[material] }

// Any reports whether a variant has any table.
func (s *Stock) Any(variant board.Variant) bool { return s.standard[variant]+s.large[variant] > 0 }

// AnyLarge reports whether a variant has a table of five pieces.
func (s *Stock) AnyLarge(variant board.Variant) bool { return s.large[variant] > 0 }

// Complete reports whether a variant's whole standard set is at hand.
func (s *Stock) Complete(variant board.Variant) bool {
	return s.standard[variant] == tablebase.StandardTables(variant)
}
