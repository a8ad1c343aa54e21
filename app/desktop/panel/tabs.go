// Package panel has the parts of the window, one a file. Each is given the parts of the model that it shows.
package panel

import (
	"fyne.io/fyne/v2/container"

	"lastpiece/app/desktop/model"
	"lastpiece/board"
	"lastpiece/solverctl/replies"
)

// A Tab is what the panels below the moves table share. Only the one on show is kept up to date.
type Tab struct {
	Item    *container.TabItem
	Showing bool
	// shown fires when the tab comes into view or leaves it, and retitled when its item's text has changed.
	shown, retitled model.Signal
	// suggest, unless nil, gives the moves that the panel would have drawn on the board.
	suggest func() []board.Move
}

// Tabs hold those panels.
type Tabs struct {
	Content *container.AppTabs
	all     []*Tab
}

// NewTabs shows the first. Practice hides them all.
func NewTabs(nav *model.Navigator, practice *model.Practice, all ...*Tab) *Tabs {
	var items []*container.TabItem
	for _, each := range all {
		items = append(items, each.Item)
	}
	t := &Tabs{container.NewAppTabs(items...), all}
	for _, each := range all {
		each.retitled.Listen(t.Content.Refresh)
	}
	update := func() {
		for _, each := range all {
			if showing := t.Content.Selected() == each.Item && !practice.Active(); showing != each.Showing {
				each.Showing = showing
				each.shown.Fire()
			}
		}
		nav.ArrowsChanged.Fire()
	}
	t.Content.OnSelected = func(*container.TabItem) { update() }
	practice.Toggled.Listen(update)
	update()
	return t
}

// Suggestions are those of the panel on show.
func (t *Tabs) Suggestions() []board.Move {
	for _, each := range t.all {
		if each.Showing && each.suggest != nil {
			return each.suggest()
		}
	}
	return nil
}

// Dialogs open the dialogs that panels have buttons for.
type Dialogs struct {
	Verify, Export, Practise, Rename, NewSolution, Skip, Note, Shrink func()
	OpenGames, Games, ExportGame, SaveReplies                         func()
	Target                                                            func(replies.Reply)
}
