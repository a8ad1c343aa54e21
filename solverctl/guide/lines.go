package guide

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lastpiece/board"
	"lastpiece/solverctl/exchange/ucilines"
	"lastpiece/solverctl/solution"
)

// A Length is what an exported guide states of the win by its move. The zero Length is none.
type Length struct {
	Plies board.Plies
	// Lines counts the guide's lines through the position.
	Lines int
}

// lines advise, in each of the winner's positions, the move with the shortest stated win, or else that of the first
// line through it. Their sizes count lines.
type lines struct {
	byPosition
	// entries take a third of the room by a hash, and a collision can only give bad advice.
	entries map[board.Hash]lineEntry
	// plain says that some lines were not an exported guide's.
	plain bool
	// tables are those named by the guides with a line through the target.
	tables map[string]bool
}

type lineEntry struct {
	move  board.Move
	plies board.Plies
	below uint32
}

func newLines() *lines {
	g := &lines{entries: map[board.Hash]lineEntry{}, tables: map[string]bool{}}
	g.byPosition = func(position *board.Position) (board.Move, Size) {
		found := g.entries[position.Hash()]
		return found.move, Size(found.below)
	}
	return g
}

// add takes in the lines of one file.
func (g *lines) add(ctx context.Context, in io.Reader, target solution.Target) error {
	var hashes []board.Hash
	aim := new(target.Line.End()).Hash()
	return ucilines.Scan(in, target.Line.Start.Variant(), func(game *ucilines.Game) error {
		if game.Exported && game.Winner != target.Winner {
			return checkAim(target, target.Line.Start.Variant(), game.Winner)
		}
		g.plain = g.plain || !game.Exported
		hashes = hashes[:game.Shared]
		for i := game.Shared; i < len(game.Moves); i++ {
			hashes = append(hashes, game.Positions[i].Hash())
		}
		if slices.Contains(hashes[game.Shared:], aim) {
			for _, name := range game.Tables {
				g.tables[name] = true
			}
		}
		for i, move := range game.Moves {
			if game.Positions[i].Turn() != target.Winner {
				continue
			}
			var plies board.Plies
			if later := (len(game.Moves) - 1 - i) / 2; later < len(game.Lengths) {
				plies = game.Lengths[len(game.Lengths)-1-later]
			}
			found := g.entries[hashes[i]]
			if found.move == board.NoMove || plies > 0 && (found.plies == 0 || plies < found.plies) {
				found.move, found.plies = move, plies
			}
			found.below++
			g.entries[hashes[i]] = found
		}
		return checkSize(ctx, len(g.entries))
	})
}

// folderGuide joins the files of lines in a folder. It passes over those for another variant or winner, and gives nil
// for a folder that has none at all.
func folderGuide(ctx context.Context, folder string, target solution.Target) (Guide, error) {
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	joined := newLines()
	var passedOver error
	for _, file := range files {
		name := strings.TrimSuffix(strings.ToLower(file.Name()), ".gz")
		if file.IsDir() || strings.HasPrefix(name, ".") || filepath.Ext(name) != ".txt" {
			continue
		}
		err := withText(filepath.Join(folder, file.Name()), func(in io.Reader, head []byte) error {
			if !ucilines.Begins(head) {
				return nil
			}
			return joined.add(ctx, in, target)
		})
		if errors.Is(err, ucilines.ErrOtherVariant) || errors.Is(err, errOtherWinner) {
			passedOver = fmt.Errorf("%s: %w", file.Name(), err)
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name(), err)
		}
	}
	if len(joined.entries) == 0 {
		return nil, passedOver
	}
	return joined, nil
}
