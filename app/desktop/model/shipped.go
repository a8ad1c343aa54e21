package model

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/replies"
	"lastpiece/solverctl/shipped"
	"lastpiece/solverctl/solution"
)

// shippedFolder lies beside the settings.
const shippedFolder = "guides"

// Shipped are our guides to 1.e3. Once the user has opened them, they show in the solution of 1.e3 for White, and its runs follow them.
type Shipped struct {
	m *Model
	// guides is nil unless they are open. release lets go of them.
	guides  *shipped.Guides
	release context.CancelFunc
}

// Open goes to the table of the replies to 1.e3, and starts no run.
func (s *Shipped) Open() {
	if !s.m.File.Ready() {
		return
	}
	s.m.Solutions.create(shipped.Root(), func(sol record.Solution) {
		s.m.Nav.Choose(sol)
		s.m.Replies.Show(true)
		s.m.Notices.Say("Click a reply, then press the right arrow key. T changes between the replies and the moves.")
		s.keepOpen(true)
	})
}

func (s *Shipped) Close() { s.keepOpen(false) }

func (s *Shipped) keepOpen(open bool) {
	if open != s.m.Prefs.Settings.ShippedGuides {
		s.m.Prefs.Settings.ShippedGuides = open
		s.m.Prefs.Keep()
		s.restart()
		s.m.File.Reload()
	}
}

// restart also follows a change of session, which has ended the reading of the guides.
func (s *Shipped) restart() {
	if s.release != nil {
		s.release()
	}
	*s = Shipped{m: s.m}
	if !s.m.Prefs.Settings.ShippedGuides {
		return
	}
	session, options := s.m.File.Session, s.m.Prefs.Options
	s.release = Ask(session, func(ctx context.Context, _ *solverctl.Workbench) (Nothing, error) {
		guides, err := shipped.Unpack(ctx, options.Guides, filepath.Join(filepath.Dir(options.DefaultDatabase), shippedFolder))
		if err != nil {
			return Nothing{}, err
		}
		session.Post(func() {
			if ctx.Err() == nil {
				s.guides = guides
				s.m.File.Reload()
			}
		})
		<-ctx.Done()
		return Nothing{}, nil
	}, func(_ Nothing, err error) {
		if err != nil && !errors.Is(err, context.Canceled) {
			s.Close()
			s.m.Notices.Fail("Cannot open our guides", err)
		}
	})
}

// in is nil unless the guides are open, and are for that solution.
func (s *Shipped) in(sol record.Solution) *shipped.Guides {
	if root := shipped.Root(); sol.Winner != root.Winner || !board.SameLine(sol.Root, root.Line) {
		return nil
	}
	return s.guides
}

// Showing reports whether the guides show on the board.
func (s *Shipped) Showing() bool { return s.in(s.m.Nav.Cursor.Solution) != nil }

// Lacks reports whether a line goes through a reply that has no guide, while the guides show.
func (s *Shipped) Lacks(line board.Line) bool {
	return s.Showing() && len(line.Moves) > 1 && board.StartsWith(line, shipped.Root().Line) && s.guides.ReplyOn(line) == nil
}

// A Looker reads a position's view in the background.
type Looker func(context.Context, *solverctl.Workbench, solution.Target) (solution.View, error)

// Looker reads the cursor's solution, with the guides laid over it if they show.
func (s *Shipped) Looker() Looker {
	guides := s.in(s.m.Nav.Cursor.Solution)
	return func(ctx context.Context, bench *solverctl.Workbench, target solution.Target) (solution.View, error) {
		view, err := bench.Solutions.Look(ctx, target)
		if err == nil && guides != nil {
			err = guides.LayOver(ctx, target.Line, &view)
		}
		return view, err
	}
}

func (s *Shipped) layOver(sol record.Solution, table *replies.Table) {
	if guides := s.in(sol); guides != nil {
		for i := range table.Replies {
			guides.AssumeAfter(table.At.Line, &table.Replies[i].Row)
		}
		slices.SortStableFunc(table.Replies, func(a, b replies.Reply) int { return shipped.LongestFirst(a.Row, b.Row) })
	}
}

// followedBy is the guide or the folder for a job, or empty.
func (s *Shipped) followedBy(j Goal) string {
	at := slices.IndexFunc(s.m.Solutions.All, func(summary solution.Summary) bool { return summary.Name == j.Target.Solution })
	if at < 0 || s.in(s.m.Solutions.All[at].Solution) == nil {
		return ""
	}
	if reply := s.guides.ReplyOn(j.Target.Line); reply != nil {
		return reply.Path
	}
	if board.SameLine(j.Target.Line, shipped.Root().Line) {
		return s.guides.Folder
	}
	return ""
}

// Prove proves the reply on the board by its guide, or at 1.e3 every reply that has one.
func (s *Shipped) Prove() {
	root, chosen := s.m.Nav.Cursor.Root(), s.guides.Replies
	if reply := s.guides.ReplyOn(s.m.Nav.Cursor.Played()); reply != nil {
		chosen = []*shipped.Reply{reply}
	}
	Change(s.m.File, "Cannot read the solution", func(ctx context.Context, bench *solverctl.Workbench) (solution.View, error) {
		return bench.Solutions.Look(ctx, root)
	}, func(view solution.View) {
		said := "What our guides state is proven on this machine."
		for _, reply := range chosen {
			if !slices.ContainsFunc(view.Rows, func(row solution.Row) bool { return row.Move == reply.Line.Moves[1] && reply.Rebuilt(row.After) }) {
				s.m.Runs.Add(Goal{Kind: Solving, Target: root.Then(reply.Line.Moves[1]), guide: reply.Path})
				said = "Proving has no time limit, and a large reply can take hours. Stop keeps the work."
			}
		}
		s.m.Notices.Say(said)
	})
}
