package desktop

import (
	"runtime"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// A command is a menu's item with its key. The zero command is a separator.
type command struct {
	label string
	run   func()
	key   fyne.KeyName
	// chord says that the key goes with Ctrl, or with Command on a Mac.
	chord bool
	// setting is what the item shows and toggles.
	setting *bool
	items   []command
}

type menu struct {
	title    string
	commands []command
}

func (w *window) menus() []menu {
	return []menu{
		{"File", []command{
			{label: "New solution…", run: w.showNewSolution, key: fyne.KeyN, chord: true},
			{label: "Rename and tag…", run: w.showRename, key: fyne.KeyF2},
			{label: "Delete solution", run: w.deleteSolution},
			{label: "Overview…", run: w.showOverview},
			{label: "Export…", run: w.showExport, key: fyne.KeyE, chord: true},
			{},
			{label: "Import a file…", run: w.chooseImport, key: fyne.KeyI, chord: true},
			{label: "Import a solution folder…", run: w.chooseImportFolder},
			{label: "Show the inbox folder", run: w.inbox.show},
			{},
			{label: "New database…", run: w.newFile},
			{label: "Open database…", run: w.chooseFile, key: fyne.KeyO, chord: true},
			{label: "Recent databases", items: w.recentFiles()},
			{label: "Clean up…", run: w.cleanUp},
			{label: "Back up…", run: w.showBackup},
			{label: "Check the database", run: w.checkFile},
			{},
			{label: "Settings…", run: w.showSettings, key: fyne.KeyComma, chord: true},
			{},
			{label: quitLabel, run: w.quit, key: fyne.KeyQ, chord: true},
		}},
		{"Edit", []command{
			{label: "Undo decision", run: w.undoHere, key: fyne.KeyZ, chord: true},
			{},
			{label: "Paste FEN, moves or PGN", run: w.paste, key: fyne.KeyV, chord: true},
			{label: "Copy FEN", run: w.copyFEN, key: fyne.KeyC, chord: true},
			{label: "Copy moves", run: w.copyMoves},
			{label: "Copy line as PGN", run: w.copyPGN},
			{label: "Open on Lichess", run: w.openOnLichess},
			{},
			{label: "Edit position…", run: w.showEditor, key: fyne.KeyE},
			{label: "Switch the winner", run: w.switchWinner},
		}},
		{"Solve", []command{
			{label: "Solve", run: w.solve, key: fyne.KeyF5},
			{label: "Solve from the board", run: w.solveHere, key: fyne.KeyF6},
			{label: "Shorten", run: w.shorten, key: fyne.KeyF9},
			{label: "Fewest positions…", run: w.showShrink},
			{label: "Pause or resume", run: w.runs.togglePause, key: fyne.KeyF7},
			{label: "Stop", run: w.runs.stop, key: fyne.KeyF8},
			{label: "Verify", run: w.verify},
			{},
			{label: "Shorten after solving", setting: &w.settings.ShortenAfter},
			{label: "Trust the engine's mates (upper level)", setting: &w.settings.UpperLevel},
			{},
			{label: "Approve", run: w.approve},
			{label: "Override on the board", run: w.armOverride, key: fyne.KeyV},
			{label: "More time", run: w.moreTime},
			{label: "Skip…", run: w.showSkip},
			{label: "Note…", run: w.showNoteNext, key: fyne.KeyN},
			{label: "Request analysis", run: w.requestHere, key: fyne.KeyA},
			{},
			{label: "Share with workers…", run: w.sharing.showDialog},
		}},
		{"Guide", []command{
			{label: "Choose a proof, book or study…", run: w.guide.choose, key: fyne.KeyG, chord: true},
			{label: "Go to the proof's root", run: w.guide.visitRoot, key: fyne.KeyG},
			{label: "Try its moves first when solving", setting: &w.settings.FollowGuide},
			{label: "Close the guide", run: w.guide.close},
			{},
			{label: "Audit a proof…", run: w.chooseAudit},
		}},
		{"View", []command{
			{label: "Back", run: w.back, key: fyne.KeyLeft},
			{label: "Forward", run: w.forward, key: fyne.KeyRight},
			{label: "Move above in the table", run: func() { w.sibling(-1) }, key: fyne.KeyUp},
			{label: "Move below in the table", run: func() { w.sibling(1) }, key: fyne.KeyDown},
			{label: "Root", run: w.home, key: fyne.KeyHome},
			{label: "End of the game", run: w.end, key: fyne.KeyEnd},
			{label: "Play the best move", run: w.pressSpace, key: fyne.KeySpace},
			{label: "Longest defence", run: w.showLongest, key: fyne.KeyL},
			{label: "Next open position", run: w.nextOpen, key: fyne.KeyO},
			{label: "Next review", run: w.tabs.review.next, key: fyne.KeyR},
			{},
			{label: "Panel", items: w.tabs.commands()},
			{label: "Flip the board", run: w.board.view.Flip, key: fyne.KeyF},
			{label: "Show arrows", setting: &w.settings.Arrows},
			{label: "Practise", run: w.practice.toggle, key: fyne.KeyP},
		}},
		{"Help", []command{
			{label: "Keys and words", run: w.showHelp, key: fyne.KeyF1},
			{label: "About Lastpiece", run: w.showAbout},
		}},
	}
}

const quitLabel = "Quit"

func (w *window) recentFiles() []command {
	files := []command{}
	for _, path := range w.settings.Recent {
		files = append(files, command{label: path, run: func() { w.open(path) }})
	}
	return files
}

func (w *window) installCommands() {
	w.showMenus()
	surface := w.frame.Canvas()
	surface.SetOnTypedKey(w.pressKey)
	// Fyne has shortcuts of its own for these chords. They reach the canvas only when no entry has the keyboard.
	for shortcut, run := range map[fyne.Shortcut]func(){
		&fyne.ShortcutUndo{}: w.undoHere, &fyne.ShortcutPaste{}: w.paste, &fyne.ShortcutCopy{}: w.copyFEN,
	} {
		surface.AddShortcut(shortcut, func(fyne.Shortcut) { w.unlessInDialog(run)() })
	}
}

func (w *window) unlessInDialog(run func()) func() {
	return func() {
		if len(w.dismiss) == 0 {
			run()
		}
	}
}

func (w *window) showMenus() {
	var bar []*fyne.Menu
	for _, m := range w.menus() {
		bar = append(bar, w.buildMenu(m, runtime.GOOS == "darwin"))
	}
	w.frame.SetMainMenu(fyne.NewMainMenu(bar...))
}

func (w *window) buildMenu(m menu, onMac bool) *fyne.Menu {
	built := fyne.NewMenu(m.title)
	for _, c := range m.commands {
		item := &fyne.MenuItem{Label: c.label, IsSeparator: c.label == "", IsQuit: c.label == quitLabel}
		switch {
		case c.items != nil:
			item.ChildMenu, item.Disabled = w.buildMenu(menu{"", c.items}, onMac), len(c.items) == 0
		case c.setting != nil:
			item.Checked, item.Action = *c.setting, func() { w.toggleSetting(c.setting) }
		case item.IsQuit:
			item.Action = c.run
		case c.run != nil:
			item.Action = w.unlessInDialog(c.run)
		}
		if c.key != "" {
			c.showKey(item, onMac)
		}
		built.Items = append(built.Items, item)
	}
	return built
}

// editingKeys are those that a text field takes with a chord.
var editingKeys = []fyne.KeyName{fyne.KeyA, fyne.KeyC, fyne.KeyV, fyne.KeyX, fyne.KeyY, fyne.KeyZ}

// showKey puts the command's key on its item. A Mac's menu bar adds Command to a plain key, and takes its shortcuts
// before a text field can. So there those keys are only named in the label, and reach the window by the canvas.
func (c command) showKey(item *fyne.MenuItem, onMac bool) {
	switch {
	case onMac && !c.chord:
		item.Label += " (" + string(c.key) + ")"
	case onMac && slices.Contains(editingKeys, c.key):
		item.Label += " (⌘" + string(c.key) + ")"
	case c.chord:
		item.Shortcut = &desktop.CustomShortcut{KeyName: c.key, Modifier: fyne.KeyModifierShortcutDefault}
	default:
		item.Shortcut = &desktop.CustomShortcut{KeyName: c.key}
	}
}

func (w *window) toggleSetting(setting *bool) {
	*setting = !*setting
	w.keepSettings()
	w.showMenus()
	w.redraw()
}
