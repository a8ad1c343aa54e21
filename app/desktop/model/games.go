package model

import (
	"context"
	"fmt"
	"slices"

	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/solverctl"
	"lastpiece/solverctl/analysis"
	"lastpiece/solverctl/solution"
)

// listedBetterLine is in plies, and fills about a row of the move list. An export has the whole line.
const listedBetterLine = 7

// Games holds the move list and the games that were last pasted or opened, and reviews the list's main line.
type Games struct {
	m    *Model
	All  []Game
	List *MoveList
	// Index is that of the game last chosen. It is on the board while its list is.
	Index int
	// watched has a line reviewed that is no game's.
	watched bool

	review analysis.Review
	feed   Loader
	background
	// Changed fires when the list or its review has.
	Changed Signal
}

// A Game is one that could be read, with what has been tried in it.
type Game struct {
	analysis.Game
	List *MoveList
}

// OnBoard is false while the move list is not a game's.
func (g *Games) OnBoard() (Game, bool) {
	if len(g.All) == 0 || g.All[g.Index].List != g.List {
		return Game{}, false
	}
	return g.All[g.Index], true
}

// Open reads a PGN file.
func (g *Games) Open(path string) {
	untagged := g.m.Nav.Cursor.Line.Start.Variant()
	Change(g.m.File, "Cannot open the games", func(context.Context, *solverctl.Workbench) ([]analysis.Game, error) {
		return analysis.LoadGames(path, untagged)
	}, g.Take)
}

// Take shows the first of some games, of which at least one must be readable.
func (g *Games) Take(games []analysis.Game) {
	g.All = nil
	for _, game := range games {
		if game.Fault == nil {
			g.All = append(g.All, Game{game, moveListOf(game.Game)})
		}
	}
	g.Choose(0)
	if first := slices.IndexFunc(games, func(game analysis.Game) bool { return game.Fault != nil }); first >= 0 {
		g.m.Notices.warn(fmt.Sprintf("%s left out: %v", display.Counted(len(games)-len(g.All), "game"), games[first].Fault))
	}
}

// Choose puts the end of a game on the board, and goes round from the last to the first.
func (g *Games) Choose(index int) {
	if len(g.All) == 0 {
		g.m.Notices.Say("Paste a game, or open a PGN file from the Game menu.")
		return
	}
	g.Index = (index + len(g.All)) % len(g.All)
	g.List = g.All[g.Index].List
	g.m.Nav.setUp(g.List.MainLine())
	if len(g.List.Tree.Moves) > 0 {
		g.m.Nav.Bottom = board.White
		if side, err := board.ParseColor(g.List.Tree.Tag("Orientation")); err == nil {
			g.m.Nav.Bottom = side
		}
		g.m.Nav.Changed.Fire()
		g.m.window.ShowGame()
	}
}

// note enters the cursor's line in the move list, and lays the list's further moves out ahead.
func (g *Games) note(c Cursor) Cursor {
	if c.Line.Start != g.List.Tree.Start {
		g.List = newMoveList(c.Line.Start)
	}
	c.Line = g.List.add(c.Line)
	return c
}

// rejoin has the way forward follow the game again, once the cursor is back on it.
func (g *Games) rejoin(c Cursor) Cursor {
	if game, found := g.OnBoard(); found && board.StartsWith(game.List.MainLine(), c.Played()) {
		c.Line = game.List.MainLine()
	}
	return c
}

// Delete takes the last move of a line, and all that follows it, off the move list.
func (g *Games) Delete(line board.Line) {
	g.List.remove(line)
	c := g.m.Nav.Cursor
	if board.StartsWith(c.Line, line) {
		c.Line = board.Prefix(line, len(line.Moves)-1)
	}
	g.m.Nav.Visit(c.At(c.Ply))
}

// Watch says whether the review is on show.
func (g *Games) Watch(watched bool) {
	g.watched = watched
	g.follow()
}

// Review has no verdicts until the store has answered for the list's main line.
func (g *Games) Review() analysis.Review {
	if line := g.List.MainLine(); !board.SameLine(line, g.review.Line) {
		return analysis.Review{Line: line}
	}
	return g.review
}

func (g *Games) subject() string {
	line := g.List.MainLine()
	if _, isGame := g.OnBoard(); !isGame && !g.watched || len(line.Moves) == 0 {
		return ""
	}
	return TargetID(solution.Target{Line: line})
}

func (g *Games) follow() {
	line := g.List.MainLine()
	g.want(g.m, g.subject(), func(ctx context.Context, analyser *analysis.Analyser, options analysis.Options) error {
		return analyser.SearchGame(ctx, line, options)
	}, g.load)
	if !board.SameLine(line, g.review.Line) {
		g.load()
	}
	g.Changed.Fire()
}

// SearchIsOff reports whether the review has only what is proven already.
func (g *Games) SearchIsOff() bool { return !g.m.judges() }

func (g *Games) restart() {
	g.stop()
	g.follow()
}

// reload waits for the end of a run, which changes the file all the time and seldom in a way that concerns the game.
func (g *Games) reload() {
	if g.m.Runs.Current == nil {
		g.load()
	}
}

func (g *Games) load() {
	list, line, subject := g.List, g.List.MainLine(), g.subject()
	if subject == "" {
		return
	}
	Load(g.m.File, &g.feed, subject, func(ctx context.Context, bench *solverctl.Workbench) (analysis.Review, error) {
		return bench.Analyser.Review(ctx, line)
	}, func(review analysis.Review) {
		for _, blunder := range review.Blunders {
			list.suggest(blunder.Ply, board.Prefix(line, blunder.Ply-1).Then(blunder.Line[:min(len(blunder.Line), listedBetterLine)]...))
		}
		g.review = review
		g.Changed.Fire()
	})
}

// Blunder is the mark on the move that has just been played, or else on the game's next one.
func (g *Games) Blunder() (analysis.Blunder, bool) {
	review, c := g.Review(), g.m.Nav.Cursor
	if !board.StartsWith(review.Line, c.Played()) {
		return analysis.Blunder{}, false
	}
	if blunder, marked := review.BlunderAt(c.Ply); marked {
		return blunder, true
	}
	return review.BlunderAt(c.Ply + 1)
}

// Visit goes to a position of the main line.
func (g *Games) Visit(ply int) {
	c := g.m.Nav.Cursor
	c.Line = g.List.MainLine()
	g.m.Nav.Visit(c.At(ply))
}

// NextBlunder goes round the marks.
func (g *Games) NextBlunder() {
	blunders := g.Review().Blunders
	if len(blunders) == 0 {
		g.m.Notices.Say("No move of this game is proven to be a blunder.")
		return
	}
	next := slices.IndexFunc(blunders, func(b analysis.Blunder) bool { return b.Ply > g.m.Nav.Cursor.Ply })
	g.Visit(blunders[max(0, next)].Ply)
}

// TryAgain has the user play on from before a blunder, against the best defence.
func (g *Games) TryAgain() {
	blunder, marked := g.Blunder()
	if !marked {
		g.m.Notices.Say("Go to a move that is marked ?? first.")
		return
	}
	g.m.Practice.retry(solution.Target{Line: board.Prefix(g.review.Line, blunder.Ply-1), Winner: blunder.Position.Turn()})
}

// Annotated is the list on the board with its marks so far.
func (g *Games) Annotated() *pgn.Game {
	game := g.List.Copy()
	if review := g.Review(); review.Verdicts != nil {
		review.Annotate(game)
	}
	return game
}

// SaveAll reviews each game briefly, and writes them with their marks.
func (g *Games) SaveAll(path string) {
	games := make([]*pgn.Game, len(g.All))
	for i, game := range g.All {
		games[i] = game.List.Copy()
	}
	StartTask(g.m.Tasks, "Reviewing the games", func(ctx context.Context, bench *solverctl.Workbench, stands func(string)) (Nothing, error) {
		for i, game := range games {
			stands(fmt.Sprintf("%d of %d", i+1, len(games)))
			if err := bench.Analyser.SearchGame(ctx, game.MainLine(), analysis.Options{Nodes: besideRunNodes}); err != nil {
				return Nothing{}, err
			}
			review, err := bench.Analyser.Review(ctx, game.MainLine())
			if err != nil {
				return Nothing{}, err
			}
			review.Annotate(game)
		}
		return Nothing{}, analysis.SaveGames(path, games)
	}, func(_ Nothing, err error) {
		if err != nil {
			g.m.Notices.Fail("Cannot save the games", err)
			return
		}
		g.m.Prefs.Saved(path)
	})
}
