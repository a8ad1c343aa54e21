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
	// memory is the most that one of the files takes to build.
	memory enginepool.Bytes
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
	p := newPlanner(missed, stock, threads)
	for {
		best := p.best(func(offer Planned) bool { return offer.Nodes > least && offer.Time <= budget })
		if best.Files == 0 {
			return chosen
		}
		for _, needed := range p.needs[best.Material] {
			delete(p.lacking, needed)
		}
		chosen, budget = append(chosen, best), budget-best.Time
	}
}

// A planner weighs the materials in which a search has found no table.
type planner struct {
	// needs lists the files that each of those would take.
	needs map[tablebase.Material][]tablebase.Material
	// lacking has each file by itself, until it is planned.
	lacking map[tablebase.Material]Planned
}

func newPlanner(missed map[tablebase.Material]proof.Nodes, stock *Stock, threads int) planner {
	p := planner{map[tablebase.Material][]tablebase.Material{}, map[tablebase.Material]Planned{}}
	for material := range missed {
		p.needs[material] = slices.DeleteFunc(tablebase.WithDependencies(material), stock.Usable)
		for _, needed := range p.needs[material] {
			if p.lacking[needed].Files == 0 {
				took, size := needed.Cost()
				p.lacking[needed] = Planned{needed, 1, missed[needed], took / time.Duration(threads), size, needed.Memory()}
			}
		}
	}
	return p
}

// best is the admitted table that saves the most nodes for its time. With none, it has no Files.
func (p planner) best(admits func(Planned) bool) (best Planned) {
	for _, material := range slices.SortedFunc(maps.Keys(p.needs), func(a, b tablebase.Material) int { return cmp.Compare(a.String(), b.String()) }) {
		offer := Planned{Material: material}
		for _, needed := range p.needs[material] {
			file := p.lacking[needed]
			offer = Planned{material, offer.Files + file.Files, offer.Nodes + file.Nodes, offer.Time + file.Time, offer.Size + file.Size, max(offer.memory, file.memory)}
		}
		if offer.Files > 0 && admits(offer) && (best.Files == 0 || offer.worth() > best.worth()) {
			best = offer
		}
	}
	return best
}

func (p Planned) worth() float64 { return float64(p.Nodes) / p.Time.Seconds() }
