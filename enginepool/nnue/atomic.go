package nnue

import "lastpiece/board"

// Rows that describe an atomic position. It has a net of its own, of the same size, and shares the first two groups.
const (
	nearRows        = attackedRows + 2*roles*squares // side and role of a piece, and its distance from the enemy king
	shelterRows     = nearRows + 2*roles*distances   // side, its king's fuses, and the squares open to that king
	kingAttackRows  = shelterRows + 2*6*6            // side, whether it threatens the king, and the ways in which it could
	balanceRows     = kingAttackRows + 2*2*8*4       // the winner's lead in material
	mobilityRows    = balanceRows + tallies          // side, and squares that it can reach
	repliesRows     = mobilityRows + 2*tallies       // who moves, whether it is in check, and its number of moves
	pliesLeftRows   = repliesRows + 4*tallies        // plies left within the length bound
	kingsRows       = pliesLeftRows + tallies + 1    // the distance between the kings
	atomicPositions = kingsRows + distances

	distances = 8
)

// Rows that describe one atomic move, after toRows and fromRows.
const (
	forceRows   = fromRows + roles*squares    // its checks and threats, now and next move, and what can take the piece
	blastRows   = forceRows + roles*2*3*3*3*2 // what each side loses by a capture
	quietRows   = blastRows + 6*6*2*2         // what any other move attacks, saves and guards
	closingRows = quietRows + roles*5*2*2*2   // where it lands, seen from the enemy king
	atomicMoves = closingRows + roles*4*4
)

// The atomic rows must fit the net.
const _, _ = positionRows - atomicPositions, historyRows - atomicMoves

// A kingAttack is what one side can do against the enemy king.
type kingAttack struct {
	king board.Square
	// fuses is the pieces next to that king, whose capture would explode it.
	fuses board.Bitboard
	// posts is the empty squares from which each role would attack the king or a fuse.
	posts [board.King + 1]board.Bitboard
	// entries is the posts that a piece can move to.
	entries board.Bitboard
	// takes is the squares on which the side can capture: a king cannot.
	takes board.Bitboard
}

func (s *kingAttack) fill(p *board.Position, side board.Color, own *attackMap) {
	occupied := p.Occupied()
	s.king = p.Pieces(side.Other(), board.King).First()
	s.fuses = board.KingAttacks(s.king) & p.Side(side.Other()) &^ own.byRole[board.King]
	targets := s.fuses | s.king.Bit()
	var knight, bishop, rook board.Bitboard
	for b := targets; b != 0; b = b.Rest() {
		knight |= board.KnightAttacks(b.First())
		bishop |= board.BishopAttacks(b.First(), occupied)
		rook |= board.RookAttacks(b.First(), occupied)
	}
	s.posts = [...]board.Bitboard{
		board.Pawn:   board.PawnAttacks(targets, side.Other()) &^ occupied,
		board.Knight: knight &^ occupied,
		board.Bishop: bishop &^ occupied,
		board.Rook:   rook &^ occupied,
		board.Queen:  (bishop | rook) &^ occupied,
		board.King:   0,
	}
	s.entries, s.takes = s.posts[board.Pawn]&(own.single|own.double), own.byRole[board.Pawn]
	for role := board.Knight; role <= board.Queen; role++ {
		s.entries |= s.posts[role] & own.byRole[role]
		s.takes |= own.byRole[role]
	}
}

func (in *Inputs) describeAtomic(s Situation, moves []board.Move) {
	p := s.Position
	in.kingAttacks[board.White].fill(p, board.White, &in.attacks[board.White])
	in.kingAttacks[board.Black].fill(p, board.Black, &in.attacks[board.Black])

	rows := in.describeAtomicSide(in.rows[:0], s, s.Winner)
	rows = in.describeAtomicSide(rows, s, s.Winner.Other())
	left := Row(tallies)
	if s.Left != Unbounded {
		left = tally(int(s.Left))
	}
	lead := worth(p, p.Side(s.Winner)) - worth(p, p.Side(s.Winner.Other()))
	in.Position = append(rows,
		balanceRows+tally(max(0, lead+tallies/2)),
		repliesRows+(2*flag(in.Defending)+flag(p.InCheck()))*tallies+tally(len(moves)),
		pliesLeftRows+left,
		kingsRows+distance(in.kingAttacks[0].king, in.kingAttacks[1].king))
	in.describeAtomicMoves(s, moves)
}

func (in *Inputs) describeAtomicSide(rows []Row, s Situation, side board.Color) []Row {
	own, ours, theirs := &in.attacks[side&1], &in.kingAttacks[side&1], &in.kingAttacks[side&1^1]
	flip, which := in.flip, flag(side != s.Winner)
	for b := own.side; b != 0; b = b.Rest() {
		at := b.First()
		kind := which*roles + Row(in.roleAt[at&63]-board.Pawn)
		rows = append(rows, pieceRows+(kind*squares+Row(at^flip))*2+bit(theirs.fuses, at))
		if theirs.takes.Has(at) {
			rows = append(rows, attackedRows+kind*squares+Row(at^flip))
		}
	}
	for _, piece := range own.pieces[:own.count] {
		if piece.role != board.King {
			rows = append(rows, nearRows+(which*roles+Row(piece.role-board.Pawn))*distances+distance(piece.at, ours.king))
		}
	}
	flights := own.byRole[board.King] &^ s.Position.Occupied() &^ theirs.takes
	return append(rows,
		shelterRows+(which*6+upTo(5, theirs.fuses))*6+upTo(5, flights),
		kingAttackRows+((which*2+flag(ours.fuses&ours.takes != 0))*8+upTo(7, ours.entries&^theirs.takes))*4+upTo(3, ours.entries&theirs.takes),
		mobilityRows+which*tallies+tally(own.reach.Count()))
}

func (in *Inputs) describeAtomicMoves(s Situation, moves []board.Move) {
	p, side := s.Position, s.Position.Turn()
	own, enemy, ours, theirs := &in.attacks[side&1], &in.attacks[side&1^1], &in.kingAttacks[side&1], &in.kingAttacks[side&1^1]
	flip, occupied, screens := in.flip, p.Occupied(), own.screens(p)
	prizes := prizesOf(p, enemy.side)
	var ownQueens board.Bitboard
	for b := own.side & p.Role(board.Queen); b != 0; b = b.Rest() {
		ownQueens |= board.KingAttacks(b.First())
	}

	for i, m := range moves {
		from, to := m.From(), m.To()
		role := in.roleAt[from]
		arrives := max(role, m.Promotion())
		mover, arrival := Row(role-board.Pawn), Row(arrives-board.Pawn)
		inputs := &in.Moves[i]
		inputs[0] = toRows + arrival*squares + Row(to^flip)
		inputs[1] = fromRows + mover*squares + Row(from^flip)
		inputs[4] = closingRows + (arrival*4+min(3, apart(to.File(), ours.king.File())))*4 + min(3, apart(to.Rank(), ours.king.Rank()))
		if p.IsCapture(m) {
			inputs[2], inputs[3] = in.describeBlast(p, m)
			continue
		}

		var attacks board.Bitboard
		if role != board.King {
			attacks = attacksOf(arrives, side, to, occupied&^from.Bit())
		}
		force := (arrival*2+bit(attacks, ours.king))*3 + upToTwo(attacks&ours.fuses)
		force = (force*3+bit(theirs.takes, to)+bit(enemy.byRole[board.Pawn], to))*3 + upToTwo(attacks&ours.posts[arrives]&^theirs.takes)
		inputs[2] = forceRows + force*2 + bit(screens, from)

		var prize Row
		for _, targets := range &prizes {
			prize += flag(attacks&targets != 0)
		}
		guards := flag((attacks|to.Bit())&theirs.entries != 0)
		inputs[3] = quietRows + (((arrival*5+prize)*2+bit(theirs.takes, from))*2+guards)*2 + bit(ownQueens&theirs.takes, to)
	}
}

// describeBlast plays a capture, since what it leaves cannot be told from the position before. The king's role, which
// never captures or attacks, lends its force rows.
func (in *Inputs) describeBlast(p *board.Position, m board.Move) (force, blast Row) {
	side, next := p.Turn(), p.After(m)
	ours, theirs := &in.kingAttacks[side&1], &in.kingAttacks[side&1^1]
	gone, attacked := p.Occupied()&^next.Occupied(), next.Attacked(side)
	force = (Row(board.King-board.Pawn)*2+bit(attacked, ours.king))*3 + upToTwo(attacked&ours.fuses&^gone)
	force = (force*3+upToTwo(gone&p.Role(board.Queen)))*3 + upToTwo(next.Side(side)&^next.Role(board.Pawn)&^next.Role(board.King))
	grade := func(lost board.Bitboard) Row { return Row(grades[min(worth(p, lost), len(grades)-1)]) }
	blast = ((grade(gone&p.Side(side.Other()))*6+grade(gone&p.Side(side)))*2+flag(gone&ours.fuses != 0))*2 + flag(gone&theirs.fuses != 0)
	return forceRows + force*2 + 1, blastRows + blast
}

// grades sorts a worth into six classes.
var grades = [...]uint8{0, 0, 1, 2, 3, 3, 4, 4, 5}

// worth counts in pawns. A capture costs the capturer too, so pieces are worth less than in chess.
func worth(p *board.Position, pieces board.Bitboard) int {
	count := func(role board.Role) int { return (pieces & p.Role(role)).Count() }
	return count(board.Pawn) + 2*(count(board.Knight)+count(board.Bishop)) + 3*count(board.Rook) + 6*count(board.Queen)
}

// prizesOf sorts a side's pieces by what their capture would explode: anything, a piece, a rook or more, a queen.
func prizesOf(p *board.Position, side board.Bitboard) (prizes [4]board.Bitboard) {
	around := func(pieces board.Bitboard) board.Bitboard {
		for b := pieces; b != 0; b = b.Rest() {
			pieces |= board.KingAttacks(b.First())
		}
		return pieces & side
	}
	prizes[3] = around(side & p.Role(board.Queen))
	prizes[2] = around(side&p.Role(board.Rook)) | prizes[3]
	prizes[1] = around(side&(p.Role(board.Knight)|p.Role(board.Bishop))) | prizes[2]
	prizes[0] = side
	return prizes
}

func apart[Line board.File | board.Rank](a, b Line) Row { return Row(max(a, b) - min(a, b)) }

// distance is in king's steps.
func distance(a, b board.Square) Row {
	return max(apart(a.File(), b.File()), apart(a.Rank(), b.Rank()))
}
