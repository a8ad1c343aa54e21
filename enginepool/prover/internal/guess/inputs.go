package guess

import "lastpiece/board"

// A Row is the number of one input of the net: a row of weights to add when the input holds.
type Row uint16

const (
	roles   = 6
	squares = 64
	// takers counts the roles and "none".
	takers = roles + 1
	// tallies is how many values a count can take; larger counts share the last.
	tallies = 32
)

// Rows that describe the position, from the winner's side of the board.
const (
	pieceRows     Row = 0                              // side, role, square, and whether it can offer itself
	attackedRows      = pieceRows + 2*roles*squares*2  // side, role and square of a piece under attack
	attackingRows     = attackedRows + 2*roles*squares // side and role of a piece that attacks an enemy
	materialRows      = attackingRows + 2*roles        // both sides' piece counts
	offerRows         = materialRows + 17*17           // side, and squares that it can reach under attack
	reachRows         = offerRows + 2*tallies          // side, and squares that it can reach
	choiceRows        = reachRows + 2*tallies          // who moves, whether it must capture, and its number of moves
	slackRows         = choiceRows + 4*tallies         // moves to spare within the length bound
	positionRows      = slackRows + tallies + 1

	maxPositionRows = 3*2*board.MaxPiecesASide + 7
)

// Rows that describe one move.
const (
	toRows      Row = 0                              // role and destination
	fromRows        = toRows + roles*squares         // role and origin
	takenRows       = fromRows + roles*squares       // what can take the piece there, and what follows
	leavesRows      = takenRows + roles*takers*2*2*3 // what it captures, and what it leaves behind
	reachesRows     = leavesRows + takers*3*2*2*2*2  // what it attacks from there
	memoryRows      = reachesRows + roles*3*4*4      // how the move fared in like positions
	moveRows        = memoryRows + contexts*memories
)

// MoveInputs are the inputs that hold for one move.
type MoveInputs [5 + contexts]Row

// Unbounded is the Left of a search that admits a win of any length.
const Unbounded board.Plies = 1<<15 - 1

// A Situation is a position in the course of a search.
type Situation struct {
	Position *board.Position
	Winner   board.Color
	// Left is the most plies that a win may take from here.
	Left board.Plies
	// Previous is the move that led here, or NoMove.
	Previous board.Move
}

// Inputs describe a situation and its moves to the net. One value serves a whole search, and allocates nothing once warm.
type Inputs struct {
	Defending bool
	Position  []Row
	Moves     []MoveInputs

	rows    [maxPositionRows]Row
	surveys [2]survey
	roleAt  [squares]board.Role
}

// Describe fills the inputs, and the cues under which to remember how the moves fare. There must be at least one move.
func (in *Inputs) Describe(s Situation, moves []board.Move, memory *Memory, cues *Cues) {
	p := s.Position
	memory.Find(cues, s)
	in.Defending = p.Turn() != s.Winner
	in.surveys[board.White].take(p, board.White, &in.roleAt)
	in.surveys[board.Black].take(p, board.Black, &in.roleAt)

	rows := in.describeSide(in.rows[:0], s, s.Winner)
	rows = in.describeSide(rows, s, s.Winner.Other())
	pieces := p.Side(s.Winner).Count()
	slack := Row(tallies)
	if s.Left != Unbounded {
		slack = tally(max(0, s.Left.Moves()-pieces+4))
	}
	in.Position = append(rows,
		materialRows+Row(17*pieces+p.Side(s.Winner.Other()).Count()),
		choiceRows+(2*flag(in.Defending)+flag(p.IsCapture(moves[0])))*tallies+tally(len(moves)),
		slackRows+slack)
	in.describeMoves(s, moves, cues)
}

func (in *Inputs) describeSide(rows []Row, s Situation, side board.Color) []Row {
	p, own, enemy := s.Position, &in.surveys[side&1], &in.surveys[side&1^1]
	flip, which := 56*board.Square(s.Winner), flag(side != s.Winner)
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

func (in *Inputs) describeMoves(s Situation, moves []board.Move, cues *Cues) {
	p, side := s.Position, s.Position.Turn()
	own, enemy := &in.surveys[side&1], &in.surveys[side&1^1]
	flip, occupied := 56*board.Square(s.Winner), p.Occupied()
	screens, exposed, hanging := own.screens(p), enemy.attacked&^occupied, own.side&enemy.attacked
	if cap(in.Moves) < len(moves) {
		in.Moves = make([]MoveInputs, len(moves)+len(board.MoveBuffer{}))
	}
	in.Moves = in.Moves[:len(moves)]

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
		reaches := ((arrival*3+upToTwo(attacks&enemy.side))*4+upToThree(attacks&exposed))*4 + upToThree(attacks&enemy.reach)

		inputs := &in.Moves[i]
		inputs[0] = toRows + arrival*squares + Row(to^flip)
		inputs[1] = fromRows + mover*squares + Row(from^flip)
		inputs[2] = takenRows + arrival*takers*2*2*3 + taken
		inputs[3] = leavesRows + leaves
		inputs[4] = reachesRows + reaches
		mark := markOf(m)
		inputs[5] = memoryRows + Row(cues[0].recall(mark))
		inputs[6] = memoryRows + memories + Row(cues[1].recall(mark))
		inputs[7] = memoryRows + 2*memories + Row(cues[2].recall(mark))
	}
}

func flag(holds bool) Row {
	if holds {
		return 1
	}
	return 0
}

func bit(set board.Bitboard, s board.Square) Row { return Row(set >> (s & 63) & 1) }
func tally(count int) Row                        { return Row(min(count, tallies-1)) }
func upToTwo(set board.Bitboard) Row             { return flag(set != 0) + flag(set.Rest() != 0) }
func upToThree(set board.Bitboard) Row           { return Row(min(set.Count(), 3)) }
