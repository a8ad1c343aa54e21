package solverctl

import (
	"context"
	"fmt"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/verify"
)

// A win closes through one of the five gates in this file, and in no other way.

// terminalGate judges a game that our own legal-move generator says is over.
func terminalGate(position *board.Position, winner board.Color) (win db.Win, won, over bool) {
	outcome := position.Outcome()
	if outcome == board.WinFor(winner) {
		return db.Win{Trust: db.Proven, Gate: db.TerminalGate}, true, true
	}
	return db.Win{}, false, outcome != board.Ongoing
}

// tablebaseGate closes a position that our tables call a win for the side to move, at its clock. It gives no move.
func (l *ledger) tablebaseGate(position *board.Position) (db.Win, bool) {
	ending := l.probe(position)
	if ending.Result != enginepool.EndingWin {
		return db.Win{}, false
	}
	// A table gives no quiet. It is at most the length, and the table vouches for this clock.
	quiet := min(ending.Plies, board.ClockLimit-position.Clock())
	return db.Win{Plies: ending.Plies, Quiet: quiet, Haste: quiet, Trust: db.Proven, Gate: db.TablebaseGate, Basis: db.OnTables}, true
}

// proofGate has a prover's strategy replayed by the second move generator, and stores it only if it holds.
// The line leads to the question's position. The error is a *verify.Rejection if the strategy is wrong.
func (w *Workbench) proofGate(ctx context.Context, line board.Line, winner board.Color, strategy enginepool.Strategy) (proof *verify.Proof, err error) {
	err = w.read(ctx, func(l *ledger) error {
		proof, err = verify.Check(ctx, verify.Task{
			Root: line.End(), Winner: winner, Endgames: l.endgames, Strategy: verify.Moves(strategy), Known: provenWins{l.tx},
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	return proof, w.write(ctx, func(l *ledger) error {
		if err := l.addProof(proof); err != nil {
			return err
		}
		l.backUpLine(line, winner)
		return nil
	})
}

// mateLineGate stores as claimed an engine's mate whose line has been replayed, unless a short search settles it.
func (s *search) mateLineGate(ctx context.Context, claim db.Win, engine string) error {
	if settled, err := s.testClaim(ctx, claim, s.budget); settled || err != nil || ctx.Err() != nil {
		return err
	}
	claim.Trust, claim.Gate, claim.Haste = db.Claimed, db.MateLineGate, claim.Quiet
	return s.write(lasting(ctx), func(l *ledger) error {
		l.addHearsay(s.position.Key(), claim, engine)
		l.backUpLine(s.line, s.winner)
		return nil
	})
}

// minimaxGate closes a position if, after the winner's move, every legal defence leads to a closed win.
func (l *ledger) minimaxGate(position *board.Position, move board.Move, trust db.Trust) (db.Win, bool) {
	next := position.After(move)
	win, won := l.winAt(&next, position.Turn(), trust)
	if !won {
		return db.Win{}, false
	}
	win = before(win, next.Clock())
	win.Move, win.Gate = move, db.MinimaxGate
	if position.Variant() == board.Antichess && position.Occupied().Count() <= StandardTablePieces {
		win.Basis |= db.OwnEndings
	}
	return win, true
}

// winAt finds the shortest win with at least the given trust that holds at the position's clock.
// Either side may be to move.
func (l *ledger) winAt(position *board.Position, winner board.Color, trust db.Trust) (db.Win, bool) {
	if win, won, over := terminalGate(position, winner); over {
		return win, won
	}
	if position.Turn() != winner {
		return l.winAgainstAll(successors(position), winner, trust)
	}
	if win, won := l.tablebaseGate(position); won {
		return win, true
	}
	stored := l.winsOf(position.Key())
	win, won := stored.best(trust, position.Clock())
	if shortest, _ := stored.best(trust, 0); win != shortest {
		win.Haste = db.TooHasty
	}
	return win, won
}

// winAgainstAll is winAt for the defender's turn, given the positions after each defence.
func (l *ledger) winAgainstAll(defended []board.Position, winner board.Color, trust db.Trust) (db.Win, bool) {
	if len(defended) == 0 {
		panic(fmt.Sprintf("solverctl: a game for %s goes on without a legal move", winner))
	}
	l.fetchPositions(defended)
	all := db.Win{Trust: db.Proven}
	for i := range defended {
		win, won := l.winAt(&defended[i], winner, trust)
		if !won {
			return db.Win{}, false
		}
		all = both(all, before(win, defended[i].Clock()))
	}
	return all, true
}

// probe asks the tables, if there are any that could know.
func (l *ledger) probe(position *board.Position) enginepool.Ending {
	if position.Variant() != board.Antichess || position.Occupied().Count() > l.tablePieces {
		return enginepool.Ending{}
	}
	return l.endgames.Probe(position)
}
