package advice

import (
	"context"
	"fmt"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/guide"
)

const (
	// clearMate is a mate so short that no guide is likely to better it.
	clearMate uci.MateMoves = 8
	// clearLead is how far the engine's move must be ahead after the look ahead.
	clearLead uci.Centipawns = 250
	// A look ahead plays so many of the winner's moves, and leaves the next to the engine's search.
	playedAhead = 2
	// It follows only the hardest defences. That makes some 35 searches for both moves, so each gets that share of one.
	hardDefences = 3
	searchShare  = 32
)

// A Verdict chooses between the engine's move and the guide's.
type Verdict struct {
	ForEngine bool
	// Why is a sentence for a person.
	Why string
}

// Weigh takes the engine's first candidate if it is clearly better than the guide's move, at once or three of the
// winner's moves ahead. Both must exist. The errors are those of Advise.
func (a *Adviser) Weigh(ctx context.Context, question Question, given Advice, by guide.Guide) (verdict Verdict, err error) {
	best, guided, position := given.Candidates[0], by.Move(question.Line), question.Line.End()
	switch {
	case best.Move == guided:
		return Verdict{Why: "The engine agrees with the guide."}, nil
	case best.Score.Wins() && best.Score.Mate <= clearMate:
		return Verdict{true, fmt.Sprintf("The engine's move wins at once (%s).", best.Score)}, nil
	case !given.Follow:
		return Verdict{Why: fmt.Sprintf("The engine gives its own move only %s, so the guide's is taken.", best.ScoreText())}, nil
	}
	err = a.config.Pool.Use(ctx, position.Variant(), func(engine *uci.Engine) error {
		look := lookAhead{Adviser: a, ctx: ctx, engine: engine, threads: question.Threads, winner: position.Turn(), guide: by}
		guides := look.scoreOf(question.Line.Then(guided), playedAhead)
		engines := best.Score
		if !engines.Wins() || engines.Compare(guides) < 0 {
			look.guide = nil
			engines = look.scoreOf(question.Line.Then(best.Move), playedAhead)
		}
		verdict = verdictOn(engines, guides)
		return look.err
	})
	return verdict, err
}

func verdictOn(engines, guides uci.Score) Verdict {
	toBeat := guides
	if engines.Mate == 0 && guides.Mate == 0 {
		toBeat.Centipawns += clearLead
	}
	scores := fmt.Sprintf("Three moves ahead the engine's move scores %s and the guide's %s", engines, guides)
	if engines.Compare(toBeat) >= 0 && !engines.Loses() {
		return Verdict{true, scores + ", so the engine's is taken."}
	}
	return Verdict{Why: scores + ", so the guide's is taken."}
}

// A lookAhead plays the guide's moves where it has a guide, and else the engine's. Its first error ends its searches.
type lookAhead struct {
	*Adviser
	ctx     context.Context
	engine  *uci.Engine
	threads int
	winner  board.Color
	guide   guide.Guide
	err     error
}

// scoreOf values the last move of a line, which is the winner's, by playing so many more of them.
func (l *lookAhead) scoreOf(line board.Line, moves int) uci.Score {
	position := line.End()
	if outcome := position.Outcome(); outcome != board.Ongoing {
		return l.scoreOfEnd(outcome)
	}
	if moves == 0 {
		lines := l.search(position, 1)
		if len(lines) == 0 {
			return uci.Score{}
		}
		return oneMoveEarlier(uci.Score{Centipawns: -lines[0].Score.Centipawns, Mate: -lines[0].Score.Mate})
	}
	worst := uci.Score{Mate: 1}
	for _, defence := range l.defences(line) {
		next, defended := line.Then(defence), position.After(defence)
		score := l.scoreOfEnd(defended.Outcome())
		if move := l.move(next); move != board.NoMove {
			score = oneMoveEarlier(l.scoreOf(next.Then(move), moves-1))
		}
		if score.Compare(worst) < 0 {
			worst = score
		}
	}
	return worst
}

func (l *lookAhead) scoreOfEnd(outcome board.Outcome) uci.Score {
	switch outcome {
	case board.WinFor(l.winner):
		return uci.Score{Mate: 1}
	case board.WinFor(l.winner.Other()):
		return uci.Score{Mate: -1}
	}
	return uci.Score{}
}

func oneMoveEarlier(score uci.Score) uci.Score {
	if score.Wins() {
		score.Mate++
	}
	return score
}

// defences is never empty, so that a silent engine cannot make a move look won.
func (l *lookAhead) defences(line board.Line) (hardest []board.Move) {
	position := line.End()
	if l.guide != nil {
		for _, defence := range l.guide.Defences(l.ctx, line) {
			hardest = append(hardest, defence.Move)
		}
	}
	if len(hardest) == 0 && position.CountMoves() > hardDefences {
		for _, found := range l.search(position, hardDefences) {
			hardest = append(hardest, found.Moves[0])
		}
	}
	if len(hardest) == 0 {
		hardest = position.Moves()
	}
	return hardest[:min(len(hardest), hardDefences)]
}

// move is the winner's at the end of a line, or NoMove if the game is over or the engine names none.
func (l *lookAhead) move(line board.Line) board.Move {
	position := line.End()
	if position.Outcome() != board.Ongoing {
		return board.NoMove
	}
	if l.guide != nil {
		if move := l.guide.Move(line); move != board.NoMove {
			return move
		}
	}
	if moves := position.Moves(); len(moves) == 1 {
		return moves[0]
	}
	if lines := l.search(position, 1); len(lines) > 0 {
		return lines[0].Moves[0]
	}
	return board.NoMove
}

func (l *lookAhead) search(position board.Position, width int) (lines []uci.Line) {
	if l.err != nil {
		return nil
	}
	var spent proof.Nodes
	request := uci.Request{Position: position, Lines: width, Nodes: l.config.Preset.Nodes/searchShare + 1, Threads: l.threads}
	spent, l.err = l.engine.Search(l.ctx, request, func(report uci.Report) bool {
		lines = report.Lines
		return true
	})
	l.nodes.Add(uint64(spent))
	return lines
}
