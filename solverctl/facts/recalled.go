package facts

import (
	"context"
	"sync"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/solverctl/verify"
)

// Recalled offers the proven wins to the prover from memory. Shortening asks many small questions, and each looks
// up thousands of positions. A win that has been bettered since is still a win, so being out of date costs only time.
type Recalled struct {
	store LatestWins
	// complete says that the file was small enough to be read whole.
	complete bool

	mutex sync.RWMutex
	// wins holds the zero value for a position that is known to have none.
	wins map[board.Key]recalledWin
}

// A recalledWin is what the prover needs of a win. Beside a key it fills 48 bytes.
type recalledWin struct {
	move       board.Move
	plies, dtz board.Plies
}

const (
	// mostPreloaded takes a few tenths of a second to read.
	mostPreloaded = 200_000
	// mostRecalled takes 60 MB. A map doubles at about 900,000 entries.
	mostRecalled = 800_000
)

// NewRecalled starts with nothing in memory.
func NewRecalled(store *db.Store) *Recalled {
	return &Recalled{store: LatestWins{Store: store}, wins: map[board.Key]recalledWin{}}
}

// Preload reads a small file whole, before any other use.
func (r *Recalled) Preload(ctx context.Context) error {
	return r.store.Store.View(ctx, func(tx *db.Tx) error {
		if tx.Facts().AtMost() > mostPreloaded {
			return nil
		}
		r.complete = true
		tx.Facts().EachFact(func(key board.Key, ws []proof.Win) {
			if win, won := Wins(ws).Best(proof.Proven, 0); won {
				r.Learn(key, win)
			}
		})
		return nil
	})
}

// LearnProof notes the wins of a proof that has been stored, once anything has been asked.
func (r *Recalled) LearnProof(replayed *verify.Proof) {
	r.mutex.RLock()
	inUse := r.complete || len(r.wins) > 0
	r.mutex.RUnlock()
	if inUse {
		for key, win := range replayed.StoredWins() {
			r.Learn(key, win)
		}
	}
}

// ProvenWin implements enginepool.Facts.
func (r *Recalled) ProvenWin(position *board.Position) (proof.Win, bool) {
	r.mutex.RLock()
	held, recalled := r.wins[position.Key()]
	recalled = recalled || r.complete
	r.mutex.RUnlock()
	win := proof.Win{Move: held.move, Plies: held.plies, DTZ: held.dtz}
	if !recalled {
		win, _ = r.store.ProvenWin(position)
		r.Learn(position.Key(), win)
	} else if position.Clock()+win.DTZ > board.ClockLimit {
		return r.store.ProvenWin(position)
	}
	return win, win.Move != board.NoMove
}

// Learn notes a win that is in the store, unless a shorter one is known.
func (r *Recalled) Learn(key board.Key, win proof.Win) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.wins) >= mostRecalled {
		clear(r.wins)
		r.complete = false
	}
	if old := r.wins[key]; old.move == board.NoMove || win.Move != board.NoMove && win.Plies < old.plies {
		r.wins[key] = recalledWin{win.Move, win.Plies, win.DTZ}
	}
}

// AnswersAll reports whether every defence leads to a known win, so that the game ends within so many plies.
func (r *Recalled) AnswersAll(position board.Position, winner board.Color, within board.Plies) bool {
	if outcome := position.Outcome(); outcome != board.Ongoing {
		return outcome == board.WinFor(winner)
	}
	var room board.MoveBuffer
	for _, defence := range position.AppendMoves(room[:0]) {
		next := position.After(defence)
		if next.Outcome() == board.WinFor(winner) {
			continue
		}
		if win, won := r.ProvenWin(&next); !won || win.Plies >= within {
			return false
		}
	}
	return true
}
