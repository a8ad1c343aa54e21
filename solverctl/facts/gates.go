// Package facts holds the five gates through which a win closes, and is the only code that writes a win or a bound.
//
// A Ledger is the facts as one transaction sees them. Proven rests only on proven, lengths fall strictly along proven
// facts, and a change reaches every ancestor before it is stored.
package facts

import (
	"context"
	"fmt"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/verify"
)

// A win closes through one of the five gates in this file, and in no other way.

// TerminalGate judges a game that our own legal-move generator says is over.
func TerminalGate(position *board.Position, winner board.Color) (win proof.Win, won, over bool) {
	outcome := position.Outcome()
	if outcome == board.WinFor(winner) {
		return proof.Win{Trust: proof.Proven, Gate: proof.TerminalGate}, true, true
	}
	return proof.Win{}, false, outcome != board.Ongoing
}

// tablebaseGate closes a position that our tables call a win for the side to move, at its clock. It gives no move.
func (l *Ledger) tablebaseGate(position *board.Position) (proof.Win, bool) {
	ending := l.Probe(position)
	if ending.Result != enginepool.EndingWin {
		return proof.Win{}, false
	}
	// A table gives no DTZ. It is at most the length, and the table vouches for this clock.
	dtz := min(ending.Plies, board.ClockLimit-position.Clock())
	win := proof.Win{Plies: ending.Plies, DTZ: dtz, ShortestDTZ: dtz, Trust: proof.Proven, Gate: proof.TablebaseGate, Basis: proof.OnTables}
	if isLarge := l.Endings.note(position, db.TableEnding); isLarge {
		win.Basis |= proof.OnLargeTables
	}
	return win, true
}

// ProofGate has a prover's strategy replayed by the second move generator, and stores it only if it holds.
// The line leads to the question's position. The error is a *verify.Rejection if the strategy is wrong.
// What the store holds already, move for move, is not replayed again: the proof has it as a known leaf.
func (w *Store) ProofGate(ctx context.Context, line board.Line, winner board.Color, strategy proof.Strategy) (proof *verify.Proof, err error) {
	err = w.Read(ctx, func(l *Ledger) error {
		proof, err = verify.Check(ctx, verify.Task{
			Root: line.End(), Winner: winner, Endgames: l.Endgames, Strategy: newPartsOf(strategy, l), Known: ProvenWins{l.Tx},
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	return proof, w.Write(ctx, func(l *Ledger) error {
		if err := l.addProof(proof); err != nil {
			return err
		}
		l.BackUpLine(line, winner)
		return nil
	})
}

// MateLineGate stores as claimed an engine's mate whose line has been replayed, unless settle, a short search, proves
// or disproves it.
func (w *Store) MateLineGate(ctx context.Context, line board.Line, claim proof.Win, engine string, settle func() (settled bool, _ error)) error {
	if settled, err := settle(); settled || err != nil || ctx.Err() != nil {
		return err
	}
	position := line.End()
	claim.Trust, claim.Gate, claim.ShortestDTZ = proof.Claimed, proof.MateLineGate, claim.DTZ
	return w.Write(deadline.Lasting(ctx), func(l *Ledger) error {
		l.AddUnproven(position.Key(), claim, engine)
		l.BackUpLine(line, position.Turn())
		return nil
	})
}

// MinimaxGate closes a position if, after the winner's move, every legal defence leads to a closed win.
func (l *Ledger) MinimaxGate(position *board.Position, move board.Move, trust proof.Trust) (proof.Win, bool) {
	return l.minimax(position, move, trust, nil)
}

// minimax is MinimaxGate. It shows the win after each defence to answered, which may be nil.
func (l *Ledger) minimax(position *board.Position, move board.Move, trust proof.Trust, answered func(board.Key, proof.Win)) (proof.Win, bool) {
	next := position.After(move)
	win, won, over := TerminalGate(&next, position.Turn())
	if !over {
		win, won = l.winAgainstAll(&next, trust, answered)
	}
	if !won {
		return proof.Win{}, false
	}
	win = OnePlyEarlier(win, next.Clock())
	win.Move, win.Gate = move, proof.MinimaxGate
	if position.Occupied().Count() <= tablebase.StandardPieces {
		win.Basis |= proof.OwnEndings
	}
	return win, true
}

// WinAt finds the shortest win with at least the given trust that holds at the position's clock.
// Either side may be to move.
func (l *Ledger) WinAt(position *board.Position, winner board.Color, trust proof.Trust) (proof.Win, bool) {
	if win, won, over := TerminalGate(position, winner); over {
		return win, won
	}
	if position.Turn() != winner {
		return l.winAgainstAll(position, trust, nil)
	}
	if win, won := l.tablebaseGate(position); won {
		return win, true
	}
	stored := l.WinsOf(position.Key())
	win, won := stored.Best(trust, position.Clock())
	if shortest, _ := stored.Best(trust, 0); win != shortest {
		win.ShortestDTZ = proof.UnsafeDTZ
	}
	return win, won
}

// winAgainstAll is WinAt for the defender's turn in a game that goes on.
func (l *Ledger) winAgainstAll(position *board.Position, trust proof.Trust, answered func(board.Key, proof.Win)) (proof.Win, bool) {
	var room board.MoveBuffer
	winner, defences := position.Turn().Other(), position.AppendMoves(room[:0])
	if len(defences) == 0 {
		panic(fmt.Sprintf("solverctl: a game for %s goes on without a legal move", winner))
	}
	all := proof.Win{Trust: proof.Proven}
	var defended board.Position
	for _, defence := range defences {
		defended = position.After(defence)
		win, won := l.WinAt(&defended, winner, trust)
		if !won {
			return proof.Win{}, false
		}
		if answered != nil {
			answered(defended.Key(), win)
		}
		all = Worst(all, OnePlyEarlier(win, defended.Clock()))
	}
	return all, true
}

// Probe asks the tables, if there are any that could know.
func (l *Ledger) Probe(position *board.Position) enginepool.Ending {
	if position.Occupied().Count() > l.TablePieces {
		return enginepool.Ending{}
	}
	// Lending a copy keeps every caller's position off the heap.
	l.probed = *position
	return l.Endgames.Probe(&l.probed)
}
