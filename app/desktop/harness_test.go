package desktop

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl/solution"
)

// patience only ends a test that hangs. No test asserts on speed.
const patience = 2 * time.Minute

// A user works a window on Fyne's test driver, over a real database and the real prover.
// The test's goroutine stands in for Fyne's.
type user struct {
	*window
	t    testing.TB
	news chan func()
	// unheard is the rest of the last batch.
	unheard []func()
	outside *outsideWorld
}

// An outsideWorld is an app that keeps what would leave the window.
type outsideWorld struct {
	fyne.App
	post      func(func())
	notified  []fyne.Notification
	addresses []string
}

func (o *outsideWorld) SendNotification(n *fyne.Notification) {
	o.post(func() { o.notified = append(o.notified, *n) })
}

func (o *outsideWorld) OpenURL(address *url.URL) error {
	o.addresses = append(o.addresses, address.String())
	return nil
}

// sharedApp serves every test, since a new app or theme has Fyne read its fonts and measure every text again.
var sharedApp = sync.OnceValue(test.NewApp)

func (o *outsideWorld) Settings() fyne.Settings { return steadySettings{o.App.Settings()} }

type steadySettings struct{ fyne.Settings }

func (s steadySettings) SetTheme(wanted fyne.Theme) {
	if plain := (plainIcons{wanted}); s.Theme() != plain {
		s.Settings.SetTheme(plain)
	}
}

// plainIcons spares Fyne parsing a stock icon's drawing at each refresh. Their sizes stay, and nothing here is painted.
type plainIcons struct{ fyne.Theme }

var blankIcon = fyne.NewStaticResource("blank.svg", []byte(`<svg viewBox="0 0 24 24"/>`))

func (plainIcons) Icon(fyne.ThemeIconName) fyne.Resource { return blankIcon }

// launch opens a window on a data folder, as it would be opened a second time: with no welcome.
func launch(t testing.TB, folder string, adjust ...func(*model.Settings)) *user {
	t.Helper()
	return launchWith(t, model.Options{DefaultDatabase: filepath.Join(folder, "solutions.db")}, append([]func(*model.Settings){func(s *model.Settings) {
		s.Welcomed, s.ShortenAfter, s.JudgeMoves = true, false, false
	}}, adjust...)...)
}

func launchWith(t testing.TB, options model.Options, adjust ...func(*model.Settings)) *user {
	t.Helper()
	options.Threads, options.Memory = max(1, options.Threads), 64<<20
	u := &user{t: t, news: make(chan func(), 1)}
	box := &mailbox{deliver: func(batch func()) { u.news <- batch }}
	post := func(news func()) { box.post(func() { u.unheard = append(u.unheard, news) }) }
	u.outside = &outsideWorld{App: sharedApp(), post: post}
	u.window = newWindow(u.outside, options, post)
	for _, change := range adjust {
		change(&u.Prefs.Settings)
	}
	t.Cleanup(func() {
		if err := u.File.Close(); err != nil {
			t.Error(err)
		}
		u.frame.Close()
		u.app.Clipboard().SetContent("")
	})
	u.File.Start()
	u.until("the file is open", func() bool { return !u.File.Opening })
	return u
}

func (u *user) restart() *user {
	u.t.Helper()
	if err := u.File.Close(); err != nil {
		u.t.Fatal(err)
	}
	return launchWith(u.t, u.Prefs.Options)
}

// until lets the window hear from the background until something holds. It looks after each piece of news,
// so that it cannot miss a notice that the next one replaces.
func (u *user) until(what string, holds func() bool) {
	u.t.Helper()
	deadline := time.After(patience)
	for !holds() {
		if len(u.unheard) > 0 {
			news := u.unheard[0]
			u.unheard = u.unheard[1:]
			news()
			continue
		}
		select {
		case batch := <-u.news:
			batch()
		case <-deadline:
			u.t.Fatalf("gave up waiting until %s\nboard: %s\nverdict: %s\nnotice: %s\ndialog: %s\nmoves:\n%s",
				what, u.Nav.Cursor.Played(), u.verdict.Result, u.status.Notice, u.dialogText(), sheetText(u.moves.Sheet))
		}
	}
}

// settle waits until the panels show the board's position.
func (u *user) settle() {
	u.t.Helper()
	u.until("the panels are up to date", func() bool {
		_, known := u.Nav.View()
		return known && len(u.Nav.Lookup.Waiting) == 0 && u.Nav.Lookup.Views.Idle() &&
			u.tree.Feed.Idle() && u.Solutions.Feed.Idle()
	})
}

func (u *user) press(keys ...fyne.KeyName) {
	for _, key := range keys {
		u.frame.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: key})
	}
}

func (u *user) pasteText(text string) {
	u.app.Clipboard().SetContent(text)
	u.paste()
}

// solved pastes a position, and solves it for the side to move.
func (u *user) solved(text string) {
	u.t.Helper()
	u.pasteText(text)
	test.Tap(u.toolbar.Solve)
	u.until("it is proven", func() bool {
		summary, _ := u.Solutions.Current()
		return summary.Result.State == solution.Proven && !u.Runs.Busy()
	})
	u.settle()
}

// move plays on the board with two clicks.
func (u *user) move(text string) {
	u.t.Helper()
	position := u.Nav.Cursor.Position()
	move, err := position.ParseMove(text)
	if err != nil {
		u.t.Fatal(err)
	}
	if move.Promotion() != board.NoRole {
		u.Nav.Enter(move) // the chooser has its own tests
		return
	}
	for _, square := range []board.Square{move.From(), move.To()} {
		event := leftButton(u.board.View.Centre(square))
		u.board.View.MouseDown(event)
		u.board.View.MouseUp(event)
	}
}

func leftButton(at fyne.Position) *desktop.MouseEvent {
	return &desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: at}, Button: desktop.MouseButtonPrimary}
}

func (u *user) wantLine(want string) {
	u.t.Helper()
	u.settle()
	if got := u.Nav.Cursor.Played().String(); got != want {
		u.t.Fatalf("the board is after %q, want %q", got, want)
	}
}

// inDialog lists the objects of a type in the top dialog.
func inDialog[T fyne.CanvasObject](u *user) (found []T) {
	if top := u.frame.Canvas().Overlays().Top(); top != nil {
		for _, object := range test.LaidOutObjects(top) {
			if match, ok := object.(T); ok && object.Visible() {
				found = append(found, match)
			}
		}
	}
	return found
}

func (u *user) dialogText() string {
	var texts []string
	for _, label := range inDialog[*widget.Label](u) {
		texts = append(texts, label.Text)
	}
	return strings.Join(texts, "\n")
}

func (u *user) untilDialogSays(text string) {
	u.t.Helper()
	u.until("a dialog says "+text, func() bool { return strings.Contains(u.dialogText(), text) })
}

func (u *user) untilNotice(text string) {
	u.t.Helper()
	u.until("a notice says "+text, func() bool { return strings.Contains(u.status.Notice.String(), text) })
}

// fill types into the dialog's first fields.
func (u *user) fill(texts ...string) {
	fields := inDialog[*widgets.Field](u)
	for i, text := range texts {
		fields[i].SetText(text)
	}
}

func (u *user) pick(option string) {
	for _, radio := range inDialog[*widget.RadioGroup](u) {
		if slices.Contains(radio.Options, option) {
			radio.SetSelected(option)
		}
	}
}

func (u *user) confirm(label string) {
	u.t.Helper()
	for _, button := range inDialog[*widget.Button](u) {
		if button.Text == label && !button.Disabled() {
			test.Tap(button)
			return
		}
	}
	u.t.Fatalf("no button %q in the dialog that says: %s", label, u.dialogText())
}

func rowText(row sheet.Row) string {
	var texts []string
	for _, cell := range row.Cells {
		texts = append(texts, cell.Text)
	}
	return display.OneLine(strings.Join(texts, " "))
}

func sheetText(s *sheet.Sheet) string {
	var lines []string
	for _, row := range s.Rows() {
		lines = append(lines, rowText(row))
	}
	return strings.Join(lines, "\n")
}

func (u *user) untilSheetHas(s *sheet.Sheet, text string) {
	u.t.Helper()
	u.until("a table has "+text, func() bool { return strings.Contains(sheetText(s), text) })
}
