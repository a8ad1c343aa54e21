package desktop

import (
	"fmt"
	"math/rand/v2"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/boardview"
	"lastpiece/app/desktop/practice"
	"lastpiece/app/desktop/style"
	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// replyDelay lets the player see their own move land before the defence comes.
const replyDelay = 350 * time.Millisecond

// A practicePanel takes the place of the tables while the user plays the winner from memory.
type practicePanel struct {
	w       *window
	content fyne.CanvasObject

	prompt   *widget.RichText
	feedback *widget.Label
	tally    *style.Hint
	defender choice[practice.Defender]
	hint     *widget.Button
	dice     *rand.Rand

	from cursor
	// round is nil outside practice.
	round         *round
	played, clean int
}

// A round is one line of practice.
type round struct {
	missed, over bool
	arrows       []boardview.Arrow
}

func newPracticePanel(w *window) *practicePanel {
	p := &practicePanel{
		w: w, prompt: widget.NewRichText(), feedback: paragraph(""), tally: style.NewHint("", fyne.TextAlignCenter),
		defender: newChoice(practice.Random, func(d practice.Defender) string { return string(d) }, practice.Random, practice.Longest),
		dice:     rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())),
	}
	p.feedback.Alignment = fyne.TextAlignCenter
	p.hint = widget.NewButton("Show the move", p.showMove)
	buttons := container.NewHBox(p.hint, primaryButton("Next line", p.begin), widget.NewButton("End practice", p.toggle))
	p.content = style.Card(container.NewVBox(
		layout.NewSpacer(), p.prompt, atLeast(0, 64, p.feedback), container.NewCenter(buttons),
		layout.NewSpacer(), container.NewCenter(p.defender.radio), p.tally))
	p.content.Hide()
	return p
}

func (p *practicePanel) active() bool { return p.round != nil }

func (p *practicePanel) arrows() []boardview.Arrow { return p.round.arrows }

// toggle starts from the board's position if there is a proven win to play there, and else from the solution's root.
func (p *practicePanel) toggle() {
	w := p.w
	if p.active() {
		w.visit(w.cursor)
		return
	}
	w.withView(func(view solverctl.View) {
		summary, _ := w.summary()
		switch {
		case view.State == solverctl.Proven && view.Plies > 1:
			p.from = w.cursor
		case summary.Result.State == solverctl.Proven:
			p.from = cursorAtRoot(summary.Solution)
		default:
			w.status.say("Practice needs a proven position. Press Solve first.")
			return
		}
		p.from.line, p.played, p.clean = p.from.played(), 0, 0
		w.tabs.progress.stopFollowing()
		w.board.view.SetBottom(p.from.winner)
		w.study.Hide()
		p.content.Show()
		p.begin()
	})
}

func (p *practicePanel) end() {
	if p.active() {
		p.round = nil
		p.content.Hide()
		p.w.study.Show()
		p.w.tabs.reload()
	}
}

func (p *practicePanel) begin() {
	p.round = &round{}
	p.say("", widget.MediumImportance)
	p.step(p.from)
}

// step goes to a position, and on from it: to the end of the round, the player's turn or the defence.
func (p *practicePanel) step(to cursor) {
	w, this := p.w, p.round
	this.arrows = nil
	w.goTo(to)
	w.withView(func(view solverctl.View) {
		position := to.position()
		switch {
		case p.round != this:
		case position.Outcome() != board.Ongoing || len(view.Rows) == 0:
			p.finish(outcomeText(position.Outcome()))
		case to.winnerToMove():
			p.ask(fmt.Sprintf("Your move: win in #%d", view.Plies.Moves()), true)
		default:
			p.ask(position.Turn().Title()+" defends…", false)
			reply, s := p.defender.value().Defend(position, view.Rows, w.settings.Missed, p.dice), w.session
			time.AfterFunc(replyDelay, func() {
				s.tell(func() {
					if p.round == this {
						p.step(to.after(reply))
					}
				})
			})
		}
	})
}

func (p *practicePanel) try(move board.Move) {
	w := p.w
	at := w.cursor
	if !at.winnerToMove() {
		return
	}
	w.withView(func(view solverctl.View) {
		if !p.active() || w.cursor.ply != at.ply {
			return
		}
		right, remark := practice.Judge(at.position(), view, move)
		if right {
			p.say(remark, widget.SuccessImportance)
			p.step(at.after(move))
			return
		}
		p.say(remark+" Try again.", widget.DangerImportance)
		p.miss(boardview.ArrowOf(move, boardview.Red))
	})
}

func (p *practicePanel) showMove() {
	p.w.withView(func(view solverctl.View) {
		if p.active() && view.Move != board.NoMove {
			position := p.w.cursor.position()
			p.say("The solution plays "+position.SAN(view.Move)+".", widget.MediumImportance)
			p.miss(boardview.ArrowOf(view.Move, boardview.Green))
		}
	})
}

func (p *practicePanel) miss(arrow boardview.Arrow) {
	p.round.missed, p.round.arrows = true, []boardview.Arrow{arrow}
	p.w.settings.Missed.Record(p.w.cursor.played(), p.from.ply)
	p.w.keepSettings()
	p.w.board.showArrows()
}

func (p *practicePanel) finish(outcome string) {
	p.round.over = true
	p.played++
	if p.round.missed {
		p.say("This line will come back more often.", widget.MediumImportance)
	} else {
		p.clean++
		p.w.settings.Missed.Forgive(p.w.cursor.played(), p.from.ply)
		p.say("Without a mistake.", widget.SuccessImportance)
	}
	p.ask(outcome, false)
	p.w.keepSettings()
}

// press is what the space bar does: show the move, or after the last one go on.
func (p *practicePanel) press() {
	if p.round.over {
		p.begin()
		return
	}
	p.showMove()
}

func (p *practicePanel) ask(prompt string, yourMove bool) {
	p.prompt.Segments = []widget.RichTextSegment{&widget.TextSegment{Text: prompt, Style: widget.RichTextStyle{
		Alignment: fyne.TextAlignCenter, SizeName: theme.SizeNameHeadingText, TextStyle: fyne.TextStyle{Bold: true},
	}}}
	p.prompt.Refresh()
	enable(p.hint, yourMove)
	p.tally.SetText(fmt.Sprintf("Practising %s · %s played, %d without a mistake", lineTail(p.from.line), phrase.Counted(p.played, "line"), p.clean))
}

func (p *practicePanel) say(text string, importance widget.Importance) {
	p.feedback.Importance = importance
	p.feedback.SetText(text)
}
