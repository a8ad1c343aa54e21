package desktop

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"lastpiece/app/desktop/dialog"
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
	h, importPath := w.dialogs, func(path string) { w.importPaths(path) }
	return []menu{
		{"File", []command{
			{label: "New solution…", run: w.show.NewSolution, key: fyne.KeyN, chord: true},
			{label: "Rename and tag…", run: w.show.Rename, key: fyne.KeyF2},
			{label: "Delete solution", run: w.Solutions.DeleteChosen},
			{label: "Export…", run: w.show.Export, key: fyne.KeyE, chord: true},
			{},
			{label: "Import a file…", run: func() { h.PickFile(w.Prefs.UsualFolder(), importPath) }, key: fyne.KeyI, chord: true},
			{label: "Import a solution folder…", run: func() { h.PickFolder(w.Prefs.UsualFolder(), importPath) }},
			{label: "Show the inbox folder", run: w.showInbox},
			{},
			{label: "New database…", run: func() { dialog.NewDatabase(h) }},
			{label: "Open database…", run: func() {
				h.PickFile(filepath.Dir(cmp.Or(w.File.Session.Path, w.Prefs.Options.DefaultDatabase)), w.File.Open)
			}, key: fyne.KeyO, chord: true},
			{label: "Recent databases", items: w.recentFiles()},
			{label: "Clean up…", run: func() { dialog.CleanUp(h, w.Tasks, w.Runs) }},
			{label: "Back up…", run: func() { dialog.BackUp(h, w.Tasks) }},
			{label: "Check the database", run: func() { dialog.Check(h, w.Nav, w.Tasks, w.Runs) }},
			{},
			{label: "Settings…", run: func() { dialog.Settings(h) }, key: fyne.KeyComma, chord: true},
			{},
			{label: quitLabel, run: w.quit, key: fyne.KeyQ, chord: true},
		}},
		{"Edit", []command{
			{label: "Undo decision", run: w.Decisions.UndoHere, key: fyne.KeyZ, chord: true},
			{label: "Undo the last import's decisions", run: func() { w.Decisions.UndoImports(0) }},
			{},
			{label: "Paste FEN, moves or PGN", run: w.paste, key: fyne.KeyV, chord: true},
			{label: "Copy FEN", run: w.copyFEN, key: fyne.KeyC, chord: true},
			{label: "Copy moves", run: w.copyMoves},
			{label: "Copy line as PGN", run: w.copyPGN},
			{label: "Open on Lichess", run: w.openOnLichess},
			{},
			{label: "Edit position…", run: func() { dialog.EditPosition(h, w.Nav) }, key: fyne.KeyE},
			{label: "Switch the winner", run: w.Nav.SwitchWinner},
		}},
		{"Solve", []command{
			{label: "Solve", run: w.Runs.Solve, key: fyne.KeyF5},
			{label: "Solve from the board", run: w.Runs.SolveHere, key: fyne.KeyF6},
			{label: "Shorten from the board", run: w.Runs.Shorten, key: fyne.KeyF9},
			{label: "Find a better move", run: w.Runs.FindBetter, key: fyne.KeyS},
			{label: "Try the move just played", run: w.Runs.TryLast, key: fyne.KeyX},
			{label: "Fewest positions…", run: w.show.Shrink},
			{label: "Pause or resume", run: w.Runs.TogglePause, key: fyne.KeyF7},
			{label: "Stop", run: w.Runs.Stop, key: fyne.KeyF8},
			{label: "Verify", run: w.show.Verify},
			{},
			{label: "Judge moves and games unasked", setting: &w.Prefs.Settings.JudgeMoves},
			{label: "Shorten after solving", setting: &w.Prefs.Settings.ShortenAfter},
			{label: "Trust the engine's mates (upper level)", setting: &w.Prefs.Settings.UpperLevel},
			{},
			{label: "Approve", run: w.Decisions.Approve},
			{label: "Override on the board", run: w.Nav.ArmOverride, key: fyne.KeyV},
			{label: "More time", run: w.Decisions.MoreTime},
			{label: "Skip…", run: w.show.Skip},
			// The dialog opens only after the key's letter has come, which would otherwise be typed into it.
			{label: "Note…", run: func() { w.File.Session.Post(w.show.Note) }, key: fyne.KeyN},
			{label: "Request analysis", run: w.Decisions.RequestHere, key: fyne.KeyA},
			{},
			{label: "Share with workers…", run: func() { dialog.Share(h, w.Sharing) }},
		}},
		{"Game", []command{
			{label: "Open games…", run: w.show.OpenGames, key: fyne.KeyR, chord: true},
			{label: "List the games…", run: w.show.Games},
			{label: "Previous game", run: func() { w.Games.Choose(w.Games.Index - 1) }, key: fyne.KeyLeftBracket},
			{label: "Next game", run: func() { w.Games.Choose(w.Games.Index + 1) }, key: fyne.KeyRightBracket},
			{},
			{label: "Next blunder", run: w.Games.NextBlunder, key: fyne.KeyB},
			{label: "Try again from the blunder", run: w.Games.TryAgain, key: fyne.KeyY},
			{label: "Export the annotated game…", run: w.show.ExportGame},
			{},
			{label: "Practise", run: w.show.Practise, key: fyne.KeyP},
			{label: "Practise my mistakes", run: w.Practice.BringBack, key: fyne.KeyM},
		}},
		{"Guide", []command{
			{label: "Choose a proof, book or study…", run: func() { h.PickFile(w.Guide.Folder(), func(path string) { w.Guide.Use(path, true) }) }, key: fyne.KeyG, chord: true},
			{label: "Go to the proof's root", run: w.Guide.VisitRoot, key: fyne.KeyG},
			{label: "Try its moves first when solving", setting: &w.Prefs.Settings.FollowGuide},
			{label: "Close the guide", run: w.Guide.Close},
			{},
			{label: "Audit a proof…", run: func() { h.PickFile(w.Guide.Folder(), w.audit) }},
			{label: "Open our guides to 1.e3", run: w.Shipped.Open},
		}},
		{"View", []command{
			{label: "Back", run: w.Nav.Back, key: fyne.KeyLeft},
			{label: "Forward", run: w.Nav.Forward, key: fyne.KeyRight},
			{label: "Move above in the table", run: func() { w.Nav.Sibling(-1) }, key: fyne.KeyUp},
			{label: "Move below in the table", run: func() { w.Nav.Sibling(1) }, key: fyne.KeyDown},
			{label: "Root", run: w.Nav.Home, key: fyne.KeyHome},
			{label: "End of the game", run: w.Nav.End, key: fyne.KeyEnd},
			{label: "Play the best move", run: w.pressSpace, key: fyne.KeySpace},
			{label: "Longest defence", run: w.Nav.ShowLongest, key: fyne.KeyL},
			{label: "Next open position", run: w.Nav.NextOpen, key: fyne.KeyO},
			{label: "Next review", run: w.nextReview, key: fyne.KeyR},
			{},
			{label: "Table of replies", run: w.Replies.Toggle, key: fyne.KeyT},
			{label: "Panel", items: w.panelCommands()},
			{label: "Flip the board", run: w.Nav.Flip, key: fyne.KeyF},
			{label: "Show arrows", setting: &w.Prefs.Settings.Arrows},
		}},
		{"Help", []command{
			{label: "Keys and words", run: w.showHelp, key: fyne.KeyF1},
			{label: "About Lastpiece", run: w.showAbout},
		}},
	}
}

const quitLabel = "Quit"

// panelCommands choose a panel by its number.
func (w *window) panelCommands() (commands []command) {
	for i, item := range w.tabs.Content.Items {
		name, _, _ := strings.Cut(item.Text, " (")
		commands = append(commands, command{label: name, key: fyne.KeyName(strconv.Itoa(i + 1)), run: func() { w.showTab(item) }})
	}
	return commands
}

func (w *window) recentFiles() []command {
	files := []command{}
	for _, path := range w.Prefs.Settings.Recent {
		files = append(files, command{label: path, run: func() { w.File.Open(path) }})
	}
	return files
}

func (w *window) installCommands() {
	w.showMenus()
	surface := w.frame.Canvas()
	surface.SetOnTypedKey(w.pressKey)
	// Fyne has shortcuts of its own for these chords. They reach the canvas only when no entry has the keyboard.
	for shortcut, run := range map[fyne.Shortcut]func(){
		&fyne.ShortcutUndo{}: w.Decisions.UndoHere, &fyne.ShortcutPaste{}: w.paste, &fyne.ShortcutCopy{}: w.copyFEN,
	} {
		surface.AddShortcut(shortcut, func(fyne.Shortcut) { w.unlessInDialog(run)() })
	}
}

func (w *window) unlessInDialog(run func()) func() {
	return func() {
		if !w.InDialog() {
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
			item.Checked, item.Action = *c.setting, func() { w.Prefs.Toggle(c.setting) }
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
