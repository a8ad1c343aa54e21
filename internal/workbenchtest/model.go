package workbenchtest

import (
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/solution"
)

// ModelHorizon is as deep as the oracle can look in a few milliseconds.
const ModelHorizon board.Plies = 6

func (b *Bench) PlantClaim(target solution.Target, move board.Move, plies board.Plies) {
	position := target.Line.End()
	b.Change(func(l *facts.Ledger) {
		l.AddUnproven(position.Key(), proof.Win{Move: move, Plies: plies, DTZ: plies, ShortestDTZ: plies, Trust: proof.Claimed, Gate: proof.MateLineGate}, "a test")
		l.BackUpLine(target.Line, target.Winner)
	})
}
