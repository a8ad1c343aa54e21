package desktop

import (
	"errors"
	"os"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"lastpiece/app/desktop/style"
	"lastpiece/app/means"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// A window ties the panels to one cursor and one session.
type window struct {
	app      fyne.App
	frame    fyne.Window
	options  Options
	settings settings
	// unreadSettings is why the saved settings could not be read. They are then not overwritten.
	unreadSettings error
	post           func(func())
	session        *session
	opener         opener
	// closing is called before Fyne's loop is told to end.
	closing func()
	// behind is set while another window has the keyboard.
	behind bool

	cursor cursor
	sight  sight
	runs   *runner

	toolbar   *toolbar
	solutions *solutionsPanel
	board     *boardPanel
	verdict   *verdictPanel
	moves     *movesPanel
	tabs      *tabs
	practice  *practicePanel
	status    *statusBar
	tables    *tableBuilder
	chores    *choreBar
	inbox     *inbox
	guide     *guide
	sharing   *sharing
	// study holds what practice hides.
	study fyne.CanvasObject
	// dismiss closes the dialogs that are open, the latest last.
	dismiss []func()
}

func newWindow(app fyne.App, options Options, post func(func())) *window {
	options.defaults.Threads = means.ReserveProcessors()
	w := &window{app: app, options: options, post: post, session: newSession("", nil, post), closing: func() {}}
	w.settings, w.unreadSettings = loadSettings(settingsPath(options))
	w.applyLook()
	w.frame = app.NewWindow("Lastpiece")
	w.cursor = cursor{line: board.Line{Start: board.Start(board.Antichess)}}
	w.runs, w.tables, w.chores, w.inbox = &runner{w: w}, newTableBuilder(w), newChoreBar(w), &inbox{w: w}

	w.guide, w.sharing = &guide{w: w}, &sharing{w: w}

	w.toolbar, w.status = newToolbar(w), newStatusBar(w)
	w.solutions, w.board = newSolutionsPanel(w), newBoardPanel(w)
	w.verdict = newVerdictPanel(w)
	w.moves, w.tabs, w.practice = newMovesPanel(w), newTabs(w), newPracticePanel(w)

	study := container.NewVSplit(
		style.Card(w.moves.content),
		style.Card(w.tabs.content))
	study.Offset, w.study = 0.45, study
	middle := container.New(columns{},
		style.Card(w.solutions.content), w.board.content, container.NewStack(study, w.practice.content))
	w.frame.SetContent(container.NewBorder(w.toolbar.content, w.status.content, nil, nil, middle))
	w.frame.SetMaster()
	w.frame.SetCloseIntercept(w.quit)
	w.frame.SetOnDropped(w.dropped)
	w.frame.Resize(fyne.NewSize(w.settings.Width, w.settings.Height))
	w.installCommands()
	w.redraw()
	return w
}

// applyLook sets the theme and the scale. Fyne reads the scale from its variable whenever the theme changes.
func (w *window) applyLook() {
	if w.settings.Scale > 0 {
		if err := os.Setenv("FYNE_SCALE", strconv.FormatFloat(float64(w.settings.Scale), 'f', 2, 32)); err != nil {
			fyne.LogError("Cannot set the scale", err)
		}
	}
	w.app.Settings().SetTheme(style.Theme(w.settings.Theme))
}

// quit notes where the user was while the widgets still exist.
func (w *window) quit() {
	size := w.frame.Canvas().Size()
	w.settings.Width, w.settings.Height = size.Width, size.Height
	w.session.cancel()
	w.closing()
	w.app.Quit()
}

// close stops all work, and saves the settings.
func (w *window) close() error {
	w.opener.abandon()
	return errors.Join(w.session.close(), w.saveSettings())
}

func (w *window) saveSettings() error {
	if w.unreadSettings != nil {
		return nil //nolint:nilerr // It was reported at launch, and the file is left for the user to mend.
	}
	if w.session.bench != nil {
		w.settings.Place = w.cursor.place(w.board.view.Bottom())
	}
	return w.settings.save(settingsPath(w.options))
}

func (w *window) keepSettings() {
	if err := w.saveSettings(); err != nil {
		w.status.warn("Cannot save the settings: " + err.Error())
	}
}

// reload asks again for all that is on show, after the file has changed.
func (w *window) reload() {
	w.solutions.load()
	w.look()
	w.tabs.reload()
	w.sharing.reload()
}

// redraw makes the panels agree with the cursor and with what is known of its position.
func (w *window) redraw() {
	w.toolbar.show()
	w.solutions.show()
	w.board.show()
	w.verdict.show()
	w.moves.show()
}

// summary is where the cursor's solution stands.
func (w *window) summary() (solverctl.Summary, bool) {
	return w.solutions.find(w.cursor.solution.ID)
}
