package desktop

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// A guide is someone's proof, book or study, whose moves a solve tries first. A Watkins proof also shows in the table.
type guide struct {
	w *window
	// proof is nil unless the guide is a Watkins proof, and is open. release closes it.
	proof   *solverctl.ProofFile
	release context.CancelFunc

	// branches are of the position that subject names.
	branches []solverctl.ProofBranch
	subject  string
	feed     feed
	// awaited holds the sight's waiting commands back, since the first of them needs the branches.
	awaited bool
}

func (g *guide) choose() {
	g.w.pickFile(g.folder(), func(path string) { g.use(path, true) })
}

// folder is where a file dialog starts.
func (g *guide) folder() string {
	if g.w.settings.Guide != "" {
		return filepath.Dir(g.w.settings.Guide)
	}
	return g.w.usualFolder()
}

// followed is the guide for a job, or empty.
func (g *guide) followed(j job) string {
	if j.unasked || !g.w.settings.FollowGuide {
		return ""
	}
	return g.w.settings.Guide
}

// restart follows a change of session, which has closed the proof.
func (g *guide) restart() {
	path := g.w.settings.Guide
	if _, err := os.Stat(path); path != "" && err != nil {
		g.w.status.warn("The guide " + path + " is gone.")
		path = ""
	}
	g.use(path, false)
}

func (g *guide) close() { g.use("", false) }

// use changes to a guide, or with an empty path to none. A solve that is running starts again with it.
func (g *guide) use(path string, chosen bool) {
	w := g.w
	if g.release != nil {
		g.release()
	}
	g.feed.stop()
	*g = guide{w: w}
	if path != w.settings.Guide {
		w.settings.Guide = path
		w.keepSettings()
		if w.runs.current != nil && w.runs.current.kind == solving {
			w.runs.interrupt(true)
		}
	}
	w.redraw()
	switch {
	case solverctl.IsProofFile(path):
		g.open(path, chosen)
	case chosen:
		w.status.say("Solve now tries the moves of " + filepath.Base(path) + " first.")
	}
}

// open holds the proof until it is released, so that the session's end closes it too.
func (g *guide) open(path string, visit bool) {
	w, s := g.w, g.w.session
	if visit {
		w.status.say("Opening " + filepath.Base(path) + "…")
	}
	g.release = ask(s, func(ctx context.Context, _ *solverctl.Workbench) (nothing, error) {
		proof, err := solverctl.OpenProofFile(ctx, path)
		if err != nil {
			return nothing{}, cmp.Or(ctx.Err(), err)
		}
		s.tell(func() {
			if ctx.Err() != nil {
				return
			}
			if g.proof = proof; visit {
				w.status.say(filepath.Base(path) + " has " + phrase.Counted(proof.Records(), "record") + ". Nothing in it is checked until you audit or import it.")
				g.visitRoot()
			}
			g.follow()
		})
		<-ctx.Done()
		return nothing{}, proof.Close()
	}, func(_ nothing, err error) {
		if err != nil && !errors.Is(err, context.Canceled) && w.settings.Guide == path {
			g.close()
			w.status.say("")
			w.fail("Cannot open the proof", err)
		}
	})
}

func (g *guide) visitRoot() {
	if g.proof == nil {
		g.w.status.say("Choose a Watkins proof as the guide first.")
		return
	}
	g.w.visitTarget(g.proof.Root())
}

// follow follows the cursor.
func (g *guide) follow() {
	if !g.pending() {
		return
	}
	w, proof, line, subject := g.w, g.proof, g.w.cursor.played(), subjectOf(g.w.cursor.target())
	type reading struct {
		branches []solverctl.ProofBranch
		err      error
	}
	load(w, &g.feed, subject, func(ctx context.Context, _ *solverctl.Workbench) (read reading, _ error) {
		read.branches, read.err = proof.Branches(ctx, line)
		return read, nil
	}, func(read reading) {
		if read.err != nil {
			w.status.warn(explain(read.err))
		}
		g.branches, g.subject = read.branches, subject
		w.redraw()
		g.awaited = g.awaited && g.pending()
		w.runWaiting()
	})
}

// pending is true while the proof has yet to answer for the board's position.
func (g *guide) pending() bool { return g.proof != nil && g.subject != subjectOf(g.w.cursor.target()) }

// move is the proof's move on the board, or its largest defence, or NoMove.
func (g *guide) move() board.Move {
	if branches := g.onBoard(); len(branches) > 0 {
		return branches[0].Move
	}
	return board.NoMove
}

func (g *guide) onBoard() []solverctl.ProofBranch {
	if g.pending() {
		return nil
	}
	return g.branches
}

// branchOf is the zero branch for a move that the proof does not hold.
func branchOf(branches []solverctl.ProofBranch, move board.Move) solverctl.ProofBranch {
	if at := slices.IndexFunc(branches, func(b solverctl.ProofBranch) bool { return b.Move == move }); at >= 0 {
		return branches[at]
	}
	return solverctl.ProofBranch{}
}

func branchCell(branch solverctl.ProofBranch, winnerToMove bool) sheet.Cell {
	switch {
	case branch.Move == board.NoMove:
		return sheet.Cell{}
	case branch.Unsolved:
		return muted("unsolved")
	default:
		return sheet.Cell{Text: phrase.Number(branch.Size), Bold: winnerToMove}
	}
}
