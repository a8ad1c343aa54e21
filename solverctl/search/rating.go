package search

import (
	"cmp"
	"math"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
)

// The tree goes on where the prover's own ends, by the same proof numbers. Beside them it carries an estimate of the nodes
// that are left, which adds up as real work does, and one of the length.

// unreachable is the proof number of what cannot be done. Sums of it stay finite.
const unreachable proof.Number = 1e30

// mostPrior keeps a worker from burying a move.
const mostPrior = 256

// rate takes in what the prover says of the moves, but not of one that has been searched further below.
func (s *step) rate(candidates []enginepool.Candidate) {
	s.candidates = candidates
	for _, c := range candidates {
		option := s.Option(c.Move)
		option.Prior = min(max(c.Prior, 1), mostPrior)
		if option.Closed || s.lead.tooLong && c.Move == s.lead.move || option.IsRated() && option.Effort > c.Spent {
			continue
		}
		option.Inherited, option.Outlook = c.Spent-min(c.Spent, option.Effort), c.Outlook
		switch c.Verdict {
		case enginepool.Open:
			option.Rating = db.Rating{Proof: max(c.ProofNumber, 1), Disproof: max(c.DisproofNumber, 1), Estimate: nodesLeft(c), Plies: c.Plies}
		case enginepool.Won:
			option.Rating = db.Rating{Disproof: unreachable, Estimate: 1 + c.Spent/readOutShare, Plies: c.Plies}
		default:
			option.Rating = db.Rating{Proof: unreachable}
		}
	}
}

// readOutShare is about how many times a search outweighs reading out and storing its proof.
const readOutShare = 4

// nodesLeft is the median of what such a move turned out to need, on positions that training held out.
func nodesLeft(c enginepool.Candidate) proof.Nodes {
	const factor, power = 2200, 0.24
	return min(c.Proof, proof.Nodes(factor*math.Pow(float64(c.Proof), power)))
}

// isRated is false for work that came from an import or an older release, and has yet to meet the prover.
func (s *step) isRated() bool {
	return slices.ContainsFunc(s.Options, func(o db.Option) bool { return o.Prior > 0 })
}

// weigh sets the penalties of the moves that are open.
func (s *step) weigh() {
	var options []*db.Option
	var searched []prover.Searched
	for i := range s.Options {
		if o := &s.Options[i]; o.Proof > 0 && o.Disproof > 0 {
			options, searched = append(options, o), append(searched, prover.Searched{Prior: max(o.Prior, 1), Work: o.Spent(), Outlook: o.Outlook})
		}
	}
	for i, penalty := range prover.Penalties(s.winnerToMove(), searched) {
		options[i].Penalty = penalty
	}
	if s.winnerToMove() && s.goal.leaps {
		s.favourPromising(options)
	}
}

// favourPromising makes each searched move dearer the further its outlook lags the best. Moves that have all resisted
// millions of nodes have like proof numbers, and would share the work too evenly: see docs/performance.md.
func (s *step) favourPromising(options []*db.Option) {
	// The most lag that counts leaves every move a share. The outlook of a small search is too noisy to measure others by.
	const doublings, mostLag, leastWork = 7, 0.65, 1 << 17
	// A lag counts half after this work. Counted in full at once, it would deny a move the work that could correct it.
	const halfSure = 1 << 22
	best := proof.Outlook(math.Inf(-1))
	for _, o := range options {
		if o.Spent() >= leastWork && s.failure(o.Move) == open {
			best = max(best, o.Outlook)
		}
	}
	for _, o := range options {
		if o.Spent() > 0 && o.Outlook < best {
			sure := float64(o.Spent()) / float64(o.Spent()+halfSure)
			o.Penalty *= proof.Number(math.Exp2(doublings * sure * float64(min(best-o.Outlook, mostLag))))
		}
	}
}

// rank is lower for the winner's move that looks cheaper to prove, and for the defence that looks likelier to hold.
func (s *step) rank(move board.Move) proof.Number {
	option := s.Option(move)
	penalty := cmp.Or(option.Penalty, 1)
	switch {
	case s.winnerToMove() && !option.IsRated():
		return unreachable
	case s.winnerToMove():
		return option.Proof * penalty
	case option.Proof == 0:
		// Either nothing is known of it, or the prover has won it and would forget that in time.
		return 0
	}
	return option.Disproof * penalty
}

// bestRival is the winner's move with the lowest rank, apart from the lead. It may be NoMove.
func (s *step) bestRival() (best board.Move) {
	lowest := unreachable
	for _, option := range s.Options {
		if option.Move != s.lead.move && s.failure(option.Move) == open && s.rank(option.Move) < lowest {
			best, lowest = option.Move, s.rank(option.Move)
		}
	}
	return best
}

// favourite is the rival to show to a person: the one with the most work, unless the search has left it far behind.
// Which of them ranks best changes with every turn.
func (s *step) favourite() board.Move {
	best := s.bestRival()
	if best == board.NoMove {
		return best
	}
	favourite, highest := s.Option(best), prover.InContention*s.rank(best)
	for i := range s.Options {
		if o := &s.Options[i]; o.Move != s.lead.move && s.failure(o.Move) == open && s.rank(o.Move) < highest && o.Spent() > favourite.Spent() {
			favourite = o
		}
	}
	return favourite.Move
}

// rivalEffort is what has gone into other moves than the lead.
func (s *step) rivalEffort() proof.Nodes {
	if s.lead.move == board.NoMove {
		return s.Effort
	}
	return s.Effort - min(s.Effort, s.Option(s.lead.move).Effort)
}

// ownPrice is what another move within the length will cost: at least as much again as has failed to find one.
// Where the long win was dear, a rival that does not succeed at once is likely to be dear too.
func (s *step) ownPrice() proof.Nodes {
	failed := s.rivalEffort()
	price := max(failed, proof.Nodes(math.Sqrt(float64(failed)*float64(s.guidedCost))))
	return s.least + price>>min(2*s.steer().MoreTime, 16)
}

// rating is that of the position, by those of its moves.
func (s *step) rating() (rating db.Rating) {
	switch {
	case !s.winnerToMove():
		rating = s.defenceRating()
	case s.lead.tooLong:
		rating = s.longWinRating()
	default:
		rating = s.attackRating()
	}
	if rating.Proof > 0 {
		// A line that swallows work without looking any dearer must still give way in the end.
		rating.Proof = min(max(rating.Proof, prover.LeastProofNumber(s.Effort))*s.reported.doubt(), unreachable)
	}
	return rating
}

func (s *step) attackRating() db.Rating {
	best := s.lead.move
	if best == board.NoMove || !s.Option(best).IsRated() {
		best = s.bestRival()
	}
	if best == board.NoMove {
		return db.Rating{Proof: 1, Disproof: 1, Estimate: s.Effort}
	}
	rating := s.Option(best).Rating
	rating.Disproof = 0
	if s.lead.move == board.NoMove && rating.Proof > 0 {
		// The prover's numbers grow too slowly to tell a hard position from a very hard one, and what it has resisted does:
		// the work without progress, or that on moves which came to nothing.
		rating.Estimate = max(rating.Estimate, s.Effort-min(s.Advanced, s.Option(best).Effort, s.Effort))
		if s.goal.leaps {
			rating.Proof = max(rating.Proof, numberAfter(s.Effort-min(s.Option(best).Effort, s.Effort), s.Option(s.favourite()).Outlook))
		}
	}
	for _, option := range s.Options {
		rating.Disproof = min(rating.Disproof+option.Disproof, unreachable)
	}
	return rating
}

const usualOutlook proof.Outlook = 0.35

// numberAfter is the least proof number of a position where so much work has gone into other moves than the best. The
// prover's own stop growing after some millions of nodes, since there is always an untried move. A position without a win
// would then look no worse than a fresh one, and keep the work for good.
func numberAfter(fruitless proof.Nodes, outlook proof.Outlook) proof.Number {
	// With a usual outlook it overtakes the prover's numbers at about the work that splits a position.
	const power = 0.75
	// On Watkins' lines of g5, e6 and b5, a quarter more outlook about halves what a hard position goes on to cost.
	const halving, reach = 0.25, 0.65
	dearer := math.Exp2(float64(min(max(usualOutlook-outlook, -reach), reach)) / halving)
	return proof.Number(math.Pow(float64(fruitless)*dearer, power))
}

// longWinRating is the lesser price of a position that is too long: its own, or that of the defences to its move.
func (s *step) longWinRating() db.Rating {
	price := s.ownPrice()
	if s.canTry(s.lead.move) {
		if below := max(s.Option(s.lead.move).Estimate, s.least); s.lead.kind == binding || below < price || !s.hasRival() {
			price = below
		}
	}
	number := prover.LeastProofNumber(price)
	// At the least number, a rival that only transposes into a win that has long resisted would look the best of all.
	return db.Rating{Proof: max(number, numberAfter(price-min(price, s.least), usualOutlook)), Disproof: number, Estimate: price, Plies: s.within()}
}

// hasRival is false once every move but the lead is out. No more work can fail on them, so their price would stay low
// for good, and keep the work from the rivals above.
func (s *step) hasRival() bool {
	return slices.ContainsFunc(s.position.Moves(), func(move board.Move) bool {
		return move != s.lead.move && s.failure(move) == open && (!s.HasOption(move) || s.Option(move).Proof < unreachable)
	})
}

// defenceRating takes a defence that nothing has rated to be like the others.
func (s *step) defenceRating() db.Rating {
	sum, all, rated := db.Rating{Disproof: unreachable}, 0, 0
	for _, option := range s.Options {
		sum.Plies = max(sum.Plies, option.Plies)
		if option.Closed {
			continue
		}
		all++
		if option.IsRated() {
			rated++
			sum.Proof, sum.Disproof = min(sum.Proof+option.Proof, unreachable), min(sum.Disproof, option.Disproof)
			sum.Estimate = min(sum.Estimate+option.Estimate, mostEstimate)
		}
	}
	if rated > 0 {
		sum.Proof = min(sum.Proof*proof.Number(all)/proof.Number(rated), unreachable)
		sum.Estimate = min(sum.Estimate*proof.Nodes(all)/proof.Nodes(rated), mostEstimate)
	}
	return sum
}

// mostEstimate keeps sums and products of estimates far below an overflow.
const mostEstimate proof.Nodes = 1 << 52

// backUp books a task's effort on its position and all above it, and rates each anew. A guide has the patience
// to make progress.
func (t *tree) backUp(leaf *step, effort proof.Nodes, outlook proof.Outlook, patience proof.Nodes) {
	distance := proof.Nodes(1)
	for s := range leaf.upwards() {
		s.Effort += effort
		if s.lead.kind == guided {
			if s.Effort > s.Advanced+patience {
				s.Stalled += effort / (distance * distance)
			}
			distance++
		}
		s.weigh()
		rating := s.rating()
		s.Left = rating.Estimate
		t.touch(s.node)
		s.goal.effort = s.Effort
		if s.above != nil {
			option := s.above.Option(s.move)
			if rating.Plies > 0 {
				rating.Plies++
			}
			option.Effort, option.Rating = option.Effort+effort, rating
			option.Outlook += (outlook - option.Outlook) * proof.Outlook(effort) / proof.Outlook(option.Spent())
		}
	}
}
