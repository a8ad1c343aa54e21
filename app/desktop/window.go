package desktop

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"lastpiece/app/desktop/dialog"
	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/panel"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/solverctl/importer"
)

// A window puts the panels together round a model, and gives it the menus.
type window struct {
	*model.Model
	app   fyne.App
	frame fyne.Window
	post  func(func())
	// awaitNews runs what is posted, until done says so or the time is up.
	awaitNews func(done func() bool, limit time.Duration)
	// closing is called before Fyne's loop is told to end.
	closing func()
	// behind is set while another window has the keyboard.
	behind bool
	// look is the theme and scale in force.
	look look

	dialogs *dialog.Host
	show    *panel.Dialogs
	panels
}

type panels struct {
	toolbar *panel.Toolbar
	status  *panel.StatusBar
	list    *panel.Solutions
	board   *panel.Board
	verdict *panel.Verdict
	moves   *panel.Moves
	drill   *panel.Practice
	replies *panel.Replies
	shipped *panel.Shipped
	// study holds what practice and the replies hide.
	study *container.Split

	tabs     *panel.Tabs
	tree     *panel.Tree
	review   *panel.Review
	analysis *panel.Analysis
	length   *panel.Length
	progress *panel.Progress
	decided  *panel.Decisions
	game     *panel.Game
}

type look struct {
	shade model.Shade
	scale float32
}

func newWindow(app fyne.App, options model.Options, post func(func())) *window {
	w := &window{app: app, post: post, awaitNews: func(func() bool, time.Duration) {}, closing: func() {}}
	w.Model = model.New(options, w)
	w.applyLook()
	w.frame = app.NewWindow("Lastpiece")
	w.dialogs = &dialog.Host{Frame: w.frame, File: w.File, Prefs: w.Prefs, Notices: w.Notices}
	w.show = w.dialogOpeners()
	w.frame.SetContent(w.newPanels())
	w.frame.SetMaster()
	w.frame.SetCloseIntercept(w.quit)
	w.frame.SetOnDropped(w.dropped)
	w.frame.Resize(fyne.NewSize(w.Prefs.Settings.Width, w.Prefs.Settings.Height))
	w.installCommands()
	w.drawMovesWhole()
	w.Prefs.Changed.Listen(w.applyLook, w.showMenus)
	w.File.Reopened.Listen(func() { w.frame.SetTitle(filepath.Base(w.File.Session.Path) + " – Lastpiece") })
	w.Nav.Changed.Fire()
	return w
}

func (w *window) newPanels() fyne.CanvasObject {
	w.toolbar = panel.NewToolbar(w.Runs, w.show, w.Practice, w.Nav, w.Solutions, w.File)
	w.status = panel.NewStatusBar(w.Tasks, w.Builder, w.Runs, w.Sharing, w.Notices)
	w.list = panel.NewSolutions(w.Nav, w.Solutions, w.Runs, w.show, w.Guide, w.Replies, w.Shipped)
	w.verdict = panel.NewVerdict(w.Runs, w.Nav, w.Decisions, w.File, w.Verdicts)
	w.moves = panel.NewMoves(w.Nav, w.Decisions, w.Runs, w.Guide, w.Shipped, w.verdict)
	w.drill = panel.NewPractice(w.Practice)
	w.replies = panel.NewReplies(w.Replies, w.Nav, w.Runs, w.Shipped, w.show)
	w.shipped = panel.NewShipped(w.Shipped, w.Nav)
	w.tree = panel.NewTree(w.Nav, w.File, w.Decisions, w.Shipped)
	w.review = panel.NewReview(w.Decisions, w.Nav, w.show, w.File)
	w.analysis = panel.NewAnalysis(w.File, w.Nav, w.Decisions)
	w.length = panel.NewLength(w.Nav, w.Runs, w.show, w.File)
	w.progress = panel.NewProgress(w.Nav, w.Runs, w.File, w.Sharing, w.Solutions)
	w.decided = panel.NewDecisions(w.Decisions, w.Solutions, w.Nav)
	w.game = panel.NewGame(w.Games, w.Nav, w.show)
	w.tabs = panel.NewTabs(w.Nav, w.Practice, &w.tree.Tab, &w.review.Tab, &w.analysis.Tab, &w.length.Tab, &w.progress.Tab, &w.decided.Tab, &panel.NewLog(w.Nav, w.Notices, w.Log).Tab, &w.game.Tab)
	w.board = panel.NewBoard(w.Nav, w.Practice, w.Prefs, w.Guide, w.Games, w.tabs.Suggestions)

	w.study = container.NewVSplit(style.Card(w.moves.Content), style.Card(w.tabs.Content))
	w.study.Offset = 0.45
	tables := container.NewStack(w.study, w.replies.Content, w.drill.Content)
	model.ListenTo(func() {
		widgets.Reveal(w.study, !w.Practice.Active() && !w.Replies.Showing)
		widgets.Reveal(w.replies.Content, !w.Practice.Active() && w.Replies.Showing)
		widgets.Reveal(w.drill.Content, w.Practice.Active())
		tables.Layout.Layout(tables.Objects, tables.Size())
	}, &w.Practice.Toggled, &w.Replies.Toggled)
	right := container.NewBorder(w.shipped.Content, nil, nil, nil, tables)
	w.shipped.Resized.Listen(func() { right.Layout.Layout(right.Objects, right.Size()) })
	middle := container.New(columns{}, style.Card(w.list.Content), w.board.Content, right)
	return container.NewBorder(w.toolbar.Content, w.status.Content, nil, nil, middle)
}

// applyLook sets the theme and the scale. Fyne reads the scale from its variable whenever the theme changes.
func (w *window) applyLook() {
	wanted := look{w.Prefs.Settings.Theme, w.Prefs.Settings.Scale}
	if wanted == w.look {
		return
	}
	w.look = wanted
	if wanted.scale > 0 {
		if err := os.Setenv("FYNE_SCALE", strconv.FormatFloat(float64(wanted.scale), 'f', 2, 32)); err != nil {
			fyne.LogError("Cannot set the scale", err)
		}
	}
	w.app.Settings().SetTheme(style.Theme(wanted.shade == model.Light, wanted.shade == model.Dark))
}

// quit notes the size while the widgets still exist.
func (w *window) quit() {
	size := w.frame.Canvas().Size()
	w.Prefs.Settings.Width, w.Prefs.Settings.Height = size.Width, size.Height
	w.File.Session.Cancel()
	w.closing()
	w.app.Quit()
}

func (w *window) showTab(item *container.TabItem) {
	w.Replies.Show(false)
	w.tabs.Content.Select(item)
}

// These make a window a model.Window.

func (w *window) Post(news func()) { w.post(news) }

func (w *window) InDialog() bool { return w.dialogs.IsOpen() }

func (w *window) InFront() bool { return !w.behind }

func (w *window) ShowReview() { w.showTab(w.review.Item) }

func (w *window) ShowProgress() { w.showTab(w.progress.Item) }

func (w *window) ShowRivals() { w.showTab(w.length.Item) }

func (w *window) ShowGame() { w.showTab(w.game.Item) }

func (w *window) ShowImports(arrivals []importer.Arrival) {
	w.importer().Report(arrivals)
}

func (w *window) ShowFailure(what, why string) {
	w.dialogs.Message("That did not work", what+"\n\n"+why)
}

func (w *window) Notify(title, text string) {
	// Fyne waits for the desktop's answer, which may take half a minute.
	go w.app.SendNotification(fyne.NewNotification(inert(title), inert(text)))
}

// inert replaces what a notice would not show as text, since a name may come from someone else's file. On Windows Fyne
// puts it between quotes in a PowerShell script, and escapes only ` and ". Linux desktops read markup in it.
var inert = strings.NewReplacer("$", "＄", "“", `"`, "”", `"`, "„", `"`, "<", "‹").Replace
