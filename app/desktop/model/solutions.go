package model

import (
	"context"
	"slices"
	"time"

	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/solution"
)

// Solutions are the file's solutions.
type Solutions struct {
	m       *Model
	All     []solution.Summary
	Feed    Loader
	Changed Signal
}

func (l *Solutions) load() {
	Load(l.m.File, &l.Feed, "", func(ctx context.Context, bench *solverctl.Workbench) ([]solution.Summary, error) {
		return bench.Solutions.List(ctx)
	}, func(all []solution.Summary) {
		l.All = all
		// A solution may have been started, renamed or deleted, also by another process.
		c := l.m.Nav.Cursor
		summary, _ := l.Current()
		c.Solution = summary.Solution
		if c.among(all).Solution.Name != l.m.Nav.Cursor.Solution.Name {
			l.m.Nav.goTo(c)
		}
		l.Changed.Fire()
	})
}

func (l *Solutions) Find(id record.SolutionID) (solution.Summary, bool) {
	at := slices.IndexFunc(l.All, func(summary solution.Summary) bool { return summary.ID == id })
	if at < 0 {
		return solution.Summary{}, false
	}
	return l.All[at], true
}

// admit lists a solution at once, and drops a listing under way that would not have it.
func (l *Solutions) admit(sol record.Solution) {
	l.Feed.stop()
	if _, listed := l.Find(sol.ID); !listed {
		l.All = append(l.All, solution.Summary{Solution: sol})
	}
}

// Current is where the cursor's solution stands.
func (l *Solutions) Current() (solution.Summary, bool) {
	return l.Find(l.m.Nav.Cursor.Solution.ID)
}

// Chosen is the cursor's solution. Without one it tells the user so.
func (l *Solutions) Chosen() (solution.Summary, bool) {
	summary, found := l.Current()
	if !found {
		l.m.Notices.Say("Choose a solution in the list first.")
	}
	return summary, found
}

// Create starts a solution, or goes to the one that has this root already.
func (l *Solutions) Create(target solution.Target, solve bool) {
	l.create(target, func(sol record.Solution) {
		l.m.Nav.Choose(sol)
		if solve {
			l.m.Runs.Add(Goal{Kind: Solving, Target: solution.TargetOf(sol)})
		}
	})
}

func (l *Solutions) create(target solution.Target, begin func(record.Solution)) {
	for _, summary := range l.All {
		if target.Solution == "" && summary.Winner == target.Winner && board.SameLine(summary.Root, target.Line) {
			begin(summary.Solution)
			return
		}
	}
	Change(l.m.File, "Cannot create the solution", func(ctx context.Context, bench *solverctl.Workbench) (record.Solution, error) {
		return bench.Solutions.Create(ctx, target)
	}, func(solution record.Solution) {
		l.admit(solution)
		begin(solution)
	})
}

func (l *Solutions) DeleteChosen() {
	summary, found := l.Chosen()
	if !found {
		return
	}
	l.m.Runs.changeSolution(summary.Name, "", "Cannot delete the solution", func(ctx context.Context, bench *solverctl.Workbench) (Nothing, error) {
		return Nothing{}, bench.Solutions.Delete(ctx, summary.ID)
	}, func() {
		l.Feed.stop()
		l.All = slices.DeleteFunc(l.All, func(other solution.Summary) bool { return other.ID == summary.ID })
		l.m.Nav.Cursor.Solution = record.Solution{}
		l.m.Nav.goTo(l.m.Nav.Cursor)
		l.m.Notices.Offer("Deleted "+display.Name(summary.Name, summary.Root)+".", "Undo", func() { l.restore(summary.Solution) })
	})
}

func (l *Solutions) restore(solution record.Solution) {
	Change(l.m.File, "Cannot restore the solution", func(ctx context.Context, bench *solverctl.Workbench) (Nothing, error) {
		return Nothing{}, bench.Solutions.Restore(ctx, solution.ID)
	}, func(Nothing) {
		l.admit(solution)
		l.m.Nav.Choose(solution)
	})
}

// Rename also sets the tags.
func (l *Solutions) Rename(summary solution.Summary, newName string, newTags []string) {
	l.m.Runs.changeSolution(summary.Name, newName, "Cannot rename the solution", func(ctx context.Context, bench *solverctl.Workbench) (Nothing, error) {
		return Nothing{}, bench.Solutions.Rename(ctx, summary.ID, newName, newTags)
	}, func() {
		if l.m.Nav.Cursor.Solution.ID == summary.ID {
			l.m.Nav.Cursor.Solution.Name = newName
		}
		l.Feed.stop()
	})
}

// FirstOpenings are quick to prove. Only their moves are here: they are solved like any other.
var FirstOpenings = []struct {
	moves  string
	winner board.Color
}{
	{"e4", board.Black},
	{"d4", board.Black},
	{"d3", board.Black},
	{"e3 d5", board.White},
	{"e3 d6", board.White},
	{"e3 g6", board.White},
}

// welcomeShortening is brief, because nobody asked for this work.
const welcomeShortening = 3 * time.Second

// welcome gives a newcomer something to click on.
func (l *Solutions) welcome() {
	Change(l.m.File, "Cannot start the first solutions", createFirstOpenings, func(solutions []record.Solution) {
		for _, sol := range solutions {
			l.m.Runs.Add(Goal{Kind: Solving, Target: solution.TargetOf(sol), automatic: true})
		}
		l.m.Nav.Choose(solutions[0])
		l.m.Notices.Say("Solving a few openings to start with. Click a move, or press the right arrow key.")
	})
}

func createFirstOpenings(ctx context.Context, bench *solverctl.Workbench) ([]record.Solution, error) {
	var solutions []record.Solution
	for _, opening := range FirstOpenings {
		line, err := board.ParseLine(board.Start(board.Antichess), opening.moves)
		if err != nil {
			return nil, err
		}
		solution, err := bench.Solutions.Create(ctx, solution.Target{Line: line, Winner: opening.winner})
		if err != nil {
			return nil, err
		}
		solutions = append(solutions, solution)
	}
	return solutions, nil
}
