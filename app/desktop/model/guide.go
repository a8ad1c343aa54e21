package model

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/audit"
	"lastpiece/solverctl/exchange/watkins"
	"lastpiece/solverctl/guide"
)

// A Guide is someone's proof, book or study, whose moves a solve tries first. A Watkins proof also shows in the table.
type Guide struct {
	m *Model
	// Proof is nil unless the guide is a Watkins proof, and is open. release closes it.
	Proof   *audit.ProofFile
	release context.CancelFunc

	// branches are of the position that subject names.
	branches []watkins.Branch
	subject  string
	feed     Loader
	// awaited holds the lookup's waiting commands back, since the first of them needs the branches.
	awaited bool
}

// Folder is where a file dialog starts.
func (g *Guide) Folder() string {
	if g.m.Prefs.Settings.Guide != "" {
		return filepath.Dir(g.m.Prefs.Settings.Guide)
	}
	return g.m.Prefs.UsualFolder()
}

// Followed is the guide for a job, or empty.
func (g *Guide) Followed(j Goal) string {
	if j.automatic || !g.m.Prefs.Settings.FollowGuide {
		return ""
	}
	return g.m.Prefs.Settings.Guide
}

// followedBy is what a job is given. With no guide chosen, a solution goes on with those that it remembers.
func (g *Guide) followedBy(j Goal) []string {
	switch {
	case j.guide != "":
		return []string{j.guide}
	case !g.m.Prefs.Settings.FollowGuide:
		return []string{guide.None}
	}
	return []string{g.Followed(j), g.m.Shipped.followedBy(j)}
}

// restart follows a change of session, which has closed the proof.
func (g *Guide) restart() {
	path := g.m.Prefs.Settings.Guide
	if _, err := os.Stat(path); path != "" && err != nil {
		g.m.Notices.warn("The guide " + path + " is gone.")
		path = ""
	}
	g.Use(path, false)
}

// Close also has the board's solution forget the guides that it has followed.
func (g *Guide) Close() {
	root := g.m.Nav.Cursor.Root()
	Change(g.m.File, "Cannot forget the guides", func(ctx context.Context, bench *solverctl.Workbench) (Nothing, error) {
		none, err := bench.Solver.OpenGuides(ctx, root, []string{guide.None})
		none.Close()
		return Nothing{}, err
	}, func(Nothing) {
		g.Use("", false)
		g.m.Shipped.Close()
	})
}

// Use changes to a guide, or with an empty path to none. A solve that is running starts again with it.
func (g *Guide) Use(path string, chosen bool) {
	if g.release != nil {
		g.release()
	}
	g.feed.stop()
	*g = Guide{m: g.m}
	if path != g.m.Prefs.Settings.Guide {
		g.m.Prefs.Settings.Guide = path
		g.m.Prefs.Keep()
		if g.m.Runs.Current != nil && g.m.Runs.Current.Kind != Answering {
			g.m.Runs.interrupt(true)
		}
	}
	g.m.Nav.Changed.Fire()
	switch {
	case audit.IsProofFile(path):
		g.open(path, chosen)
	case chosen:
		g.m.Notices.Say("Solve now tries the moves of " + filepath.Base(path) + " first.")
	}
}

// open holds the proof until it is released, so that the session's end closes it too.
func (g *Guide) open(path string, visit bool) {
	s := g.m.File.Session
	if visit {
		g.m.Notices.Say("Opening " + filepath.Base(path) + "…")
	}
	g.release = Ask(s, func(ctx context.Context, _ *solverctl.Workbench) (Nothing, error) {
		proof, err := audit.OpenProofFile(ctx, path)
		if err != nil {
			return Nothing{}, cmp.Or(ctx.Err(), err)
		}
		s.Post(func() {
			if ctx.Err() != nil {
				return
			}
			g.Proof = proof
			if visit {
				g.m.Notices.Say(filepath.Base(path) + " has " + display.Counted(proof.Records(), "record") + ". Nothing in it is checked until you audit or import it.")
				g.VisitRoot()
			}
			g.follow()
		})
		<-ctx.Done()
		return Nothing{}, proof.Close()
	}, func(_ Nothing, err error) {
		if err != nil && !errors.Is(err, context.Canceled) && g.m.Prefs.Settings.Guide == path {
			g.Use("", false)
			g.m.Notices.Say("")
			g.m.Notices.Fail("Cannot open the proof", err)
		}
	})
}

func (g *Guide) VisitRoot() {
	if g.Proof == nil {
		g.m.Notices.Say("Choose a Watkins proof as the guide first.")
		return
	}
	g.m.Nav.VisitTarget(g.Proof.Root())
}

// follow follows the cursor.
func (g *Guide) follow() {
	if !g.pending() {
		return
	}
	proof, line, subject := g.Proof, g.m.Nav.Cursor.Played(), TargetID(g.m.Nav.Cursor.Target())
	type reading struct {
		branches []watkins.Branch
		err      error
	}
	Load(g.m.File, &g.feed, subject, func(ctx context.Context, _ *solverctl.Workbench) (read reading, _ error) {
		read.branches, read.err = proof.Branches(ctx, line)
		return read, nil
	}, func(read reading) {
		if read.err != nil {
			g.m.Notices.warn(Explain(read.err))
		}
		g.branches, g.subject = read.branches, subject
		g.m.Nav.Changed.Fire()
		g.awaited = g.awaited && g.pending()
		g.m.Nav.runWaiting()
	})
}

// pending is true while the proof has yet to answer for the board's position.
func (g *Guide) pending() bool {
	return g.Proof != nil && g.subject != TargetID(g.m.Nav.Cursor.Target())
}

// Move is the proof's move on the board, or its largest defence, or NoMove.
func (g *Guide) Move() board.Move {
	if branches := g.OnBoard(); len(branches) > 0 {
		return branches[0].Move
	}
	return board.NoMove
}

func (g *Guide) OnBoard() []watkins.Branch {
	if g.pending() {
		return nil
	}
	return g.branches
}

// BranchOf is the zero branch for a move that the proof does not hold.
func BranchOf(branches []watkins.Branch, move board.Move) watkins.Branch {
	if at := slices.IndexFunc(branches, func(b watkins.Branch) bool { return b.Move == move }); at >= 0 {
		return branches[at]
	}
	return watkins.Branch{}
}
