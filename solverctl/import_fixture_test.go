package solverctl

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/book"
	"lastpiece/solverctl/verify"
)

// twoPawns is won by any moves at all: White runs out of them while the king is far away. Some ways are longer.
func twoPawns(t testing.TB) Target { return ending(t, "7k/p7/8/8/P7/8/P7/8 w - - 0 1") }

// anyMoves is a strategy that its seed alone decides.
type anyMoves uint64

func (seed anyMoves) Choose(position *board.Position) (enginepool.Win, error) {
	moves := position.Moves()
	return enginepool.Win{Move: moves[(uint64(position.Hash())^uint64(seed))*0x9e3779b97f4a7c15>>40%uint64(len(moves))]}, nil
}

// singleSteps takes the longest way, and doubleStep the shortest.
type (
	singleSteps struct{}
	doubleStep  struct{}
)

func (singleSteps) Choose(position *board.Position) (enginepool.Win, error) {
	return enginepool.Win{Move: slices.Min(position.Moves())}, nil
}

func (doubleStep) Choose(position *board.Position) (enginepool.Win, error) {
	return enginepool.Win{Move: slices.Max(position.Moves())}, nil
}

// caged is an atomic position in which Ra8 mates at any time, and Black can only step left or right.
func caged(t testing.TB) Target {
	start, err := board.ParseFEN(board.Atomic, "4k3/R6R/8/8/8/8/PPPPPPPP/NNN1KNN1 w - - 0 1")
	must(t, err)
	return targetAfter(t, start, "")
}

// dawdling wins caged after so many waiting moves. They depend on where Black's king is, so few lines transpose.
type dawdling board.MoveNumber

func (waits dawdling) Choose(position *board.Position) (enginepool.Win, error) {
	const clearOfTheCage board.Rank = 4
	var room board.MoveBuffer
	moves := position.AppendMoves(room[:0])
	steps := moves[:0]
	for _, move := range moves {
		if to := move.To().Rank(); to == move.From().Rank()+1 && to <= clearOfTheCage {
			steps = append(steps, move)
		}
	}
	if position.MoveNumber() > board.MoveNumber(waits) {
		mate, err := position.ParseMove("a7a8")
		return enginepool.Win{Move: mate}, err
	}
	return enginepool.Win{Move: steps[uint64(position.Hash())%uint64(len(steps))]}, nil
}

func proofBy(t testing.TB, target Target, strategy verify.Strategy) *verify.Proof {
	t.Helper()
	proof, err := verify.Check(t.Context(), verify.Task{Root: target.Line.End(), Winner: target.Winner, Strategy: strategy})
	must(t, err)
	return proof
}

func savedAs[Content string | []byte](t testing.TB, path string, content Content) string {
	t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(t.TempDir(), path)
	}
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func certificateText(t testing.TB, proof *verify.Proof) string {
	t.Helper()
	var text strings.Builder
	must(t, exchange.WriteCertificate(t.Context(), &text, proof))
	return text.String()
}

// bookOf leaves out the wins of at most so many plies.
func bookOf(t testing.TB, proof *verify.Proof, omit board.Plies) []byte {
	t.Helper()
	outline, err := exchange.NewOutline(t.Context(), proof)
	must(t, err)
	var written bytes.Buffer
	_, err = exchange.WriteBook(t.Context(), &written, outline, func(position *board.Position) bool {
		win, _ := proof.Win(position)
		return win.Plies <= omit
	})
	must(t, err)
	return written.Bytes()
}

func recordAt(t testing.TB, target Target, move string, weight book.Weight, learn uint32) book.Record {
	t.Helper()
	record := book.Record{Key: book.KeyOf(new(target.Line.End())), Weight: weight, Learn: learn}
	if move != "" {
		record.Move, _ = board.ParseUCI(move)
	}
	return record
}

func recordsAsBook(t testing.TB, records ...book.Record) []byte {
	t.Helper()
	var written bytes.Buffer
	must(t, book.Write(&written, records))
	return written.Bytes()
}

func (b *bench) take(path string, options ImportOptions) Imported {
	b.t.Helper()
	imported, err := b.Import(b.t.Context(), path, options)
	must(b.t, err)
	return imported
}

func (b *bench) refuses(path string, options ImportOptions, want string) {
	b.t.Helper()
	before := b.contents()
	if _, err := b.Import(b.t.Context(), path, options); !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), want) {
		b.t.Errorf("%s: %v, not a refusal with %q", filepath.Base(path), err, want)
	}
	if !slices.Equal(before, b.contents()) {
		b.t.Errorf("refusing %s changed the file", filepath.Base(path))
	}
}

// lengths lists each position's shortest proof, and its shortest length on any trust.
func (b *bench) lengths() (rows []string) {
	b.t.Helper()
	must(b.t, b.store.View(b.t.Context(), func(tx *db.Tx) error {
		tx.EachFact(func(key board.Key, ws []db.Win) {
			proof, _ := wins(ws).best(db.Proven, 0)
			rows = append(rows, fmt.Sprint(new(key.Position()).EPD(), " ", proof.Move, proof.Plies, ws[0].Plies))
		})
		return nil
	}))
	return rows
}

// contents is all that an import can change, with the counters that would show a change undone.
func (b *bench) contents() (rows []string) {
	b.t.Helper()
	must(b.t, b.store.View(b.t.Context(), func(tx *db.Tx) error {
		tx.EachFact(func(key board.Key, ws []db.Win) { rows = append(rows, fmt.Sprint(key, ws)) })
		tx.EachWork(func(work db.Work) { rows = append(rows, fmt.Sprint(work)) })
		rows = append(rows, fmt.Sprint(tx.Solutions(), tx.Decisions(), tx.Reviews(), tx.Count(db.Extended), tx.Count(db.Steered)))
		return nil
	}))
	return rows
}

// inForce lists the decisions as "action line: move text".
func (b *bench) inForce() (rows []string) {
	b.t.Helper()
	decisions, err := b.Decisions(b.t.Context())
	must(b.t, err)
	for _, d := range decisions {
		if what := d.Text; !d.Undone && d.Action != Undo {
			if d.Move != board.NoMove {
				what = d.Move.String()
			}
			rows = append(rows, fmt.Sprintf("%s %s: %s", d.Action, d.Line, what))
		}
	}
	slices.Sort(rows)
	return rows
}

func (b *bench) queued() []Review {
	b.t.Helper()
	reviews, err := b.Reviews(b.t.Context())
	must(b.t, err)
	return reviews
}
