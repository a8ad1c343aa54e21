package facts

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/tablebase"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/tables"
	"lastpiece/solverctl/verify"
)

// An inspector holds each proven win to the wins two plies below it, at the highest clock that it claims. Those must be
// shorter, so by induction on the length all are true if each passes, and no line need be walked.
type inspector struct {
	*Store
	ctx      context.Context
	tx       *db.Tx
	progress Progress
	// before holds the wins that a position had until a repair took any away.
	before map[board.Key]Wins
}

func (w *Store) newInspector(ctx context.Context, tx *db.Tx, progress Progress) *inspector {
	return &inspector{w, ctx, tx, progress, map[board.Key]Wins{}}
}

type inspection struct {
	positions board.Positions
	unchecked int64
	lacking   error
	flaws     []flaw
}

type flaw struct {
	key board.Key
	win proof.Win
	why string
}

type storedFact struct {
	key  board.Key
	wins Wins
}

// partsAtOnce are about a thousand positions: what one goroutine takes at a time, and all that it holds in memory.
const partsAtOnce = 32

// everything inspects a copy of the facts, on every core.
func (i *inspector) everything() (found inspection, err error) {
	space := spill.NewSpace(i.Limits)
	defer space.Close()
	i.tx.Passing = i.progress.enter("reading")
	stored, l := i.tx.Facts().CopyFacts(space), i.NewLedger(i.ctx, i.tx)
	if err := i.tx.Err(); err != nil {
		return found, err
	}
	// A move changes few squares, so most wins rest on others that are near them in the copy.
	stored.KeepRecent()
	checked := i.progress.enter("checking")
	var mutex sync.Mutex
	var workers errgroup.Group
	var failed atomic.Pointer[db.FactReader]
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for first := 0; first < stored.Parts() && i.ctx.Err() == nil && failed.Load() == nil; first += partsAtOnce {
		workers.Go(func() error {
			var batch []storedFact
			var part inspection
			rows := stored.Reader()
			for p := first; p < min(first+partsAtOnce, stored.Parts()); p++ {
				rows.EachFact(p, func(key board.Key, ws []proof.Win) { batch = append(batch, storedFact{key, ws}) })
			}
			err := i.inspect(l, rows.Wins, batch, &part)
			if rows.Err() != nil {
				failed.Store(rows)
			}
			mutex.Lock()
			defer mutex.Unlock()
			found.add(part)
			checked(found.positions)
			return err
		})
	}
	err = workers.Wait()
	if rows := failed.Load(); rows != nil {
		return inspection{}, i.tx.StopFor(rows)
	}
	slices.SortFunc(found.flaws, func(a, b flaw) int {
		return cmp.Or(bytes.Compare(a.key.AppendPacked(nil), b.key.AppendPacked(nil)), CompareWins(a.win, b.win))
	})
	return found, cmp.Or(err, i.tx.Err())
}

func (all *inspection) add(part inspection) {
	all.positions, all.unchecked = all.positions+part.positions, all.unchecked+part.unchecked
	all.flaws = append(all.flaws, part.flaws...)
	// Of several missing tables, the same one is named on every run.
	if part.lacking != nil && (all.lacking == nil || part.lacking.Error() < all.lacking.Error()) {
		all.lacking = part.lacking
	}
}

// inspect takes the tables from the ledger, and the wins from winsOf.
func (i *inspector) inspect(l *Ledger, winsOf func(board.Key) []proof.Win, facts []storedFact, found *inspection) error {
	for _, fact := range facts {
		proven := fact.wins.proven()
		if len(proven) > 0 {
			found.positions++
		}
		for _, win := range proven {
			support := &support{endgames: l.Endgames, tables: l.Tables, ctx: i.ctx, winsOf: winsOf, key: fact.key, win: win, withdrawn: i.before}
			switch why, err := support.flaw(); {
			case err != nil:
				return err
			case why != "":
				found.flaws = append(found.flaws, flaw{fact.key, win, why})
			case support.lacking != nil:
				found.unchecked, found.lacking = found.unchecked+1, support.lacking
			}
		}
	}
	return nil
}

func canPlay(position *board.Position, move board.Move) bool {
	return move != board.NoMove && position.Outcome() == board.Ongoing && position.IsLegal(move)
}

// A support offers the checker the wins that one win rests on.
type support struct {
	ctx       context.Context
	endgames  enginepool.Endgames
	tables    *tables.Folder
	winsOf    func(board.Key) []proof.Win
	key       board.Key
	win       proof.Win
	withdrawn map[board.Key]Wins
	// lacking is set once a defence has been let pass because its table is missing.
	lacking error
}

// flaw says what is wrong with the win, or nothing.
func (s *support) flaw() (why string, err error) {
	if s.win.Move == board.NoMove {
		return "it has no move", nil
	}
	fresh := s.key.Position()
	task := verify.Task{Root: fresh.WithClock(board.ClockLimit - s.win.DTZ), Winner: fresh.Turn(), Pins: s, Known: s}
	if s.endgames != nil {
		task.Endgames = rowsFirst{s}
	}
	proof, err := verify.Check(s.ctx, task)
	switch rejection, rejected := errors.AsType[*verify.Rejection](err); {
	case rejected:
		return rejection.Error(), nil
	case err != nil:
		return "", err
	case proof.Plies > s.win.Plies:
		return fmt.Sprintf("the wins below it take %d plies", proof.Plies), nil
	}
	return "", nil
}

// Choose implements verify.Strategy, with the one move that is in question.
func (s *support) Choose(position *board.Position) (proof.Win, error) {
	if position.Key() != s.key {
		return proof.Win{}, nil
	}
	return proof.Win{Move: s.win.Move}, nil
}

// ProvenWin implements enginepool.Facts. The checker asks only where no table gives a win.
func (s *support) ProvenWin(position *board.Position) (proof.Win, bool) {
	key := position.Key()
	below, won := Wins(s.winsOf(key)).Best(proof.Proven, position.Clock())
	// A row may be older and longer than a table that the win rests on.
	noTable := position.Occupied().Count() > tablebase.StandardPieces && s.win.Basis&proof.OnLargeTables == 0
	settled := won && (below.Plies+2 <= s.win.Plies || noTable)
	if _, withdrawn := s.withdrawn[key]; !settled && !withdrawn && s.win.Basis&proof.OnTables != 0 {
		if lack := s.tables.LackFor(s.ctx, *position); lack != nil {
			// The least that any win takes, so that the other defences are still checked.
			s.lacking = lack
			return proof.Win{Plies: 1, DTZ: 1}, true
		}
	}
	return proof.Win{Move: below.Move, Plies: below.Plies, DTZ: below.DTZ}, won
}

// rowsFirst is the tables, silent where the clock runs and a stored win will do. There a probe may have to search for seconds.
type rowsFirst struct{ *support }

func (r rowsFirst) MaxPieces() int { return r.endgames.MaxPieces() }

func (r rowsFirst) Probe(position *board.Position) enginepool.Ending {
	if position.Key() == r.key {
		// The checker asks only in order to count it.
		return enginepool.Ending{}
	} else if position.Clock() > 1 {
		if below, won := Wins(r.winsOf(position.Key())).Best(proof.Proven, position.Clock()); won && below.Plies+2 <= r.win.Plies {
			return enginepool.Ending{}
		}
	}
	return r.endgames.Probe(position)
}

func (r rowsFirst) WinningMoves(position *board.Position) []board.Move {
	return r.endgames.WinningMoves(position)
}

// WithContext changes nothing: the tables have the support's context already.
func (r rowsFirst) WithContext(context.Context) enginepool.Endgames { return r }
