package watkins

import (
	"bytes"
	"os"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool/tablebase"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	must(t, err)
	return data
}

func parsed(t testing.TB, data []byte) *File {
	t.Helper()
	f, err := Parse(data)
	must(t, err)
	return f
}

func lineOf(t testing.TB, moves string) board.Line {
	t.Helper()
	line, err := board.ParseLine(board.Start(board.Antichess), moves)
	must(t, err)
	return line
}

const exampleProlog = `d2d4 h7h6 c1h6 g8h6 c2c4 h6f5 e2e3 f5d4 d1d4 h8h2 d4g7 f8g7 h1h2 g7b2 h2h3 b2a1 b1c3 a1c3 c4c5 c3e1 h3h7 e1f2
	h7f7 f2g1 f7e7 d8e7 e3e4 e7e4 f1e2 e4g2 e2h5 `

// exampleWith is the example with other bytes from the start of a record on. Record 10 is the size table.
func exampleWith(t testing.TB, record int, patch ...byte) []byte {
	data := read(t, "example.proof")
	if record == 0 {
		copy(data, patch)
	} else {
		copy(data[2*31+6*record:], patch)
	}
	return data
}

// A hunt is a game that ends in a table's win, which has few positions and many lines.
type hunt struct {
	line   board.Line
	winner board.Color
	tables *tablebase.Set
	moves  map[board.Key]board.Move
}

// newHunt is a rook's win against a king.
func newHunt(t testing.TB) *hunt { return newEnding(t, "rook-ending.txt") }

func newEnding(t testing.TB, game string) *hunt {
	t.Helper()
	h := &hunt{line: lineOf(t, string(read(t, game))), tables: tablebase.Open(t.TempDir()), moves: map[board.Key]board.Move{}}
	t.Cleanup(func() { must(t, h.tables.Close()) })
	end := h.line.End()
	material, _ := tablebase.MaterialOf(&end)
	_, err := h.tables.Generate(t.Context(), []tablebase.Material{material}, tablebase.Options{Threads: 1})
	must(t, err)
	h.winner = end.Turn()
	return h
}

// fastest is a Chooser.
func (h *hunt) fastest(position board.Position) board.Move {
	move, known := h.moves[position.Key()]
	if !known {
		fresh := position.WithClock(0)
		if moves := h.tables.WinningMoves(&fresh); len(moves) > 0 {
			move = moves[0]
		}
		h.moves[position.Key()] = move
	}
	return move
}

func (h *hunt) written(t testing.TB, choose Chooser) *File {
	t.Helper()
	var data bytes.Buffer
	must(t, Write(t.Context(), &data, nil, h.line, h.winner, choose))
	return parsed(t, data.Bytes())
}

// unfolded is a valid proof of a little over so many records.
func (h *hunt) unfolded(t testing.TB, records Record) *File {
	t.Helper()
	f, err := build(t.Context(), nil, h.line.Then(h.fastest(h.line.End())), h.winner, h.fastest, records)
	must(t, err)
	if f.records < records {
		t.Fatalf("the hunt unfolds to only %d records", f.records)
	}
	return parsed(t, f.data)
}
