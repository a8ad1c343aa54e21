package db

import "lastpiece/board"

// An EndingUse is what the facts of a file have to do with a material. Its values are stored in users' files.
type EndingUse uint8

const (
	// StoredEnding marks a material in which a position has a stored win.
	StoredEnding EndingUse = iota
	// TableEnding marks a material on whose table a stored win rests.
	TableEnding
)

// AnyMaterial is listed for the wins of a release that kept no list.
const AnyMaterial = ""

// PutEnding lists a material. Nothing takes one off the list.
func (t FactTables) PutEnding(variant board.Variant, use EndingUse, material string) {
	t.exec("INSERT OR IGNORE INTO endings VALUES (?, ?, ?)", variant, use, material)
}

// Endings names the materials with a use, in order.
func (t FactTables) Endings(variant board.Variant, use EndingUse) (materials []string) {
	var material string
	t.rows("SELECT material FROM endings WHERE variant = ? AND use = ? ORDER BY material", params{variant, use},
		func() { materials = append(materials, material) }, &material)
	return materials
}
