package facts

import (
	"context"
	"errors"
	"fmt"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/verify"
)

// An inspector holds each proven win to the wins two plies below it, at the highest clock that it claims. Those must be
// shorter, so by induction on the length all are true if each passes, and no line need be walked.
type inspector struct {
	*Store
	ctx      context.Context
	tx       *db.Tx
	progress func(positions board.Positions)
	// before holds the wins that a position had until a repair took any away.
	before map[board.Key]Wins
}

func (w *Store) newInspector(ctx context.Context, tx *db.Tx, progress func(board.Positions)) *inspector {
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

// inspectedAtOnce is how many positions share their look-ups. It is all that a check holds in memory.
const inspectedAtOnce = 1 << 10

func (i *inspector) everything() (found inspection, err error) {
	var batch []storedFact
	i.tx.Facts().EachFact(func(key board.Key, ws []proof.Win) {
		if err != nil {
			return
		}
		if batch = append(batch, storedFact{key, ws}); len(batch) == inspectedAtOnce {
			err, batch = i.inspect(batch, &found), batch[:0]
			if i.progress != nil {
				i.progress(found.positions)
			}
		}
	})
	if err == nil {
		err = i.inspect(batch, &found)
	}
	return found, err
}

func (i *inspector) inspect(facts []storedFact, found *inspection) error {
	l := i.NewLedger(i.ctx, i.tx)
	var below []board.Key
	for _, fact := range facts {
		for _, win := range fact.wins {
			if position := fact.key.Position(); win.Trust == proof.Proven && canPlay(&position, win.Move) {
				below = append(below, proof.ChildKeys(position, win.Move)...)
			}
		}
	}
	l.Fetch(below)
	for _, fact := range facts {
		proven := fact.wins.proven()
		if len(proven) > 0 {
			found.positions++
		}
		for _, win := range proven {
			support := &support{Ledger: l, win: win, withdrawn: i.before}
			switch why, err := support.flawIn(i.ctx, fact.key); {
			case err != nil:
				return err
			case why != "":
				found.flaws = append(found.flaws, flaw{fact.key, win, why})
			case support.lacking != nil:
				found.unchecked, found.lacking = found.unchecked+1, support.lacking
			}
		}
	}
	return i.tx.Err()
}

func canPlay(position *board.Position, move board.Move) bool {
	return move != board.NoMove && position.Outcome() == board.Ongoing && position.IsLegal(move)
}

// A support offers the checker the wins that one win rests on.
type support struct {
	*Ledger
	win       proof.Win
	withdrawn map[board.Key]Wins
	// lacking is set once a defence has been let pass because its table is missing.
	lacking error
}

// flawIn says what is wrong with the win, or nothing.
func (s *support) flawIn(ctx context.Context, key board.Key) (why string, err error) {
	if s.win.Move == board.NoMove {
		return "it has no move", nil
	}
	fresh := key.Position()
	proof, err := verify.Check(ctx, verify.Task{
		Root: fresh.WithClock(board.ClockLimit - s.win.DTZ), Winner: fresh.Turn(),
		Pins: verify.Moves{key: s.win.Move}, Endgames: s.Endgames, Known: s,
	})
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

// ProvenWin implements enginepool.Facts. The checker asks only where no table gives a win.
func (s *support) ProvenWin(position *board.Position) (proof.Win, bool) {
	key := position.Key()
	below, won := s.WinsOf(key).Best(proof.Proven, position.Clock())
	// A row may be older and longer than a table that the win rests on.
	noTable := position.Occupied().Count() > tablebase.StandardPieces && s.win.Basis&proof.OnLargeTables == 0
	settled := won && (below.Plies+2 <= s.win.Plies || noTable)
	if _, withdrawn := s.withdrawn[key]; !settled && !withdrawn && s.win.Basis&proof.OnTables != 0 {
		if lack := s.Tables.LackFor(s.Ctx, *position); lack != nil {
			// The least that any win takes, so that the other defences are still checked.
			s.lacking = lack
			return proof.Win{Plies: 1, DTZ: 1}, true
		}
	}
	return proof.Win{Move: below.Move, Plies: below.Plies, DTZ: below.DTZ}, won
}
