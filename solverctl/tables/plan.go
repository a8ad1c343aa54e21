package tables

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/enginepool/tablebase"
)

// A Plan is the tables that would save a search the most for their cost, in the order in which to build them.
type Plan struct {
	// Nodes is the size of the search that was sampled.
	Nodes  proof.Nodes
	Tables []Planned
}

// A Planned table includes those that it depends on, unless they are at hand or planned before it.
type Planned struct {
	Material tablebase.Material
	// Files counts the tables to build, and Nodes those that the search spent in their materials.
	Files int
	Nodes proof.Nodes
	// Time and Size are rough estimates.
	Time time.Duration
	Size enginepool.Bytes
}

// Materials is what Generate needs to carry the plan out.
func (p Plan) Materials() (materials []tablebase.Material) {
	for _, planned := range p.Tables {
		materials = append(materials, planned.Material)
	}
	return materials
}

// PlanFor searches a position for the time of the sample, or until it is settled, and chooses tables that can be built
// within about the budget.
func (f *Folder) PlanFor(ctx context.Context, position board.Position, winner board.Color, sample, budget time.Duration) (Plan, error) {
	if f.set == nil {
		return Plan{}, errNoTableFolder
	}
	usage := CountUsage(f.set)
	searcher, err := prover.New(prover.Config{Memory: min(sampleMemory, cmp.Or(f.config.Memory, sampleMemory)), Endgames: usage})
	if err != nil {
		return Plan{}, err
	}
	sampling, stop := context.WithTimeout(ctx, sample)
	defer stop()
	answer, err := searcher.Analyse(sampling, enginepool.Question{Position: position, Winner: winner, Threads: f.config.Threads, Polish: true})
	if err := errors.Join(err, searcher.Close(), ctx.Err()); err != nil {
		return Plan{}, err
	}
	return Plan{answer.Nodes, choose(usage.Missed(), answer.Nodes/leastShare, newStock(f.set), max(f.config.Threads, 1), budget)}, nil
}

const (
	sampleMemory enginepool.Bytes = 512 << 20
	// A table is not worth its place on disk unless it saves one node in so many.
	leastShare = 1000
)

// choose takes, again and again, the table that saves the most nodes for its time and still fits the budget.
func choose(missed map[tablebase.Material]proof.Nodes, least proof.Nodes, stock *Stock, threads int, budget time.Duration) (chosen []Planned) {
	needs := map[tablebase.Material][]tablebase.Material{}
	for material := range missed {
		needs[material] = slices.DeleteFunc(tablebase.WithDependencies(material), stock.Usable)
	}
	candidates := slices.SortedFunc(maps.Keys(needs), func(a, b tablebase.Material) int { return cmp.Compare(a.String(), b.String()) })
	planned := map[tablebase.Material]bool{}
	for {
		var best Planned
		for _, material := range candidates {
			offer := Planned{Material: material}
			for _, needed := range needs[material] {
				if !planned[needed] {
					took, size := needed.Cost()
					offer = Planned{material, offer.Files + 1, offer.Nodes + missed[needed], offer.Time + took/time.Duration(threads), offer.Size + size}
				}
			}
			if offer.Nodes > least && offer.Time <= budget && (best.Files == 0 || offer.worth() > best.worth()) {
				best = offer
			}
		}
		if best.Files == 0 {
			return chosen
		}
		for _, needed := range needs[best.Material] {
			planned[needed] = true
		}
		chosen, budget = append(chosen, best), budget-best.Time
	}
}

func (p Planned) worth() float64 { return float64(p.Nodes) / p.Time.Seconds() }
