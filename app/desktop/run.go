// Package desktop is the window. It holds no solving logic: it asks solverctl, and never waits for the answer.
package desktop

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"lastpiece/app/desktop/boardview"
	"lastpiece/app/desktop/style"
	"lastpiece/assets"
	"lastpiece/board"
	"lastpiece/enginepool"
)

const appID = "org.lastpiece.Lastpiece"

// Options are the command line's flags. A zero value leaves the choice to the saved settings.
type Options struct {
	Database  string
	Tablebase string
	Engine    string
	Threads   int
	Memory    enginepool.Bytes
	Version   string
}

// Run opens the window, and returns when it is closed or ctx is done. It must be called on the main goroutine.
func Run(ctx context.Context, options Options) error {
	app.SetMetadata(fyne.AppMetadata{
		ID: appID, Name: "Lastpiece", Version: options.Version,
		Icon:       fyne.NewStaticResource("icon.png", assets.Icon),
		Migrations: map[string]bool{"fyneDo": true},
	})
	program := app.NewWithID(appID)
	program.Settings().SetTheme(style.Theme(style.System))
	frame := program.NewWindow("Lastpiece")
	view, position := boardview.New(), board.Start(board.Antichess)
	view.OnMove = func(move board.Move) {
		position.Play(move)
		view.SetPosition(position, move)
	}
	frame.SetContent(view)
	defer context.AfterFunc(ctx, func() { fyne.Do(program.Quit) })()
	frame.ShowAndRun()
	return nil
}
