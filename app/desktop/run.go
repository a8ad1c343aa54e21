// Package desktop is the window: it puts the panels and dialogs together round a model, and has the menus and keys.
package desktop

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"lastpiece/app/desktop/model"
	"lastpiece/app/userdata"
	"lastpiece/assets"
	"lastpiece/solutions"
)

const appID = "org.lastpiece.Lastpiece"

// Run opens the window, and returns when it is closed or ctx is done. It must be called on the main goroutine.
func Run(ctx context.Context, options model.Options) (err error) {
	if options.DefaultDatabase, err = userdata.Database(""); err != nil {
		return err
	}
	options.Defaults, options.Guides = userdata.Options(""), solutions.Guides
	options.Defaults.Engine = model.AutoEngine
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
	idle := &idleLoop{ctx: open}
	news := &mailbox{deliver: idle.deliver}
	w := newWindow(program, options, news.post)
	w.awaitNews = news.emptyUntil
	// An entry's cursor blinks.
	w.closing, idle.busy = closing, func() bool { return w.frame.Canvas().Focused() != nil }
	program.Lifecycle().SetOnEnteredForeground(func() { w.behind = false })
	program.Lifecycle().SetOnExitedForeground(func() { w.behind = true })
	program.Lifecycle().SetOnStarted(func() {
		w.File.Start()
		idle.stayAwake()
		context.AfterFunc(ctx, func() { w.post(w.quit) })
	})
	w.frame.ShowAndRun()
	return w.File.Close()
}
