package shorten

import (
	"cmp"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/solverctl/solution"
)

// hopeless is the price of what cannot be done. Sums of prices stay far below an overflow.
const hopeless proof.Nodes = 1 << 54

// A tally is what is known of one try.
type tally struct {
	// failed is the most effort with which the try has failed in any run, and spent the effort of this run.
	// They do not add up, because each run starts with an empty table.
	failed, spent proof.Nodes
	// below is the price of the lines after move, as last seen.
	move  board.Move
	below proof.Nodes
	// advised holds the engine's moves once it has been consulted, and advisedSpent what they have had to themselves.
	consulted    bool
	advised      []board.Move
	advisedSpent proof.Nodes
	// queued says that the position has been sent to review.
	queued bool
	// hasteFailed says that a search which drops lines has run out of them.
	hasteFailed bool
}

// An attempt is a try with all that it takes to make it.
type attempt struct {
	db.Try
	line     board.Line
	position board.Position
	tally    *tally
	// moves, unless empty, are those that no bound and no failure below has ruled out.
	moves []board.Move
	// cornered says that the end of the line will not give, so that only another move can help.
	cornered bool
}

// A planner finds, in one snapshot, where effort is most likely to bring a solution within a length.
//
// A position that is too long gets short enough by a search of its own, or when all the defences to its move that are
// too long do. So its price is the lesser of its own and the sum of theirs, as in proof-number search. A try's own
// price is the effort with which it has failed, since the next must have at least as much again.
type planner struct {
	*solution.Scope
	played  solution.PlayedWin
	tallies map[db.Try]*tally
	known   *recalledWins
	// least is the price of a try that has not been made.
	least proof.Nodes
	// MoreTime counts how often a person has asked for more effort on a position.
	moreTime map[board.Key]int
}

// attemptsAt readies tries on positions of the same depth, with what earlier runs have spent on them.
func (p *planner) attemptsAt(positions []board.Position, within board.Plies, method db.Method) []attempt {
	attempts := make([]attempt, len(positions))
	var unread []board.Key
	for i, position := range positions {
		try := db.Try{Position: position.Key(), Within: within, Method: method}
		if p.tallies[try] == nil {
			p.tallies[try], unread = &tally{}, append(unread, try.Position)
		}
		attempts[i] = attempt{Try: try, position: position, tally: p.tallies[try]}
	}
	p.Tx.Search().TriesAt(unread, func(try db.Try, effort proof.Nodes) {
		if t := p.tallies[try]; t != nil {
			t.failed = max(t.failed, effort)
		}
	})
	p.FetchBounds(board.KeysOf(positions))
	return attempts
}

func (p *planner) attemptAt(line board.Line, within board.Plies, method db.Method) attempt {
	a := p.attemptsAt([]board.Position{line.End()}, within, method)[0]
	a.line = line
	return a
}

// isRuledOut reports whether a try is known to fail, by any move.
func (p *planner) isRuledOut(a *attempt) bool {
	return a.tally.failed == db.Exhausted || p.BoundAt(&a.position, p.Winner) > a.Within
}

func (p *planner) ownPrice(a *attempt) proof.Nodes {
	return p.least + a.tally.failed>>min(2*p.moreTime[a.Position], 16)
}

// lastPrice is a position's price without a new look at the lines below it.
func (p *planner) lastPrice(a *attempt) proof.Nodes {
	if p.isRuledOut(a) {
		return hopeless
	}
	below := max(a.tally.below, p.least)
	if !p.isWorthAsking(a) {
		return below
	}
	return min(p.ownPrice(a), below)
}

// isWorthAsking is false where the winner's move is given, so that only the lines below it can change.
func (p *planner) isWorthAsking(a *attempt) bool {
	if a.position.Turn() != p.Winner {
		return true
	}
	_, pinned := p.PinnedWin(&a.position)
	// Where only an override below makes a line too long, the prover would find the win that it replaces.
	shortest, _ := p.WinAt(&a.position, p.Winner, proof.Proven)
	return !pinned && shortest.Plies > a.Within
}

// cheapest finds the attempt to make at or below a position that is too long, and the price of that position.
func (p *planner) cheapest(a attempt) (attempt, proof.Nodes) {
	if p.isRuledOut(&a) {
		return a, hopeless
	}
	move, defences, lines := p.tooLong(&a)
	prices, below := make([]proof.Nodes, len(defences)), proof.Nodes(0)
	for i := range defences {
		prices[i] = p.lastPrice(&defences[i])
		below = min(below+prices[i], hopeless)
	}
	own := hopeless
	if p.isWorthAsking(&a) {
		own = p.ownPrice(&a)
	}
	if len(defences) == 0 {
		// Nothing below is too long: new tables have shortened it, and the position has yet to hear.
		below = hopeless
	}
	// Ties go to the deeper position. Of the defences the cheapest goes first, so one that cannot give is met early.
	var deeper attempt
	if below <= own && below < hopeless {
		i := slices.Index(prices, slices.Min(prices))
		defences[i].line = a.line.Then(lines[i]...)
		var price proof.Nodes
		deeper, price = p.cheapest(defences[i])
		below = min(below-prices[i]+price, hopeless)
	}
	a.tally.move, a.tally.below = move, below
	if deeper.tally != nil && below < hopeless {
		return deeper, min(own, below)
	}
	a.cornered = below == hopeless
	return a, min(own, below)
}

// tooLong lists the defences to a position's move that keep it from being short enough, with the moves to each.
func (p *planner) tooLong(a *attempt) (move board.Move, defences []attempt, lines [][]board.Move) {
	position, within, moves := a.position, a.Within-1, []board.Move(nil)
	if position.Turn() == p.Winner {
		if move, _ = p.played(&position); move == board.NoMove {
			return move, nil, nil
		}
		position.Play(move)
		within, moves = within-1, []board.Move{move}
	}
	defended := board.Successors(&position)
	p.Fetch(board.KeysOf(defended))
	var long []board.Position
	for i, defence := range position.Moves() {
		if win, won := p.WinsOf(defended[i].Key()).Best(proof.Proven, 0); won {
			p.known.learn(defended[i].Key(), proof.Win{Move: win.Move, Plies: win.Plies, DTZ: win.DTZ})
		}
		if _, plies := p.played(&defended[i]); plies > within {
			long, lines = append(long, defended[i]), append(lines, append(slices.Clip(moves), defence))
		}
	}
	defences = p.attemptsAt(long, within, db.ShorterWin)
	for i := range defences {
		if now, _ := p.played(&long[i]); now != cmp.Or(defences[i].tally.move, now) {
			defences[i].tally.below = 0
		}
	}
	return move, defences, lines
}

// narrow leaves out of an attempt the moves that stored bounds rule out, which a new run's prover does not know of.
func (p *planner) narrow(a *attempt) {
	if a.position.Turn() != p.Winner {
		return
	}
	next := board.Successors(&a.position)
	p.Fetch(board.KeysOf(next))
	p.FetchBounds(board.KeysOf(next))
	for i, move := range a.position.Moves() {
		if p.BoundAt(&next[i], p.Winner) < a.Within {
			a.moves = append(a.moves, move)
		}
	}
	if len(a.moves) == len(next) {
		a.moves = nil
	}
}
