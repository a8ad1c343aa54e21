package exporter

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/exchange/ucilines"
	"lastpiece/solverctl/openwork"
	"lastpiece/solverctl/solution"
)

// DefaultLeaveOut is Options.LeaveOut unless told otherwise.
const DefaultLeaveOut = 1024

// exportGuide writes the upper part of the solution, or of its closed replies, as lines of moves with their lengths.
// A guide is only advice, so nothing is replayed.
func (s Source) exportGuide(ctx context.Context, to destination, options Options) (exported Exported, err error) {
	options.LeaveOut = cmp.Or(options.LeaveOut, DefaultLeaveOut)
	err = s.openWork.Solutions.Within(ctx, s.Target, func(scope *solution.Scope) error {
		// Pins for size have no stored lengths, and a run that follows the guide would not keep them.
		scope.HasPins = false
		return to(1, func(out io.Writer) (err error) {
			g := guideWriter{
				Scope: scope, Options: options, out: bufio.NewWriter(out), played: scope.StoredWins(),
				allowed: map[board.Hash]board.Plies{}, sizes: make([]cachedSize, cachedSizes), count: board.Counter(options.Progress),
			}
			exported, err = g.write(s.Target.Line)
			return err
		})
	})
	return exported, err
}

// A guideWriter walks the upper part of a solution. Only that is ever in memory.
type guideWriter struct {
	*solution.Scope
	Options
	out    *bufio.Writer
	played solution.PlayedWin
	walk   *proof.Walk
	// allowed holds, for each position that is written, the fewest plies that any line to it leaves.
	allowed map[board.Hash]board.Plies
	// lengths are those of the line at hand that have yet to be written.
	lengths []board.Plies
	sizes   []cachedSize
	lines   int
	count   func()
}

func (g *guideWriter) write(target board.Line) (exported Exported, err error) {
	tops, parts := g.topsOf(target)
	if len(tops) == 0 {
		if _, won := g.ProvenWin(new(target.End())); won {
			return exported, fmt.Errorf("%s has no move left to make, so there is nothing for a guide to say", g.Winner.Title())
		}
		return exported, fmt.Errorf("the win for %s is %w", g.Winner.Title(), solution.ErrNotProven)
	}
	notes, basis := []string{g.Comment}, proof.Basis(0)
	for _, line := range tops {
		position := line.End()
		win, _ := g.ProvenWin(&position)
		_, plies := g.played(&position)
		basis, exported.Plies = basis|win.Basis, max(exported.Plies, plies+board.Plies(len(line.Moves)-len(target.Moves)))
		notes = append(notes, fmt.Sprintf("%s: #%d, with %d plies left", cmp.Or(line.String(), "The first position"), position.EndsOnMove(plies), plies))
	}
	if exported.Parts = parts; len(parts.Open) > 0 {
		exported.Warning = parts.LeftOut()
	}
	header := ucilines.Header{Start: target.Start, Winner: g.Winner, Notes: append(notes, exported.Warning, g.help(target))}
	if basis&proof.OnLargeTables != 0 {
		header.Tables = topTables(g.Endings.Used(target.Start.Variant()))
	}
	if err := ucilines.WriteHeader(g.out, header); err != nil {
		return exported, err
	}
	for _, line := range tops {
		position := line.End()
		g.walk = proof.NewWalk(line)
		if err := g.writeFrom(&position, 0); err != nil {
			return exported, err
		}
	}
	exported.Lines, exported.Positions = g.lines, board.Positions(len(g.allowed))
	return exported, g.out.Flush()
}

// topTables leaves out the tables that are built along with another of them.
func topTables(used []tablebase.Material) (names []string) {
	implied := map[tablebase.Material]bool{}
	for _, material := range used {
		for _, below := range tablebase.WithDependencies(material) {
			implied[below] = implied[below] || below != material
		}
	}
	for _, material := range used {
		if !implied[material] {
			names = append(names, material.String())
		}
	}
	return names
}

// topsOf leads to the winner's first proven positions, each of which keeps its own length.
func (g *guideWriter) topsOf(target board.Line) (tops []board.Line, parts openwork.Parts) {
	position := target.End()
	_, won := g.ProvenWin(&position)
	switch {
	case !won:
		parts = openwork.PartsOf(g.Scope, target)
	case position.Turn() == g.Winner:
		tops = append(tops, target)
	default:
		parts = openwork.Parts{Fork: target, Closed: position.Moves()}
	}
	for _, reply := range parts.Closed {
		tops = append(tops, parts.Fork.Then(reply))
	}
	return slices.DeleteFunc(tops, func(line board.Line) bool { return new(line.End()).Outcome() != board.Ongoing }), parts
}

// help says what, beside the search, has chosen moves.
func (g *guideWriter) help(target board.Line) string {
	guides := g.Tx.Solutions().Guides(g.Solution.ID)
	for i, path := range guides {
		guides[i] = filepath.Base(path)
	}
	end, chosen := target.End(), map[board.Key]bool{}
	for _, decision := range g.Tx.Decisions().Steering(g.Winner, g.Solution.ID) {
		keys := board.KeysOf(board.PositionsOn(decision.Line))
		if (decision.Action == record.Approve || decision.Action == record.Override) && slices.Contains(keys, end.Key()) {
			chosen[keys[len(keys)-1]] = true
		}
	}
	return fmt.Sprintf("Guides that the solution has followed: %s. Moves that a person chose: %d.", cmp.Or(strings.Join(guides, ", "), "none on record"), len(chosen))
}

// roomy is the plies to spare with which the prover hardly feels a limit.
const roomy = 16

// isEasy reports whether the prover will soon find a win again. The less there is to spare, the more that costs, and
// a long manoeuvre is then hard to match even if its proof is tiny.
func (g *guideWriter) isEasy(position *board.Position, plies, spare board.Plies) bool {
	size, givingAway := g.size(position), 2*board.Plies(position.Side(g.Winner).Count())
	if spare < roomy && position.Variant() == board.Antichess && plies >= givingAway+roomy {
		// Only a table's win has no size.
		return size == 0
	}
	return size < g.LeaveOut>>((roomy-spare)/4)
}

// writeFrom writes the lines below a position whose win may take so many plies, or with zero its own length.
func (g *guideWriter) writeFrom(position *board.Position, allowed board.Plies) error {
	move, plies := g.played(position)
	if move == board.NoMove {
		return nil
	}
	spare := min(max(allowed-plies, 0), roomy)
	earlier, written := g.allowed[position.Hash()]
	if written && earlier <= plies+spare || !written && allowed > 0 && g.isEasy(position, plies, spare) {
		return nil
	}
	g.allowed[position.Hash()] = plies + spare
	// A position that is only passed again has its length repeated, since those of a line must have no gap.
	if !written || len(g.lengths) > 0 {
		g.lengths = append(g.lengths, plies)
	}
	if written && len(g.lengths) > 0 {
		defer func() { g.lengths = g.lengths[:max(len(g.lengths)-1, 0)] }()
	}
	for child := range g.walk.Children(position, move) {
		if err := g.writeFrom(child, max(allowed, plies)-2); err != nil {
			return err
		}
	}
	if !written && len(g.lengths) > 0 {
		g.lines++
		err := ucilines.WriteGame(g.out, g.walk.Line.Then(move), g.lengths)
		if g.lengths = g.lengths[:0]; err != nil {
			return err
		}
	}
	return cmp.Or(g.Ctx.Err(), g.Tx.Err())
}

// cachedSizes take 64 MB. A size that is forgotten is counted again.
const cachedSizes = 1 << 22

type cachedSize struct {
	hash board.Hash
	size board.Positions
}

// size counts the stored positions of a win, once for each line to them, and stops at LeaveOut.
func (g *guideWriter) size(position *board.Position) board.Positions {
	hash := position.Hash()
	cached := &g.sizes[hash%cachedSizes]
	if cached.hash == hash {
		return cached.size
	}
	g.Forget()
	win, won := g.WinAt(position, g.Winner, proof.Proven)
	if !won || win.Move == board.NoMove || g.Ctx.Err() != nil {
		return 0
	}
	g.count()
	size := board.Positions(1)
	switch {
	case win.Plies <= 2:
	case win.Plies <= 4:
		// Each defence loses to one move. Half of all positions are those, and need not be looked up.
		size += board.Positions(new(position.After(win.Move)).CountMoves())
	default:
		defended := board.Successors(new(position.After(win.Move)))
		for i := 0; i < len(defended) && size < g.LeaveOut; i++ {
			size += g.size(&defended[i])
		}
	}
	*cached = cachedSize{hash, size}
	return size
}
