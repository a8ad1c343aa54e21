// Package desktop is the window. It holds no solving logic: it asks solverctl, and never waits for the answer.
//
// Everything here runs on Fyne's goroutine, except the functions that a session is given to run in the background.
package desktop

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"lastpiece/app/userdata"
	"lastpiece/assets"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

const appID = "org.lastpiece.Lastpiece"

// Options say what the window opens, and with which means.
type Options struct {
	// These are the command line's flags. A zero value leaves the choice to the saved settings.
	Database  string
	Tablebase string
	Engine    string
	Threads   int
	Memory    enginepool.Bytes

	Version string

	// defaultDatabase is opened when no other file is given or remembered. The settings are saved beside it.
	defaultDatabase string
	// defaults hold where neither a flag nor a setting says otherwise.
	defaults solverctl.Options
}

// Run opens the window, and returns when it is closed or ctx is done. It must be called on the main goroutine.
func Run(ctx context.Context, options Options) (err error) {
	if options.defaultDatabase, err = userdata.Database(""); err != nil {
		return err
	}
	options.defaults = userdata.Options("")
	options.defaults.Engine = autoEngine
	app.SetMetadata(fyne.AppMetadata{
		ID: appID, Name: "Lastpiece", Version: options.Version,
		Icon:       fyne.NewStaticResource("icon.png", assets.Icon),
		Migrations: map[string]bool{"fyneDo": true},
	})
	program := app.NewWithID(appID)
	// Fyne 2.7 can hang for good on quitting, when it queues this hook as it closes its queue. The hook only saves
	// Fyne's preferences, which we do not use.
	if lifecycle, ok := program.Lifecycle().(interface{ SetOnStoppedHookExecuted(func()) }); ok {
		lifecycle.SetOnStoppedHookExecuted(nil)
	}
	open, closing := context.WithCancel(ctx)
	defer closing()
	idle := &dozer{ctx: open}
	w := newWindow(program, options, (&mailbox{deliver: idle.deliver}).post)
	// An entry's cursor blinks.
	w.closing, idle.busy = closing, func() bool { return w.frame.Canvas().Focused() != nil }
	program.Lifecycle().SetOnEnteredForeground(func() { w.behind = false })
	program.Lifecycle().SetOnExitedForeground(func() { w.behind = true })
	program.Lifecycle().SetOnStarted(func() {
		w.start()
		idle.stayAwake()
		context.AfterFunc(ctx, func() { w.post(w.quit) })
	})
	w.frame.ShowAndRun()
	return w.close()
}
