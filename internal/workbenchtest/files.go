package workbenchtest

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
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/book"
	"lastpiece/solverctl/exchange/certificate"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/verify"
)

// TwoPawns is won by any moves at all: White runs out of them while the king is far away. Some ways are longer.
func TwoPawns(t testing.TB) solution.Target { return Ending(t, "7k/p7/8/8/P7/8/P7/8 w - - 0 1") }

// AnyMoves is a strategy that its seed alone decides.
type AnyMoves uint64

func (seed AnyMoves) Choose(position *board.Position) (proof.Win, error) {
	moves := position.Moves()
	return proof.Win{Move: moves[(uint64(position.Hash())^uint64(seed))*0x9e3779b97f4a7c15>>40%uint64(len(moves))]}, nil
}

// SingleSteps takes the longest way, and DoubleStep the shortest.
type (
	SingleSteps struct{}
	DoubleStep  struct{}
)

func (SingleSteps) Choose(position *board.Position) (proof.Win, error) {
	return proof.Win{Move: slices.Min(position.Moves())}, nil
}

func (DoubleStep) Choose(position *board.Position) (proof.Win, error) {
	return proof.Win{Move: slices.Max(position.Moves())}, nil
}

// Caged is an atomic position in which Ra8 mates at any time, and Black can only step left or right.
func Caged(t testing.TB) solution.Target {
	start, err := board.ParseFEN(board.Atomic, "4k3/R6R/8/8/8/8/PPPPPPPP/NNN1KNN1 w - - 0 1")
	Must(t, err)
	return TargetAfter(t, start, "")
}

// Dawdling wins caged after so many waiting moves. They depend on where Black's king is, so few lines transpose.
type Dawdling board.MoveNumber

func (waits Dawdling) Choose(position *board.Position) (proof.Win, error) {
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
		return proof.Win{Move: mate}, err
	}
	return proof.Win{Move: steps[uint64(position.Hash())%uint64(len(steps))]}, nil
}

func ProofBy(t testing.TB, target solution.Target, strategy verify.Strategy) *verify.Proof {
	t.Helper()
	proof, err := verify.Check(t.Context(), verify.Task{Root: target.Line.End(), Winner: target.Winner, Strategy: strategy})
	Must(t, err)
	return proof
}

func SavedAs[Content string | []byte](t testing.TB, path string, content Content) string {
	t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(t.TempDir(), path)
	}
	Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func CertificateText(t testing.TB, proof *verify.Proof) string {
	t.Helper()
	var text strings.Builder
	Must(t, certificate.Write(t.Context(), &text, proof))
	return text.String()
}

// BookOf leaves out the wins of at most so many plies.
func BookOf(t testing.TB, proof *verify.Proof, omit board.Plies) []byte {
	t.Helper()
	outline, err := exchange.NewOutline(t.Context(), proof, nil)
	Must(t, err)
	var written bytes.Buffer
	_, err = exchange.WriteSolution(t.Context(), &written, outline, func(position *board.Position) bool {
		win, _ := proof.Win(position)
		return win.Plies <= omit
	})
	Must(t, err)
	return written.Bytes()
}

func RecordAt(t testing.TB, target solution.Target, move string, weight book.Weight, learn uint32) book.Record {
	t.Helper()
	record := book.Record{Key: book.KeyOf(new(target.Line.End())), Weight: weight, Learn: learn}
	if move != "" {
		record.Move, _ = board.ParseUCI(move)
	}
	return record
}

func RecordsAsBook(t testing.TB, records ...book.Record) []byte {
	t.Helper()
	var written bytes.Buffer
	Must(t, book.Write(&written, records))
	return written.Bytes()
}

func (b *Bench) Take(path string, options importer.Options) importer.Imported {
	b.T.Helper()
	imported, err := b.Importer.Import(b.T.Context(), path, options)
	Must(b.T, err)
	return imported
}

func (b *Bench) Refuses(path string, options importer.Options, want string) {
	b.T.Helper()
	before := b.Contents()
	if _, err := b.Importer.Import(b.T.Context(), path, options); !errors.Is(err, importer.ErrRefused) || !strings.Contains(err.Error(), want) {
		b.T.Errorf("%s: %v, not a refusal with %q", filepath.Base(path), err, want)
	}
	if !slices.Equal(before, b.Contents()) {
		b.T.Errorf("refusing %s changed the file", filepath.Base(path))
	}
}

// Lengths lists each position's shortest proof, and its shortest length on any trust.
func (b *Bench) Lengths() (rows []string) {
	b.T.Helper()
	Must(b.T, b.Facts.DB.View(b.T.Context(), func(tx *db.Tx) error {
		tx.Facts().EachFact(func(key board.Key, ws []proof.Win) {
			proof, _ := facts.Wins(ws).Best(proof.Proven, 0)
			rows = append(rows, fmt.Sprint(new(key.Position()).EPD(), " ", proof.Move, proof.Plies, ws[0].Plies))
		})
		return nil
	}))
	return rows
}

// Contents is all that an import can change, with the counters that would show a change undone.
func (b *Bench) Contents() (rows []string) {
	b.T.Helper()
	Must(b.T, b.Facts.DB.View(b.T.Context(), func(tx *db.Tx) error {
		tx.Facts().EachFact(func(key board.Key, ws []proof.Win) { rows = append(rows, fmt.Sprint(key, ws)) })
		tx.Search().EachWork(func(work db.Work) { rows = append(rows, fmt.Sprint(work)) })
		rows = append(rows, fmt.Sprint(tx.Solutions().All(), tx.Decisions().All(), tx.Reviews().All(), tx.Count(db.Extended), tx.Count(db.Steered)))
		return nil
	}))
	return rows
}

// InForce lists the decisions as "action line: move text".
func (b *Bench) InForce() (rows []string) {
	b.T.Helper()
	decisions, err := b.Review.Decisions(b.T.Context())
	Must(b.T, err)
	for _, d := range decisions {
		if what := d.Text; !d.Undone && d.Action != record.Undo {
			if d.Move != board.NoMove {
				what = d.Move.String()
			}
			rows = append(rows, fmt.Sprintf("%s %s: %s", d.Action, d.Line, what))
		}
	}
	slices.Sort(rows)
	return rows
}

func (b *Bench) Queued() []review.Entry {
	b.T.Helper()
	reviews, err := b.Review.Queue(b.T.Context())
	Must(b.T, err)
	return reviews
}
