package model

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/analysis"
	"lastpiece/solverctl/solution"
)

const (
	// replyDelay lets the player see their own move land before the answer comes.
	replyDelay = 350 * time.Millisecond
	// maxMistakes is how many positions wait to come back. The oldest make room.
	maxMistakes = 200
	// heldDraw is for how many plies a draw is played out, since most would go on to the 50-move rule.
	heldDraw = 20
)

// A Drill is what is practised.
type Drill string

// The drills.
const (
	Winning   Drill = "Play the winner"
	Defending Drill = "Play the defence"
	Mistakes  Drill = "My mistakes"
)

// A Practice has the user play one side from memory.
type Practice struct {
	m        *Model
	Drill    Drill
	Defender Defender
	dice     *rand.Rand
	// From is where each line starts, and before where the user stood, which counts if that is no proven position.
	From, before Cursor
	// Round is nil outside practice.
	Round         *round
	Played, Clean int

	Prompt, Feedback string
	Tone             tone
	YourMove         bool
	// Toggled fires when practice begins or ends.
	Changed, Toggled Signal
}

// A round is one line of practice, or one position that was missed before.
type round struct {
	player       board.Color
	missed, over bool
	// Shown is a wrong move with its Refutation, or the right one that was asked for.
	Shown, Refutation board.Move
	// cancel, which may be nil, ends the search of the player's move.
	cancel context.CancelFunc
}

func (r *round) abandon() {
	if r != nil && r.cancel != nil {
		r.cancel()
	}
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
		p.Round.abandon()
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

// Waiting counts the positions that were missed and have not been found since.
func (p *Practice) Waiting() int { return len(p.m.Prefs.Settings.Mistakes) }

// Toggle starts from the board's position if there is a proven win to play there, and else from the solution's root.
func (p *Practice) Toggle() {
	if p.Active() {
		c := p.m.Nav.Cursor
		c.winnerChosen = p.before.winnerChosen
		if p.Drill == Mistakes {
			c = p.before
		}
		p.m.Nav.Visit(c)
		return
	}
	p.m.Nav.WithView(func(view solution.View) {
		summary, _ := p.m.Solutions.Current()
		switch {
		case view.State == solution.Proven && view.Plies > 1:
			p.start(p.m.Nav.Cursor, Winning)
		case summary.Result.State == solution.Proven:
			p.start(cursorAtRoot(summary.Solution), Winning)
		default:
			p.m.Notices.Say("Practice needs a proven position. Press Solve first.")
		}
	})
}

// BringBack starts on the positions that were missed.
func (p *Practice) BringBack() { p.start(p.m.Nav.Cursor, Mistakes) }

func (p *Practice) retry(target solution.Target) {
	p.Defender = Longest
	p.start(p.m.Nav.CursorFor(target), Winning)
}

func (p *Practice) start(from Cursor, drill Drill) {
	if !p.Active() {
		p.before = p.m.Nav.Cursor
	}
	from.Line, from.winnerChosen = from.Played(), true
	p.From, p.Played, p.Clean, p.m.Nav.Following = from, 0, 0, false
	p.Choose(drill)
}

// Choose starts a round of another drill.
func (p *Practice) Choose(drill Drill) {
	p.Drill = drill
	p.Begin()
}

// Begin starts the next round.
func (p *Practice) Begin() {
	from, found := p.From, true
	p.Round.abandon()
	p.Round = &round{player: from.Winner}
	switch p.Drill {
	case Defending:
		p.Round.player = from.Winner.Other()
	case Mistakes:
		from, found = p.nextMistake()
		p.Round.player = new(from.Position()).Turn()
	case Winning:
	}
	p.say("", Neutral)
	if found {
		p.m.Nav.Bottom = p.Round.player
		p.step(from)
	} else {
		p.Round.over = true
		p.ask("No mistakes are waiting", false)
	}
	p.Toggled.Fire()
}

// nextMistake takes the one that has waited longest, and puts it last.
func (p *Practice) nextMistake() (Cursor, bool) {
	for waiting := &p.m.Prefs.Settings.Mistakes; len(*waiting) > 0; {
		c, found := cursorAt((*waiting)[0], p.m.Solutions.All)
		*waiting = (*waiting)[1:]
		if found {
			c.winnerChosen, *waiting = true, append(*waiting, c.place(c.Winner))
			return c, true
		}
	}
	return p.From, false
}

// step goes to a position, and on from it: to the end of the round, the player's turn or the machine's move.
func (p *Practice) step(to Cursor) {
	this := p.Round
	this.Shown, this.Refutation = board.NoMove, board.NoMove
	p.m.Nav.goTo(to)
	p.m.Nav.WithView(func(view solution.View) {
		position, found := to.Position(), p.m.Nav.Lookup.Analysis
		switch {
		case p.Round != this:
		case position.Outcome() != board.Ongoing:
			p.finish(display.Outcome(position.Outcome()))
		case position.Turn() == this.player:
			p.ask(promptAt(position, view), true)
		case view.State != solution.Proven && (!found.Holds(this.player) || to.Ply-p.From.Ply >= heldDraw):
			p.finish(display.WhoWins(position, found.Verdict))
		default:
			p.ask(position.Turn().Title()+" moves…", false)
			reply := view.Move
			if view.State != solution.Proven {
				reply = cmp.Or(found.Best(), found.Moves[0].Move)
			} else if !to.WinnerToMove() {
				reply = p.Defender.Defend(position, view.Rows, p.m.Prefs.Settings.Missed, p.dice)
			}
			p.m.File.Session.after(replyDelay, func() {
				if p.Round == this {
					p.step(to.After(reply))
				}
			})
		}
	})
}

func promptAt(position board.Position, view solution.View) string {
	switch {
	case view.State != solution.Proven:
		return "Your move: find the best"
	case view.Winner == position.Turn():
		return fmt.Sprintf("Your move: win by move %d", position.EndsOnMove(view.Plies))
	}
	return fmt.Sprintf("Your move: hold out until move %d", position.EndsOnMove(view.Plies))
}

// try puts any move but the solution's to the prover.
func (p *Practice) try(move board.Move) {
	at, this := p.m.Nav.Cursor, p.Round
	position := at.Position()
	view, known := p.m.Nav.View()
	switch {
	case !p.YourMove || !known:
		return
	case view.State == solution.Proven && move == MainMove(view, at.WinnerToMove()):
		p.accept(move, position.SAN(move)+" is right.")
		return
	}
	p.say("Checking "+position.SAN(move)+"…", Neutral)
	p.ask(p.Prompt, false)
	options := analysis.Options{Nodes: besideRunNodes, Threads: p.m.Runs.spareThreads()}
	this.cancel = Ask(p.m.File.Session, func(ctx context.Context, bench *solverctl.Workbench) (analysis.Trial, error) {
		return bench.Analyser.Try(ctx, at.Played(), move, options)
	}, func(trial analysis.Trial, err error) {
		if p.Round != this {
			return
		}
		p.ask(p.Prompt, true)
		switch tone, remark := Judge(view, trial); {
		case err != nil:
			p.say(Explain(err), Blame)
		case tone == Praise:
			p.accept(move, remark)
		case tone == Blame:
			p.say(remark+" Try again.", Blame)
			p.miss(move, append(trial.Refutation, board.NoMove)[0])
		default:
			p.say(remark+" Try another.", Neutral)
		}
	})
}

func (p *Practice) accept(move board.Move, remark string) {
	at := p.m.Nav.Cursor
	p.say(remark, Praise)
	p.YourMove = false
	if p.Drill != Mistakes {
		p.step(at.After(move))
		return
	}
	if !p.Round.missed {
		p.forget(at)
	}
	p.Round.Shown, p.Round.Refutation = board.NoMove, board.NoMove
	p.m.Nav.goTo(at.After(move))
	p.finish("Found")
}

func (p *Practice) ShowMove() {
	p.m.Nav.WithView(func(view solution.View) {
		move, position := p.m.Nav.Lookup.Analysis.Best(), p.m.Nav.Cursor.Position()
		if view.State == solution.Proven {
			move = MainMove(view, p.m.Nav.Cursor.WinnerToMove())
		}
		switch {
		case !p.Active() || !p.YourMove:
		case move == board.NoMove:
			p.say("No move is proven best here. The prover judges the one that you play.", Neutral)
		case position.CountMoves() == 1:
			p.say(position.SAN(move)+" is the only legal move.", Neutral)
			p.Round.Shown = move
			p.m.Nav.ArrowsChanged.Fire()
		default:
			p.say("The move is "+position.SAN(move)+".", Neutral)
			p.miss(move, board.NoMove)
		}
	})
}

func (p *Practice) forget(at Cursor) {
	waiting := &p.m.Prefs.Settings.Mistakes
	*waiting = slices.DeleteFunc(*waiting, func(other place) bool { return other == at.place(at.Winner) })
}

func (p *Practice) miss(shown, refutation board.Move) {
	at, settings := p.m.Nav.Cursor, &p.m.Prefs.Settings
	p.Round.missed, p.Round.Shown, p.Round.Refutation = true, shown, refutation
	if p.Drill == Winning {
		settings.Missed.Record(at.Played(), p.From.Ply)
	}
	p.forget(at)
	settings.Mistakes = append(settings.Mistakes[max(0, len(settings.Mistakes)-maxMistakes+1):], at.place(at.Winner))
	p.m.Prefs.Keep()
	p.Changed.Fire()
	p.m.Nav.ArrowsChanged.Fire()
}

func (p *Practice) finish(outcome string) {
	p.Round.over = true
	p.Played++
	if p.Round.missed {
		p.say("What you missed will come back.", Neutral)
	} else {
		p.Clean++
		if p.Drill == Winning {
			p.m.Prefs.Settings.Missed.Forgive(p.m.Nav.Cursor.Played(), p.From.Ply)
		}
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
