package desktop

import (
	"context"
	"maps"
	"slices"

	"fyne.io/fyne/v2/container"

	"lastpiece/app/desktop/sheet"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// A treePanel shows the solution with a row for each defence and the winner's answer to it.
// It unfolds along the board's line, and reads only the branches that are unfolded.
type treePanel struct {
	w     *window
	tab   *container.TabItem
	sheet *sheet.Sheet
	feed  feed

	root string
	// folds holds the branches that the user has folded (false) or unfolded (true), by their moves.
	folds    map[string]bool
	views    map[string]solverctl.View
	branches []branch
	// changes counts the file's changes, so that views read before one are not kept.
	changes  int
	revealed string
}

// maxTreeIndent is the depth at which the tree starts to slide left, to keep the current row readable.
const maxTreeIndent = 7

func newTreePanel(w *window) *treePanel {
	p := &treePanel{w: w}
	p.clear()
	p.sheet = sheet.New("The solution's moves appear here. Press Solve to find them.",
		sheet.Column{}, sheet.Column{Width: 112}, sheet.Column{Width: 64, Right: true}, sheet.Column{Width: 76, Right: true})
	p.sheet.OnTap = func(row int) { w.visit(w.cursor.to(p.branches[row].line)) }
	p.sheet.OnFold = func(row int) {
		p.folds[p.branches[row].line.UCI()] = p.branches[row].fold == sheet.Folded
		p.grow()
	}
	p.tab = container.NewTabItem("Tree", p.sheet)
	return p
}

func (p *treePanel) clear() { p.root, p.folds, p.views = "", map[string]bool{}, nil }

func (p *treePanel) reload() {
	p.views = nil
	p.changes++
	p.grow()
}

// follow opens again whatever hides the board's position.
func (p *treePanel) follow() {
	played := p.w.cursor.played()
	for plies := range len(played.Moves) {
		if len(p.folds) == 0 {
			break
		}
		if key := prefix(played, plies).UCI(); !p.folds[key] {
			delete(p.folds, key)
		}
	}
	p.grow()
}

func (p *treePanel) grow() {
	w := p.w
	if !w.tabs.showing(p.tab) {
		return
	}
	root := w.cursor.root()
	if subject := subjectOf(root); subject != p.root {
		p.clear()
		p.root = subject
	}
	growth := &treeGrowth{root: root, played: w.cursor.played(), folds: maps.Clone(p.folds), views: map[string]solverctl.View{}, earlier: p.views}
	changes := p.changes
	load(w, &p.feed, p.root+"|"+growth.played.UCI(), growth.run, func(branches []branch) {
		if changes == p.changes {
			p.views = growth.views
		}
		p.branches = branches
		p.show(growth.played)
	})
}

func (p *treePanel) show(played board.Line) {
	current := slices.IndexFunc(p.branches, func(b branch) bool {
		return len(played.Moves) > b.from && startsWith(b.line, played)
	})
	var slide int
	if current >= 0 {
		slide = max(0, p.branches[current].depth-maxTreeIndent)
	}
	rows := make([]sheet.Row, len(p.branches))
	for i, b := range p.branches {
		name := plain(suffix(b.line, b.from).String())
		if b.aside {
			name = muted(name.Text + " (off the solution)")
		}
		for plies := b.from + 1; plies <= len(b.line.Moves) && name.Mark == nil; plies++ {
			name.Mark = p.w.tabs.decisions.noteMark(prefix(b.line, plies).End())
		}
		rows[i] = sheet.Row{Depth: max(0, b.depth-slide), Fold: b.fold, Selected: i == current, Cells: []sheet.Cell{
			name, stateCell(b.result), plain(b.length), muted(positionsText(b.result)),
		}}
	}
	p.sheet.SetRows(rows)
	if key := p.root + played.UCI(); key != p.revealed {
		p.revealed = key
		p.sheet.Reveal(max(0, min(current+2, len(rows)-1)))
		p.sheet.Reveal(max(0, current))
	}
}

// A branch is a row of the tree: a defence, the winner's answer, or both.
type branch struct {
	line board.Line
	// from is how many of the line's moves belong to the rows above.
	from   int
	depth  int
	fold   sheet.Fold
	result solverctl.Result
	length string
	// aside marks an answer that the user played, and the solution does not.
	aside bool
	// only marks a forced defence. A run of them unfolds by itself, without indenting.
	only bool
}

// A treeGrowth lists the branches in the background.
type treeGrowth struct {
	root           solverctl.Target
	played         board.Line
	folds          map[string]bool
	views, earlier map[string]solverctl.View

	bench    *solverctl.Workbench
	branches []branch
}

func (g *treeGrowth) run(ctx context.Context, bench *solverctl.Workbench) ([]branch, error) {
	g.bench = bench
	line := g.root.Line
	if position := line.End(); position.Turn() != g.root.Winner {
		err := g.addDefences(ctx, branch{line: line, only: true})
		return g.branches, err
	}
	view, err := g.look(ctx, line)
	if err == nil {
		err = g.addAnswers(ctx, branch{line: line, from: len(line.Moves), result: view.Result, only: true})
	}
	return g.branches, err
}

func (g *treeGrowth) look(ctx context.Context, line board.Line) (view solverctl.View, err error) {
	key := line.UCI()
	view, known := g.earlier[key]
	if !known {
		view, err = g.bench.Look(ctx, solverctl.Target{Line: line, Winner: g.root.Winner, Solution: g.root.Solution})
	}
	g.views[key] = view
	return view, err
}

func (g *treeGrowth) addDefences(ctx context.Context, parent branch) error {
	view, err := g.look(ctx, parent.line)
	if err != nil {
		return err
	}
	stem := branch{from: len(parent.line.Moves), depth: parent.depth, only: len(view.Rows) == 1}
	if isRow := len(g.branches) > 0; isRow && (!parent.only || !stem.only) {
		stem.depth++
	}
	for _, row := range view.Rows {
		stem.line, stem.result = parent.line.Then(row.Move), row.After
		if err := g.addAnswers(ctx, stem); err != nil {
			return err
		}
	}
	return nil
}

// addAnswers completes a branch that ends with the winner to move: with the solution's move, and with the user's.
func (g *treeGrowth) addAnswers(ctx context.Context, stem branch) error {
	stored := stem
	stored.length = lengthText(stem.result, fromHere)
	if stem.result.Move != board.NoMove {
		stored.line = stem.line.Then(stem.result.Move)
	}
	if len(stored.line.Moves) > stored.from {
		if err := g.add(ctx, stored); err != nil {
			return err
		}
	}
	plies := len(stem.line.Moves)
	if !startsWith(g.played, stem.line) || len(g.played.Moves) == plies || g.played.Moves[plies] == stem.result.Move {
		return nil
	}
	stem.line, stem.aside, stem.only = prefix(g.played, plies+1), true, false
	view, err := g.look(ctx, stem.line)
	if err != nil {
		return err
	}
	stem.result, stem.length = view.Result, lengthText(view.Result, withMove)
	return g.add(ctx, stem)
}

func (g *treeGrowth) add(ctx context.Context, b branch) error {
	end := b.line.End()
	unfolded, decided := g.folds[b.line.UCI()]
	switch {
	case end.Turn() == g.root.Winner || end.Outcome() != board.Ongoing:
		b.fold = sheet.Leaf
	case unfolded || !decided && (startsWith(g.played, b.line) || b.only):
		b.fold = sheet.Unfolded
	default:
		b.fold = sheet.Folded
	}
	g.branches = append(g.branches, b)
	if b.fold != sheet.Unfolded {
		return nil
	}
	return g.addDefences(ctx, b)
}
