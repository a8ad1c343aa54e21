package guide

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync/atomic"

	"lastpiece/board"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/solution"
)

// None in place of a path asks for no guide but those given beside it.
const None = "none"

// A Set is several guides as one: the first that has a move gives it. Close and NewlyUsed also work on nil.
type Set struct{ members []*member }

type member struct {
	Guide
	path string
	// given is false for a guide that the solution remembers.
	given bool
	// used says that it has chosen a move, and reported that NewlyUsed has said so.
	used, reported atomic.Bool
}

// OpenSet reads files as advice for a target, and gives nil for none. A remembered one that cannot be read is left out.
func OpenSet(ctx context.Context, given, remembered []string, target solution.Target, warn func(string)) (*Set, error) {
	set := new(Set)
	for i, name := range slices.Concat(given, remembered) {
		path, err := filepath.Abs(name)
		if name == "" || name == None || slices.ContainsFunc(set.members, func(m *member) bool { return m.path == path }) {
			continue
		}
		var opened Guide
		if err == nil {
			opened, err = read(ctx, name, target, warn)
		}
		switch {
		case err == nil:
			set.members = append(set.members, &member{Guide: opened, path: path, given: i < len(given)})
		case i < len(given) || ctx.Err() != nil:
			set.Close()
			return nil, fmt.Errorf("the guide %s: %w", name, err)
		default:
			warn(fmt.Sprintf("going on without the solution's guide %s: %v", name, err))
		}
	}
	if len(set.members) == 0 {
		return nil, nil
	}
	return set, nil
}

// Move implements Guide.
func (s *Set) Move(line board.Line) board.Move {
	for _, m := range s.members {
		if move := m.Move(line); move != board.NoMove {
			if !m.used.Load() && new(line.End()).CountMoves() > 1 {
				m.used.Store(true)
			}
			return move
		}
	}
	return board.NoMove
}

// Length is what an exported guide states of the win by Move.
func (s *Set) Length(line board.Line) Length {
	position := line.End()
	for _, m := range s.members {
		if lines, areLines := m.Guide.(*lines); areLines {
			if found := lines.entries[position.Hash()]; found.plies > 0 && found.move == s.Move(line) {
				return Length{found.plies, int(found.below)}
			}
		}
	}
	return Length{}
}

// exportedPerLine lines of an exported guide stand for as much search as one of Watkins', on the six largest replies
// to 1.e3: they also spell out what is only hard to match in length.
const exportedPerLine = 4

// Lines counts those through the end of a line, in the guide of lines that has the most, as a measure of work.
func (s *Set) Lines(line board.Line) (most int) {
	hash := new(line.End()).Hash()
	for _, m := range s.members {
		if lines, areLines := m.Guide.(*lines); areLines {
			count := int(lines.entries[hash].below)
			if !lines.plain {
				count /= exportedPerLine
			}
			most = max(most, count)
		}
	}
	return most
}

// Tables lists the endgame tables in which the exported guides to the target say that their wins may end.
func (s *Set) Tables(variant board.Variant) (tables []tablebase.Material) {
	for _, m := range s.members {
		lines, areLines := m.Guide.(*lines)
		if !areLines {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(lines.tables)) {
			material, err := tablebase.ParseMaterial(variant, name)
			if err == nil && material.IsLarge() && !slices.Contains(tables, material) {
				tables = append(tables, material)
			}
		}
	}
	return tables
}

// GivenAreExported reports whether guides were given, and all are exported ones. Those hold whole replies, so a reply
// for which they state no length has no guide.
func (s *Set) GivenAreExported() bool {
	return s.members[0].given && !slices.ContainsFunc(s.members, func(m *member) bool {
		lines, areLines := m.Guide.(*lines)
		return m.given && (!areLines || lines.plain)
	})
}

// Defences implements Guide.
func (s *Set) Defences(ctx context.Context, line board.Line) []Defence {
	for _, m := range s.members {
		if defences := m.Defences(ctx, line); len(defences) > 0 {
			return defences
		}
	}
	return nil
}

// NewlyUsed lists the paths of the guides that have chosen their first move since the last call.
func (s *Set) NewlyUsed() (paths []string) {
	if s == nil {
		return nil
	}
	for _, m := range s.members {
		if m.used.Load() && !m.reported.Swap(true) {
			paths = append(paths, m.path)
		}
	}
	return paths
}

// Close lets go of the files. They have only been read, so nothing can be lost.
func (s *Set) Close() {
	if s == nil {
		return
	}
	for _, m := range s.members {
		if file, holdsOne := m.Guide.(interface{ Close() error }); holdsOne {
			_ = file.Close()
		}
	}
}
