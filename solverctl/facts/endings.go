package facts

import (
	"slices"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/tables"
)

// Endings is what a file's facts have to do with the tables of five pieces. Anyone has some of those and not others,
// so they are listed by material, where a bit of each win does for the standard set.
type Endings struct {
	tx    *db.Tx
	stock *tables.Stock
	// folder may have a table that is newer than the stock.
	folder *tables.Folder
	// unsaved has, for each db.EndingUse, the materials that the transaction has met.
	unsaved [2]map[tablebase.Material]bool
}

func (e *Endings) note(position *board.Position, use db.EndingUse) (isLarge bool) {
	material, fits := tablebase.MaterialOf(position)
	if !fits || !material.IsLarge() {
		return false
	}
	if use == db.TableEnding && !e.folder.Answers(material) {
		// It has a capture, and smaller tables have answered.
		return false
	}
	if e.unsaved[use] == nil {
		e.unsaved[use] = map[tablebase.Material]bool{}
	}
	e.unsaved[use][material] = true
	return true
}

func (e *Endings) save() {
	for use, materials := range e.unsaved {
		for material := range materials {
			e.tx.Facts().PutEnding(material.Variant(), db.EndingUse(use), material.String())
		}
	}
}

// MayShorten reports whether a table at hand may hold a position with a stored win that proof.OwnEndings does not mark.
func (e *Endings) MayShorten(variant board.Variant) bool {
	// Earlier releases marked no atomic win.
	anyTable := e.stock.AnyLarge(variant) || variant == board.Atomic && e.stock.Any(variant)
	if !anyTable {
		return false
	}
	for _, name := range e.tx.Facts().Endings(variant, db.StoredEnding) {
		if material, err := tablebase.ParseMaterial(variant, name); name == db.AnyMaterial || err == nil && e.stock.Has(material) {
			return true
		}
	}
	return false
}

// Used lists the tables on which some win of the file rests.
func (e *Endings) Used(variant board.Variant) (used []tablebase.Material) {
	for _, name := range e.tx.Facts().Endings(variant, db.TableEnding) {
		if material, err := tablebase.ParseMaterial(variant, name); err == nil {
			used = append(used, material)
		}
	}
	return used
}

// Lacking lists those of Used that are not at hand.
func (e *Endings) Lacking(variant board.Variant) []tablebase.Material {
	return slices.DeleteFunc(e.Used(variant), e.stock.Usable)
}
