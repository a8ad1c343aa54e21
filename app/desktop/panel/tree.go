package panel

import (
	"context"
	"maps"
	"slices"

	"fyne.io/fyne/v2/container"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/solution"
)

// A Tree shows the solution with a row for each defence and the winner's answer to it.
// It unfolds along the board's line, and reads only the branches that are unfolded.
type Tree struct {
	nav       *model.Navigator
	file      *model.File
	decisions *model.Decisions
	guides    *model.Shipped

	Tab
	Sheet *sheet.Sheet
	Feed  model.Loader

	root string
	// folds holds the branches that the user has folded (false) or unfolded (true), by their moves.
	folds    map[string]bool
	views    map[string]solution.View
	Branches []branch
	// changes counts the file's changes, so that views read before one are not kept.
	changes  int
	revealed string
}

// maxTreeIndent is the depth at which the tree starts to slide left, to keep the current row readable.
const maxTreeIndent = 7

func NewTree(nav *model.Navigator, file *model.File, decisions *model.Decisions, guides *model.Shipped) *Tree {
	p := &Tree{nav: nav, file: file, decisions: decisions, guides: guides}
	p.clear()
	p.Sheet = sheet.New("The solution's moves appear here. Press Solve to find them.",
		sheet.Column{}, sheet.Column{Width: 112}, sheet.Column{Width: 64, Right: true}, sheet.Column{Width: 76, Right: true})
	p.Sheet.OnTap = func(row int) { nav.Visit(nav.Cursor.To(p.Branches[row].Line)) }
	p.Sheet.OnFold = func(row int) {
		p.folds[p.Branches[row].Line.UCI()] = p.Branches[row].fold == sheet.Folded
		p.read()
	}
	p.Item = container.NewTabItem("Tree", p.Sheet)
	model.ListenTo(p.reload, &file.Changed, &p.shown)
	model.ListenTo(p.follow, &nav.Moved, &p.shown)
	decisions.NotesChanged.Listen(p.read)
	file.Switched.Listen(p.clear)
	return p
}

func (p *Tree) clear() { p.root, p.folds, p.views = "", map[string]bool{}, nil }

func (p *Tree) reload() {
	p.views = nil
	p.changes++
	p.read()
}

// follow opens again whatever hides the board's position.
func (p *Tree) follow() {
	played := p.nav.Cursor.Played()
	for plies := range len(played.Moves) {
		if len(p.folds) == 0 {
			break
		}
		if key := board.Prefix(played, plies).UCI(); !p.folds[key] {
			delete(p.folds, key)
		}
	}
	p.read()
}

func (p *Tree) read() {
	if !p.Showing {
		return
	}
	root := p.nav.Cursor.Root()
	if subject := model.TargetID(root); subject != p.root {
		p.clear()
		p.root = subject
	}
	growth := &treeReader{looker: p.guides.Looker(), root: root, played: p.nav.Cursor.Played(), folds: maps.Clone(p.folds), views: map[string]solution.View{}, earlier: p.views}
	changes := p.changes
	model.Load(p.file, &p.Feed, p.root+"|"+growth.played.UCI(), growth.run, func(branches []branch) {
		if changes == p.changes {
			p.views = growth.views
		}
		p.Branches = branches
		p.show(growth.played)
	})
}

func (p *Tree) show(played board.Line) {
	current := slices.IndexFunc(p.Branches, func(b branch) bool {
		return len(played.Moves) > b.from && board.StartsWith(b.Line, played)
	})
	var slide int
	if current >= 0 {
		slide = max(0, p.Branches[current].depth-maxTreeIndent)
	}
	rows := make([]sheet.Row, len(p.Branches))
	for i, b := range p.Branches {
		name := widgets.Plain(board.Suffix(b.Line, b.from).String())
		if b.aside {
			name = widgets.Muted(name.Text + " (off the solution)")
		}
		for plies := b.from + 1; plies <= len(b.Line.Moves) && name.Mark == nil; plies++ {
			if p.decisions.HasNote(board.Prefix(b.Line, plies).End()) {
				name.Mark = style.Note
			}
		}
		rows[i] = sheet.Row{Depth: max(0, b.depth-slide), Fold: b.fold, Selected: i == current, Cells: []sheet.Cell{
			name, widgets.StateCell(b.result), widgets.Plain(b.length), widgets.Muted(display.Positions(b.result)),
		}}
	}
	p.Sheet.SetRows(rows)
	if key := p.root + played.UCI(); key != p.revealed {
		p.revealed = key
		p.Sheet.Reveal(max(0, min(current+2, len(rows)-1)))
		p.Sheet.Reveal(max(0, current))
	}
}

// A branch is a row of the tree: a defence, the winner's answer, or both.
type branch struct {
	Line board.Line
	// from is how many of the line's moves belong to the rows above.
	from   int
	depth  int
	fold   sheet.Fold
	result solution.Result
	length string
	// aside marks an answer that the user played, and the solution does not.
	aside bool
	// only marks a forced defence. A run of them unfolds by itself, without indenting.
	only bool
}

// A treeReader lists the branches in the background.
type treeReader struct {
	looker         model.Looker
	root           solution.Target
	played         board.Line
	folds          map[string]bool
	views, earlier map[string]solution.View

	bench    *solverctl.Workbench
	branches []branch
}

func (g *treeReader) run(ctx context.Context, bench *solverctl.Workbench) ([]branch, error) {
	g.bench = bench
	line := g.root.Line
	if position := line.End(); position.Turn() != g.root.Winner {
		err := g.addDefences(ctx, branch{Line: line, only: true})
		return g.branches, err
	}
	view, err := g.look(ctx, line)
	if err == nil {
		err = g.addAnswers(ctx, branch{Line: line, from: len(line.Moves), result: view.Result, only: true})
	}
	return g.branches, err
}

func (g *treeReader) look(ctx context.Context, line board.Line) (view solution.View, err error) {
	key := line.UCI()
	view, known := g.earlier[key]
	if !known {
		view, err = g.looker(ctx, g.bench, solution.Target{Line: line, Winner: g.root.Winner, Solution: g.root.Solution})
	}
	g.views[key] = view
	return view, err
}

func (g *treeReader) addDefences(ctx context.Context, parent branch) error {
	view, err := g.look(ctx, parent.Line)
	if err != nil {
		return err
	}
	stem := branch{from: len(parent.Line.Moves), depth: parent.depth, only: len(view.Rows) == 1}
	if isRow := len(g.branches) > 0; isRow && (!parent.only || !stem.only) {
		stem.depth++
	}
	for _, row := range view.Rows {
		stem.Line, stem.result = parent.Line.Then(row.Move), row.After
		if err := g.addAnswers(ctx, stem); err != nil {
			return err
		}
	}
	return nil
}

// addAnswers completes a branch that ends with the winner to move: with the solution's move, and with the user's.
func (g *treeReader) addAnswers(ctx context.Context, stem branch) error {
	stored := stem
	stored.length = stem.result.Headline(stem.Line.End())
	if stem.result.Move != board.NoMove {
		stored.Line = stem.Line.Then(stem.result.Move)
	}
	if len(stored.Line.Moves) > stored.from {
		if err := g.add(ctx, stored); err != nil {
			return err
		}
	}
	plies := len(stem.Line.Moves)
	if !board.StartsWith(g.played, stem.Line) || len(g.played.Moves) == plies || g.played.Moves[plies] == stem.result.Move {
		return nil
	}
	stem.Line, stem.aside, stem.only = board.Prefix(g.played, plies+1), true, false
	view, err := g.look(ctx, stem.Line)
	if err != nil {
		return err
	}
	stem.result, stem.length = view.Result, view.Headline(stem.Line.End())
	return g.add(ctx, stem)
}

func (g *treeReader) add(ctx context.Context, b branch) error {
	end := b.Line.End()
	unfolded, decided := g.folds[b.Line.UCI()]
	switch {
	case end.Turn() == g.root.Winner || end.Outcome() != board.Ongoing:
		b.fold = sheet.Leaf
	case unfolded || !decided && (board.StartsWith(g.played, b.Line) || b.only):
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
