package tables

import (
	"context"
	"errors"
	"fmt"

	"lastpiece/board"
	"lastpiece/enginepool/tablebase"
)

// ErrMissing is returned by Verify and Export for a proof that rests on tables that are not at hand.
var ErrMissing = errors.New("the proof rests on endgame tables that are missing")

// Command is the one that builds a variant's large tables among these, or else its standard set.
func Command(variant board.Variant, materials ...tablebase.Material) string {
	command := "lastpiece tablebase generate"
	if variant != board.Antichess {
		command += " --variant " + variant.String()
	}
	for _, material := range materials {
		if material.IsLarge() {
			command += " " + material.String()
		}
	}
	return command
}

const remedy = "nothing is lost, and `%s` builds them"

// Missing is ErrMissing with its remedy, a Command, where no one file can be blamed.
func Missing(command string) error { return fmt.Errorf("%w; "+remedy, ErrMissing, command) }

func blame(lack *tablebase.TableError) error {
	return fmt.Errorf("%w (%w); "+remedy, ErrMissing, lack, Command(lack.Material.Variant(), lack.Material))
}

// LackFor says which table keeps a position from being valued or played out, or returns nil if none does.
// If ctx ends first, the error is ctx's.
func (f *Folder) LackFor(ctx context.Context, position board.Position) error {
	material, fits := tablebase.MaterialOf(&position)
	if !fits {
		return nil
	}
	if f.set == nil {
		return Missing(Command(material.Variant(), material))
	}
	// Nobody asks about such a position without its own table, even if it has a capture.
	if pieces := material.Pieces(); pieces > min(f.set.MaxPieces(), tablebase.StandardPieces) {
		if lack := f.set.Lack(material); lack != nil {
			return blame(lack)
		}
	}
	for _, needed := range append([]board.Position{position}, board.Successors(&position)...) {
		_, err := f.set.Lookup(ctx, &needed)
		if lack, ok := errors.AsType[*tablebase.TableError](err); ok {
			return blame(lack)
		} else if err != nil {
			return err
		}
	}
	return nil
}
