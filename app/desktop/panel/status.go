package panel

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
)

// A StatusBar shows the run on the left, and on the right the latest notice and the work in the background.
type StatusBar struct {
	tasks   *model.Tasks
	builder *model.TableBuilder
	runs    *model.Runner
	sharing *model.Sharing
	notices *model.Notices

	Content      *fyne.Container
	Run, Notice  *sheet.Strip
	Action       *widget.Button
	task, Tables *backgroundBar
}

// A backgroundBar is a text with one button, for work beside the run.
type backgroundBar struct {
	Content *fyne.Container
	text    *sheet.Strip
	Button  *widget.Button
	// room holds the text's width, which is at least narrowest.
	room      *canvas.Rectangle
	narrowest float32
}

func newBackgroundBar(width float32, icon fyne.Resource, tapped func()) *backgroundBar {
	b := &backgroundBar{text: sheet.NewStrip(theme.SizeNameText, fyne.TextAlignTrailing), Button: &widget.Button{Icon: icon, Importance: widget.LowImportance, OnTapped: tapped}}
	b.room, b.narrowest = &canvas.Rectangle{}, width
	b.fit(width)
	b.Content = container.NewHBox(container.NewStack(b.room, b.text), b.Button)
	b.Content.Hide()
	return b
}

// fit makes room for the text, up to a limit, and reports whether that has changed the width.
func (b *backgroundBar) fit(limit float32) bool {
	before := b.room.MinSize().Width
	b.room.SetMinSize(fyne.NewSize(max(b.narrowest, min(b.text.Width(), limit)), 0))
	return b.room.MinSize().Width != before
}

func NewStatusBar(tasks *model.Tasks, builder *model.TableBuilder, runs *model.Runner, sharing *model.Sharing, notices *model.Notices) *StatusBar {
	s := &StatusBar{
		tasks: tasks, builder: builder, runs: runs, sharing: sharing, notices: notices,
		Run:    sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading),
		Notice: sheet.NewStrip(theme.SizeNameText, fyne.TextAlignTrailing),
		task:   newBackgroundBar(340, theme.CancelIcon(), func() { tasks.Running[len(tasks.Running)-1].Cancel() }),
		Tables: newBackgroundBar(250, theme.MediaPauseIcon(), builder.TogglePause),
		Action: &widget.Button{Importance: widget.HighImportance},
	}
	s.Action.Hide()
	right := container.NewHBox(widgets.Strut(0, 32), s.Action, s.task.Content, s.Tables.Content)
	s.Content = container.NewBorder(nil, nil, nil, right, container.New(noticeFirst{s.Notice}, s.Run, s.Notice))
	s.showRun()
	model.ListenTo(s.showRun, &runs.Changed, &runs.Progressed, &sharing.Changed)
	notices.Changed.Listen(s.showNotice)
	tasks.Changed.Listen(s.showTask)
	builder.Changed.Listen(s.showTables)
	return s
}

// noticeFirst gives a notice the room that it needs, and the run the rest.
type noticeFirst struct{ notice *sheet.Strip }

func (noticeFirst) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return widgets.Halves{}.MinSize(objects)
}

func (l noticeFirst) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const leastRunShare = 0.14
	widgets.Halves{Share: max(leastRunShare, 1-l.notice.Width()/max(1, size.Width))}.Layout(objects, size)
}

func (s *StatusBar) showRun() {
	runs := s.runs
	var queued string
	if len(runs.Queue) > 0 {
		queued = fmt.Sprintf("%d queued", len(runs.Queue))
	}
	switch progress := runs.Progress; {
	case runs.Paused:
		s.Run.SetCells(widgets.Marked(theme.MediaPauseIcon(), "Paused"), widgets.Muted(display.Joined(queued, "saved", s.sharing.Text())))
	case runs.Current == nil:
		s.Run.SetCells(widgets.Muted(display.Joined("Idle", "saved", s.sharing.Text())))
	case progress.Request.ID != 0:
		s.Run.SetCells(widgets.Marked(style.Running, string(model.Answering)+" "+display.LineTail(progress.Request.Line)),
			widgets.Muted(display.Joined(display.RequestProgress(progress), queued)))
	default:
		var workers, speed, open string
		if len(progress.Workers) > 0 {
			workers = display.Counted(len(progress.Workers), "worker") + ": " + progress.Workers[0].Activity
		}
		if runs.Speed > 0 {
			speed = display.Nodes(runs.Speed) + " nodes/s"
		}
		if progress.Open > 0 {
			open = fmt.Sprintf("%d open", progress.Open)
		}
		s.Run.SetCells(widgets.Marked(style.Running, string(runs.Current.Kind)+" "+runs.Current.Subject()),
			widgets.Muted(display.Joined(runs.Current.Timing(progress.Elapsed), workers, speed, open, queued)))
	}
}

func (s *StatusBar) showNotice() {
	notice, cell := s.notices.Notice, widgets.Plain
	if notice.Warning {
		cell = widgets.Flawed
	}
	s.Notice.SetCells(cell(display.OneLine(notice.Text)))
	s.Action.Text, s.Action.Hidden = notice.Label, notice.Action == nil
	s.Action.OnTapped = func() {
		s.notices.Say("")
		notice.Action()
	}
	s.Content.Refresh()
}

func (s *StatusBar) showTask() {
	running := s.tasks.Running
	if len(running) > 0 {
		latest := running[len(running)-1]
		s.task.text.SetCells(widgets.Marked(style.Running, latest.Title), widgets.Muted(latest.Progress))
	}
	// More than this share could make the window grow.
	const widestShare = 0.45
	resized := s.task.fit(widestShare * s.Content.Size().Width)
	if widgets.Reveal(s.task.Content, len(running) > 0) || resized {
		s.Content.Refresh()
	}
}

func (s *StatusBar) showTables() {
	if widgets.Reveal(s.Tables.Content, s.builder.Unfinished()) {
		s.Content.Refresh()
	}
	icon, state := theme.MediaPauseIcon(), "Building endgame tables"
	if s.builder.Paused {
		icon, state = theme.MediaPlayIcon(), "Endgame tables paused"
	}
	if s.Tables.Button.Icon != icon {
		s.Tables.Button.SetIcon(icon)
	}
	s.Tables.text.SetCells(widgets.Muted(fmt.Sprintf("%s: %d of %d", state, s.builder.Progress.Done, s.builder.Progress.Total)))
}
