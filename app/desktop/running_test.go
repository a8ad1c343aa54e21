package desktop

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"lastpiece/app/desktop/model"
	"lastpiece/app/options"
	"lastpiece/board"
	"lastpiece/solverctl/job"
)

func (u *user) untilNotified(title string) fyne.Notification {
	u.t.Helper()
	titled := func(n fyne.Notification) bool { return n.Title == title }
	u.until("the desktop hears "+title, func() bool { return slices.ContainsFunc(u.outside.notified, titled) })
	return u.outside.notified[slices.IndexFunc(u.outside.notified, titled)]
}

func TestTheDesktopHearsOfAnEndAndOfAReview(t *testing.T) {
	u := launch(t, t.TempDir(), func(s *model.Settings) { s.Patience = 1 << 14 })
	u.behind = true
	u.solved(rookEnding)
	if heard := u.untilNotified("Ra1 v b3"); !strings.HasPrefix(heard.Content, "White wins by move") {
		t.Errorf("the notification says %q", heard.Content)
	}
	u.pasteText("1. e3 b6")
	u.press(fyne.KeyF5)
	u.untilNotified("1.e3 b6 needs a person")
}

func TestTheBoardFollowsTheSearchUntilTheUserMoves(t *testing.T) {
	u := launch(t, t.TempDir(), func(s *model.Settings) { s.Patience = options.Patience.Most })
	u.pasteText("1. e3 b6 2. a4")
	u.Nav.SwitchWinner()
	u.press(fyne.KeyF5, fyne.Key5)
	u.until("the solve runs", func() bool { return u.Runs.Current != nil })
	u.progress.Following.SetChecked(true)
	u.until("the board is on a worker's position", func() bool {
		return slices.ContainsFunc(u.Runs.Progress.Workers, func(w job.Worker) bool { return board.SameLine(w.Line, u.Nav.Cursor.Played()) })
	})
	if u.Nav.Cursor.Ply <= 3 || !u.Nav.Cursor.InSolution() || !u.progress.Showing {
		t.Errorf("the board is after %s, in the solution %q", u.Nav.Cursor.Played(), u.Nav.Cursor.Solution.Name)
	}
	u.press(fyne.KeyHome)
	if u.progress.Following.Checked {
		t.Error("the board goes on following")
	}
}

func TestOpenOnLichess(t *testing.T) {
	u := launch(t, t.TempDir())
	u.pasteText("1. e3")
	u.openOnLichess()
	want := "https://lichess.org/analysis/antichess/rnbqkbnr/pppppppp/8/8/8/4P3/PPPP1PPP/RNBQKBNR_b_-_-_0_1?color=black"
	if !slices.Equal(u.outside.addresses, []string{want}) {
		t.Errorf("opened %q, want %s", u.outside.addresses, want)
	}
}
