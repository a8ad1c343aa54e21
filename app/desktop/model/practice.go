package model

import (
	"fmt"
	"math/rand/v2"
	"time"

	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl/solution"
)

// replyDelay lets the player see their own move land before the defence comes.
const replyDelay = 350 * time.Millisecond

// A Practice has the user play the winner from memory.
type Practice struct {
	m        *Model
	Defender Defender
	dice     *rand.Rand
	From     Cursor
	// Round is nil outside practice.
	Round         *round
	Played, Clean int

	Prompt, Feedback string
	Tone             tone
	YourMove         bool
	// Toggled fires when practice begins or ends.
	Changed, Toggled Signal
}

// A round is one line of practice.
type round struct {
	missed, over bool
	// Shown is a wrong move, or the right one that was asked for.
	Shown board.Move
}

// A tone is that of the feedback.
type tone uint8

// The tones.
const (
	Neutral tone = iota
	Praise
	Blame
)

func (p *Practice) end() {
	if p.Active() {
		p.Round = nil
		p.Toggled.Fire()
	}
}

func (p *Practice) ask(prompt string, yourMove bool) {
	p.Prompt, p.YourMove = prompt, yourMove
	p.Changed.Fire()
}

func (p *Practice) say(text string, tone tone) {
	p.Feedback, p.Tone = text, tone
	p.Changed.Fire()
}

func (p *Practice) Active() bool { return p.Round != nil }

// Toggle starts from the board's position if there is a proven win to play there, and else from the solution's root.
func (p *Practice) Toggle() {
	if p.Active() {
		p.m.Nav.Visit(p.m.Nav.Cursor)
		return
	}
	p.m.Nav.WithView(func(view solution.View) {
		summary, _ := p.m.Solutions.Current()
		switch {
		case view.State == solution.Proven && view.Plies > 1:
			p.From = p.m.Nav.Cursor
		case summary.Result.State == solution.Proven:
			p.From = cursorAtRoot(summary.Solution)
		default:
			p.m.Notices.Say("Practice needs a proven position. Press Solve first.")
			return
		}
		p.From.Line, p.Played, p.Clean = p.From.Played(), 0, 0
		p.m.Nav.Following = false
		p.m.Nav.Bottom = p.From.Winner
		p.Begin()
	})
}

func (p *Practice) Begin() {
	p.Round = &round{}
	p.say("", Neutral)
	p.step(p.From)
	p.Toggled.Fire()
}

// step goes to a position, and on from it: to the end of the round, the player's turn or the defence.
func (p *Practice) step(to Cursor) {
	this := p.Round
	this.Shown = board.NoMove
	p.m.Nav.goTo(to)
	p.m.Nav.WithView(func(view solution.View) {
		position := to.Position()
		switch {
		case p.Round != this:
		case position.Outcome() != board.Ongoing || len(view.Rows) == 0:
			p.finish(display.Outcome(position.Outcome()))
		case to.WinnerToMove():
			p.ask(fmt.Sprintf("Your move: win in #%d", view.Plies.Moves()), true)
		default:
			p.ask(position.Turn().Title()+" defends…", false)
			reply := p.Defender.Defend(position, view.Rows, p.m.Prefs.Settings.Missed, p.dice)
			p.m.File.Session.after(replyDelay, func() {
				if p.Round == this {
					p.step(to.After(reply))
				}
			})
		}
	})
}

func (p *Practice) try(move board.Move) {
	at := p.m.Nav.Cursor
	if !at.WinnerToMove() {
		return
	}
	p.m.Nav.WithView(func(view solution.View) {
		if !p.Active() || p.m.Nav.Cursor.Ply != at.Ply {
			return
		}
		right, remark := Judge(at.Position(), view, move)
		if right {
			p.say(remark, Praise)
			p.step(at.After(move))
			return
		}
		p.say(remark+" Try again.", Blame)
		p.miss(move)
	})
}

func (p *Practice) ShowMove() {
	p.m.Nav.WithView(func(view solution.View) {
		if p.Active() && view.Move != board.NoMove {
			position := p.m.Nav.Cursor.Position()
			p.say("The solution plays "+position.SAN(view.Move)+".", Neutral)
			p.miss(view.Move)
		}
	})
}

func (p *Practice) miss(shown board.Move) {
	p.Round.missed, p.Round.Shown = true, shown
	p.m.Prefs.Settings.Missed.Record(p.m.Nav.Cursor.Played(), p.From.Ply)
	p.m.Prefs.Keep()
	p.m.Nav.ArrowsChanged.Fire()
}

func (p *Practice) finish(outcome string) {
	p.Round.over = true
	p.Played++
	if p.Round.missed {
		p.say("This line will come back more often.", Neutral)
	} else {
		p.Clean++
		p.m.Prefs.Settings.Missed.Forgive(p.m.Nav.Cursor.Played(), p.From.Ply)
		p.say("Without a mistake.", Praise)
	}
	p.ask(outcome, false)
	p.m.Prefs.Keep()
}

// Press is what the space bar does: show the move, or after the last one go on.
func (p *Practice) Press() {
	if p.Round.over {
		p.Begin()
		return
	}
	p.ShowMove()
}
