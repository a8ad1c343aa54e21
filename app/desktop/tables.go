package desktop

import (
	"context"
	"errors"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/sheet"
	"lastpiece/solverctl"
)

// A tableBuilder builds the missing endgame tables in the background, and shows that in the status bar.
type tableBuilder struct {
	w       *window
	content *fyne.Container
	text    *sheet.Strip
	pause   *widget.Button

	paused   bool
	progress solverctl.TableProgress
	// cancel is nil while nothing is being built.
	cancel func()
}

func newTableBuilder(w *window) *tableBuilder {
	b := &tableBuilder{w: w, text: sheet.NewStrip(theme.SizeNameText, fyne.TextAlignTrailing)}
	b.pause = &widget.Button{Icon: theme.MediaPauseIcon(), Importance: widget.LowImportance, OnTapped: func() {
		b.paused = !b.paused
		b.steer()
	}}
	b.content = container.NewHBox(atLeast(250, 0, b.text), b.pause)
	b.content.Hide()
	return b
}

// restart follows a change of session, which has ended the building.
func (b *tableBuilder) restart() {
	b.cancel, b.progress = nil, solverctl.TableProgress{}
	b.steer()
}

// steer starts or ends the building, to match the setting and the pause button.
func (b *tableBuilder) steer() {
	defer b.show()
	s, wanted := b.w.session, b.w.settings.BuildTables && !b.paused
	if b.cancel != nil && !wanted {
		b.cancel()
	}
	if b.cancel != nil || !wanted {
		return
	}
	b.cancel = ask(s, func(ctx context.Context, bench *solverctl.Workbench) (solverctl.TableProgress, error) {
		err := bench.BuildTables(ctx, func(progress solverctl.TableProgress) { s.tell(func() { b.hear(progress) }) })
		return bench.Tables(), err
	}, func(progress solverctl.TableProgress, err error) {
		b.cancel = nil
		b.hear(progress)
		switch {
		case errors.Is(err, context.Canceled):
			b.steer()
		case err != nil:
			b.paused = true
			b.w.status.warn("Cannot build the endgame tables. " + explain(err))
			b.show()
		}
	})
}

func (b *tableBuilder) hear(progress solverctl.TableProgress) {
	if progress.Done == b.progress.Done && progress.Total == b.progress.Total {
		return
	}
	b.progress = progress
	b.show()
	// A capture leads from one more piece into a table.
	if position := b.w.cursor.position(); position.Occupied().Count() <= solverctl.StandardTablePieces+1 || b.w.sight.view.TablesMissing {
		b.w.look()
	}
}

// damaged has a table built again that has turned out to be damaged.
func (b *tableBuilder) damaged(err error) {
	b.w.status.warn(sentence(err.Error()))
	b.w.tabs.log.note(b.w.cursor.target(), err.Error())
	b.steer()
}

func (b *tableBuilder) show() {
	if reveal(b.content, b.w.settings.BuildTables && b.progress.Done < b.progress.Total) {
		b.w.status.content.Refresh()
	}
	icon, state := theme.MediaPauseIcon(), "Building endgame tables"
	if b.paused {
		icon, state = theme.MediaPlayIcon(), "Endgame tables paused"
	}
	if b.pause.Icon != icon {
		b.pause.SetIcon(icon)
	}
	b.text.SetCells(muted(fmt.Sprintf("%s: %d of %d", state, b.progress.Done, b.progress.Total)))
}
