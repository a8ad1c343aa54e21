package desktop

import (
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/desktop/style"
	"lastpiece/app/phrase"
)

// noticeTime is long enough to read a notice and reach for its button.
const noticeTime = 12 * time.Second

// A statusBar shows the run on the left, and the latest notice on the right.
type statusBar struct {
	w           *window
	content     *fyne.Container
	run, notice *sheet.Strip
	action      *widget.Button
	// notices counts them, so that an old one's timer leaves a newer one alone.
	notices int
}

func newStatusBar(w *window) *statusBar {
	s := &statusBar{
		w:      w,
		run:    sheet.NewStrip(theme.SizeNameText, fyne.TextAlignLeading),
		notice: sheet.NewStrip(theme.SizeNameText, fyne.TextAlignTrailing),
		action: &widget.Button{Importance: widget.HighImportance},
	}
	s.action.Hide()
	right := container.NewHBox(strut(0, 32), s.action, w.chores.content, w.tables.content)
	s.content = container.NewBorder(nil, nil, nil, right, container.New(halves{0.48}, s.run, s.notice))
	s.showRun()
	return s
}

func (s *statusBar) showRun() {
	runs := s.w.runs
	var queued string
	if len(runs.queue) > 0 {
		queued = fmt.Sprintf("%d queued", len(runs.queue))
	}
	switch progress := runs.progress; {
	case runs.paused:
		s.run.SetCells(marked(theme.MediaPauseIcon(), "Paused"), muted(joined(queued, "saved", s.w.sharing.text())))
	case runs.current == nil:
		s.run.SetCells(muted(joined("Idle", "saved", s.w.sharing.text())))
	case progress.Request.ID != 0:
		s.run.SetCells(marked(style.Running, string(answering)+" "+lineTail(progress.Request.Line)),
			muted(joined(answerText(progress), queued)))
	default:
		var workers, speed, open string
		if len(progress.Workers) > 0 {
			workers = phrase.Counted(len(progress.Workers), "worker") + ": " + progress.Workers[0].Activity
		}
		if runs.speed > 0 {
			speed = phrase.Nodes(runs.speed) + " nodes/s"
		}
		if progress.Open > 0 {
			open = fmt.Sprintf("%d open", progress.Open)
		}
		s.run.SetCells(marked(style.Running, string(runs.current.kind)+" "+runs.current.subject()),
			muted(joined(progress.Elapsed.Truncate(time.Second).String(), workers, speed, open, queued)))
	}
}

func (s *statusBar) say(text string) { s.post(plain(text), "", nil) }

func (s *statusBar) warn(text string) {
	s.post(flawed(text), "", nil)
}

// offer is a notice with a button.
func (s *statusBar) offer(text, label string, action func()) { s.post(plain(text), label, action) }

func (s *statusBar) post(notice sheet.Cell, label string, action func()) {
	s.notices++
	this := s.notices
	notice.Text = oneLine(notice.Text)
	s.notice.SetCells(notice)
	s.action.Text, s.action.Hidden = label, action == nil
	s.action.OnTapped = func() {
		s.say("")
		action()
	}
	s.content.Refresh()
	if session := s.w.session; notice.Text != "" {
		time.AfterFunc(noticeTime, func() {
			session.tell(func() {
				if s.notices == this {
					s.say("")
				}
			})
		})
	}
}
