package nnue

import "lastpiece/board"

// Rows that describe an antichess position, after pieceRows and attackedRows. They set the size of a net.
const (
	attackingRows = attackedRows + 2*roles*squares // side and role of a piece that attacks an enemy
	materialRows  = attackingRows + 2*roles        // both sides' piece counts
	offerRows     = materialRows + 17*17           // side, and squares that it can reach under attack
	reachRows     = offerRows + 2*tallies          // side, and squares that it can reach
	choiceRows    = reachRows + 2*tallies          // who moves, whether it must capture, and its number of moves
	slackRows     = choiceRows + 4*tallies         // moves to spare within the length bound
	positionRows  = slackRows + tallies + 1
)

// Rows that describe one antichess move, after toRows and fromRows.
const (
	takenRows      = fromRows + roles*squares       // what can take the piece there, and what follows
	leavesRows     = takenRows + roles*takers*2*2*3 // what it captures, and what it leaves behind
	reachesRows    = leavesRows + takers*3*2*2*2*2  // what it attacks from there
	antichessMoves = reachesRows + roles*3*4*4
)

func (in *Inputs) describeAntichess(s Situation, moves []board.Move) {
	p := s.Position
	rows := in.describeAntichessSide(in.rows[:0], s, s.Winner)
	rows = in.describeAntichessSide(rows, s, s.Winner.Other())
	pieces := p.Side(s.Winner).Count()
	slack := Row(tallies)
	if s.Left != Unbounded {
		slack = tally(max(0, s.Left.Moves()-pieces+4))
	}
	in.Position = append(rows,
		materialRows+Row(17*pieces+p.Side(s.Winner.Other()).Count()),
		choiceRows+(2*flag(in.Defending)+flag(p.IsCapture(moves[0])))*tallies+tally(len(moves)),
		slackRows+slack)
	in.describeAntichessMoves(s, moves)
}

func (in *Inputs) describeAntichessSide(rows []Row, s Situation, side board.Color) []Row {
	p, own, enemy := s.Position, &in.attacks[side&1], &in.attacks[side&1^1]
	flip, which := in.flip, flag(side != s.Winner)
	kind := func(at board.Square) Row { return which*roles + Row(in.roleAt[at&63]-board.Pawn) }

	exposed := enemy.attacked &^ p.Occupied()
	offering := own.pawnsThatReach(exposed, side)
	attacking := enemy.pawnTargetsOf(p, side)
	for _, piece := range own.pieces[:own.count] {
		offering |= board.Bitboard(flag(piece.attacks&exposed != 0)) << (piece.at & 63)
		attacking |= board.Bitboard(flag(piece.attacks&enemy.side != 0)) << (piece.at & 63)
	}
	own.attacking = attacking
	for b := own.side; b != 0; b = b.Rest() {
		at := b.First()
		rows = append(rows, pieceRows+(kind(at)*squares+Row(at^flip))*2+bit(offering, at))
	}
	for b := own.side & enemy.attacked; b != 0; b = b.Rest() {
		rows = append(rows, attackedRows+kind(b.First())*squares+Row(b.First()^flip))
	}
	for b := attacking; b != 0; b = b.Rest() {
		rows = append(rows, attackingRows+kind(b.First()))
	}
	return append(rows, offerRows+which*tallies+tally((own.reach&exposed).Count()), reachRows+which*tallies+tally(own.reach.Count()))
}

func (in *Inputs) describeAntichessMoves(s Situation, moves []board.Move) {
	p, side := s.Position, s.Position.Turn()
	own, enemy := &in.attacks[side&1], &in.attacks[side&1^1]
	flip, occupied := in.flip, p.Occupied()
	screens, exposed, hanging := own.screens(p), enemy.attacked&^occupied, own.side&enemy.attacked

	for i, m := range moves {
		from, to := m.From(), m.To()
		role := in.roleAt[from]
		arrives, lifted := max(role, m.Promotion()), occupied&^from.Bit()
		attacks := attacksOf(arrives, side, to, lifted)
		mover, arrival := Row(role-board.Pawn), Row(arrives-board.Pawn)

		var taken Row
		if enemy.attacked.Has(to) {
			taker := enemy.attackerOf(to)
			guards := own.twice
			if role == board.Pawn && from.File() == to.File() {
				guards = own.attacked
			}
			next := attacksOf(taker, side.Other(), to, lifted) & own.side & lifted
			taken = ((Row(taker)*2+bit(enemy.twice, to))*2+bit(guards, to))*3 + upToTwo(next)
		}
		leaves := Row(in.roleAt[to])*bit(occupied, to)*3 + upToTwo(hanging&lifted)
		leaves = (((leaves*2+bit(hanging, from))*2+bit(screens, from))*2+flag(arrives != role))*2 + flag(own.attacking&lifted != 0)
		reaches := ((arrival*3+upToTwo(attacks&enemy.side))*4+upTo(3, attacks&exposed))*4 + upTo(3, attacks&enemy.reach)

		inputs := &in.Moves[i]
		inputs[0] = toRows + arrival*squares + Row(to^flip)
		inputs[1] = fromRows + mover*squares + Row(from^flip)
		inputs[2] = takenRows + arrival*takers*2*2*3 + taken
		inputs[3] = leavesRows + leaves
		inputs[4] = reachesRows + reaches
	}
}
