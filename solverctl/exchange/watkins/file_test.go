package watkins

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
)

func branchesAt(t *testing.T, f *File, line board.Line) string {
	t.Helper()
	branches, err := f.Branches(t.Context(), line)
	must(t, err)
	moves, err := f.Moves(line)
	must(t, err)
	if len(moves) != len(branches) {
		t.Errorf("after %s the moves are %v, but the branches %v", line, moves, branches)
	}
	var words []string
	for _, b := range branches {
		words = append(words, fmt.Sprintf("%s %d%s", b.Move, b.Size, map[bool]string{true: "?"}[b.Unsolved]))
	}
	return strings.Join(words, ", ")
}

func TestTheExampleIsReadPlainAndPacked(t *testing.T) {
	scratch := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, scratch)
	}
	for _, name := range []string{"example.proof", "example.proof.bz2"} {
		f, err := Open(t.Context(), "testdata/"+name)
		must(t, err)
		end := f.Prolog().End()
		if end.EPD() != "rnb1k3/pppp4/8/2P4B/8/8/P5q1/6b1 b - -" || f.Winner() != board.White || f.Records() != 10 {
			t.Errorf("%s: %s for %s, with %d records", name, end.EPD(), f.Winner(), f.Records())
		}
		for moves, want := range map[string]string{
			"":                                    "d2d4 41",
			"d2d4 h7h6":                           "c1h6 39",
			"e3":                                  "",
			exampleProlog:                         "g1c5 6, g2a2 6",
			exampleProlog + "g1c5":                "h5e8 5",
			exampleProlog + "g2a2":                "h5e8 5",
			exampleProlog + "g2a2 h5e8":           "g1c5 4",
			exampleProlog + "g2a2 h5e8 g1c5":      "e8d7 3",
			exampleProlog + "g2a2 h5e8 g1c5 e8d7": "b8d7 1, c8d7 1",
			exampleProlog + "Qxa2 Bxe8 Bxc5 Bxd7 Nxd7": "",
		} {
			if got := branchesAt(t, f, lineOf(t, moves)); got != want {
				t.Errorf("%s after %q: got %q, want %q", name, moves, got, want)
			}
		}
		if got := branchesAt(t, f, board.Line{Start: end}); got != "g1c5 6, g2a2 6" {
			t.Errorf("%s from a FEN: got %q", name, got)
		}
		must(t, f.Close())
	}
	for _, name := range []string{"long-tail.proof.bz2", "huge-header.proof.bz2"} {
		if _, err := Open(t.Context(), "testdata/"+name); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "bzip2") {
			t.Errorf("%s: %v", name, err)
		}
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("temporary files are left: %v", left)
	}
}

func TestTheExampleIsWrittenExactly(t *testing.T) {
	example, prolog := read(t, "example.proof"), lineOf(t, exampleProlog)
	choose := func(position board.Position) board.Move {
		if moves := position.Moves(); len(moves) == 1 {
			return moves[0]
		}
		return prolog.Moves[30]
	}
	// From the winner's turn the prolog runs on through the winner's move.
	for _, plies := range []int{31, 30} {
		var data bytes.Buffer
		must(t, Write(t.Context(), &data, nil, board.Line{Start: prolog.Start, Moves: prolog.Moves[:plies]}, board.White, choose))
		f := parsed(t, data.Bytes())
		below, err := f.count(t.Context(), 7)
		must(t, err)
		f.data = appendSize(f.data, 7, below.Size)
		if !bytes.Equal(f.data, example) {
			t.Errorf("from ply %d:\n got %x\nwant %x", plies, f.data, example)
		}
	}
}

func TestTheFirstBytesOfARealFile(t *testing.T) {
	first := []byte{0x54, 0x15, 0x21, 0x40, 0x05, 0x00, 0x14, 0x03, 0xaa, 0x0c, 0x61, 0x01, 0xa1, 0x0a, 0x59, 0x02}
	f := parsed(t, append(first, make([]byte, 6*(2168148-1))...))
	if got := f.Prolog().String(); got != "1.e3 c6 2.Bb5 cxb5 3.b4" || f.Records() != 2168148 || f.Winner() != board.White {
		t.Errorf("%s for %s, with %d records", got, f.Winner(), f.Records())
	}
	var data bytes.Buffer
	must(t, Write(t.Context(), &data, nil, f.Prolog(), board.White, func(board.Position) board.Move { return board.NoMove }))
	if !bytes.HasPrefix(data.Bytes()[3:], first[3:]) {
		t.Errorf("the prolog is written as %x", data.Bytes())
	}
}

func TestMoveCodes(t *testing.T) {
	for _, c := range []struct {
		before, move string
		code         moveCode
	}{
		{"", "e2e3", 0x0314}, {"a4 h6 a5 b5", "a5b6", 0x8829}, {"", "b7b8n", 0x2c79}, {"", "b7b8k", 0x6c79},
	} {
		position := lineOf(t, c.before).End()
		want, _ := board.ParseUCI(c.move)
		if got := encodeMove(&position, want); got != c.code {
			t.Errorf("%s is written as %#04x", c.move, uint16(got))
		}
		for code, marked := range map[moveCode]bool{c.code: false, c.code ^ 0xf000: true} {
			if move, unsolved, valid := code.decode(); move != want || unsolved != marked || !valid {
				t.Errorf("%#04x is read as %s, unsolved %t, valid %t", uint16(code), move, unsolved, valid)
			}
		}
	}
}

func TestRarerRecordsAreRead(t *testing.T) {
	for name, c := range map[string]struct {
		data        []byte
		moves, want string
	}{
		"an unsolved move":          {exampleWith(t, 6, 0, 0, 0, 0, 0xb3, 0xfe)[:122], "", "g1c5 6?, g2a2 6?"},
		"the old unsolved marker":   {exampleWith(t, 5, 0xff, 0xff, 0xff, 0x7f), "g1c5 h5e8 g2a2 e8d7", "b8d7 1?, c8d7 1"},
		"a pass":                    {exampleWith(t, 5, 6, 0, 0, 0, 0xdc, 0xfe), "g1c5 h5e8 g2a2 e8d7", "c8d7 1"},
		"a size from the table":     {exampleWith(t, 10, 7, 0, 0, 0, 0xf7, 0xff, 0xff, 0xff), "", "g2a2 9?, g1c5 6"},
		"a sole child of the table": {exampleWith(t, 10, 7, 0, 0, 0, 9), "g2a2", "h5e8 8"},
	} {
		if got := branchesAt(t, parsed(t, c.data), lineOf(t, exampleProlog+c.moves)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestATranspositionMayPointForwardAndToAnother(t *testing.T) {
	data := slices.Concat(read(t, "example.proof")[:68], []byte{
		4, 0, 0, 0x40, 0xa2, 0x01, 0, 0, 0, 0x40, 0xfc, 0x09, 10, 0, 0, 0x80, 0x88, 0x03, // 1-3: on to 10, and so to 6
		0, 0, 0, 0x40, 0x88, 0x03, 0, 0, 0, 0x40, 0xfc, 0x09, 0, 0, 0, 0x40, 0xa2, 0x01, // 4-6
		0, 0, 0, 0x40, 0x33, 0x0f, 9, 0, 0, 0, 0x73, 0x0e, 0, 0, 0, 0, 0xb3, 0x0e, 6, 0, 0, 0x80, 0xa2, 0x01, // 7-10
	})
	data[0] = 11
	f := parsed(t, data)
	if got, report := branchesAt(t, f, f.Prolog()), audited(t, f, nil); got != "g1c5 6, g2a2 6" || !report.Holds() || report.Plies != 5 {
		t.Errorf("got %q and %+v", got, report)
	}
}

// useFully calls all that reads a file, and gives the first error.
func useFully(ctx context.Context, data []byte) error {
	f, err := Parse(data)
	if err != nil {
		return err
	}
	_, browsing := f.Branches(ctx, f.Prolog())
	survey, err := f.Survey(ctx, f.Prolog(), nil, nil, nil)
	if err != nil {
		return err
	}
	_, auditing := survey.Audit(ctx)
	return cmp.Or(browsing, auditing, survey.EachMove(ctx, func(board.Position, board.Move) error { return nil }))
}

func TestDamageIsRefusedWithItsCauseAndPlace(t *testing.T) {
	example, knightsOutAndBack := read(t, "example.proof"), []byte{0x95, 0x01, 0xad, 0x0f, 0x46, 0x05, 0x7e, 0x0b}
	for want, data := range map[string][]byte{
		"byte 0: the file is cut short":                                  {},
		"byte 100: the file is cut short: it needs 122 bytes":            example[:100],
		"byte 126: the file ends inside an entry":                        example[:126],
		"byte 122: what follows the records is too long":                 slices.Concat(example, make([]byte, 80)),
		"byte 0: the header counts no records":                           exampleWith(t, 0, 0),
		"byte 3: the header marks the root":                              exampleWith(t, 0, 10, 0, 0, 0xc0),
		"byte 0: the header counts 10 records, but":                      exampleWith(t, 0, 10, 0, 0, 0),
		"it needs 6442450994 bytes":                                      exampleWith(t, 0, 0xfe, 0xff, 0xff, 0x7f),
		"byte 4: a prolog of 65535 plies":                                exampleWith(t, 0, 10, 0, 0, 0x40, 0xff, 0xff),
		"byte 6: d2d5 in the prolog is not legal":                        exampleWith(t, 0, 10, 0, 0, 0x40, 31, 0, 0xe3),
		"byte 6: the prolog has a side pass":                             exampleWith(t, 0, 10, 0, 0, 0x40, 31, 0, 0xdc, 0xfe),
		"byte 206: the prolog goes on after the game is drawn":           slices.Concat([]byte{1, 0, 0, 0, 104, 0}, bytes.Repeat(knightsOutAndBack, 26)),
		"record 1 at byte 68: its sibling is record 10":                  exampleWith(t, 1, 10),
		"record 6 at byte 98: its sibling, record 5, does not come":      exampleWith(t, 6, 5),
		"record 9 at byte 116: it transposes to the root":                exampleWith(t, 9, 0),
		"record 9 at byte 116: it transposes to record 10":               exampleWith(t, 9, 10),
		"record 9 at byte 116: its transpositions make a cycle":          exampleWith(t, 9, 9),
		"record 9 at byte 116: it leads back to record 7":                exampleWith(t, 9, 7),
		"record 2 stands for another position":                           exampleWith(t, 9, 2),
		"record 9 at byte 116: its sibling is record 10":                 exampleWith(t, 9, 3, 0, 0, 0xc0),
		"record 9 at byte 116: it has children, but is the last":         exampleWith(t, 9, 0, 0, 0, 0x40),
		"record 4 at byte 86: e8f7 is not legal":                         exampleWith(t, 4, 0, 0, 0, 0x40, 0x35),
		"record 4 at byte 86: 0x1f33 is not a move":                      exampleWith(t, 4, 0, 0, 0, 0x40, 0x33, 0x1f),
		"record 4 at byte 86: 0xef33 is not a move":                      exampleWith(t, 4, 0, 0, 0, 0x40, 0x33, 0xef),
		"record 6 at byte 98: b8d7 is given twice":                       exampleWith(t, 6, 0, 0, 0, 0, 0x73),
		"byte 122: the size table gives record 10 the size 6, in a file": exampleWith(t, 10, 10),
	} {
		if err := useFully(t.Context(), data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEveryCutOfAPackedFileIsRefused(t *testing.T) {
	packed, path := read(t, "example.proof.bz2"), filepath.Join(t.TempDir(), "cut.rev.bz2")
	for size := range packed {
		must(t, os.WriteFile(path, packed[:size], 0o600))
		if _, err := Open(t.Context(), path); !errors.Is(err, ErrDamaged) {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
	}
}

func TestAFileThatShrinksWhileOpenGivesAnError(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a mapped file shrink")
	}
	path := filepath.Join(t.TempDir(), "x.proof")
	must(t, os.WriteFile(path, read(t, "example.proof"), 0o600))
	f, err := Open(t.Context(), path)
	must(t, err)
	must(t, os.Truncate(path, 0))
	if _, err := f.Branches(t.Context(), f.Prolog()); !errors.Is(err, ErrUnreadable) {
		t.Errorf("got %v", err)
	}
	must(t, f.Close())
}

func TestWhatTheFormatCannotHoldIsRefused(t *testing.T) {
	start := board.Start(board.Antichess)
	for want, c := range map[string]struct {
		line   board.Line
		winner board.Color
	}{
		"antichess alone":  {board.Line{Start: board.Start(board.Atomic)}, board.White},
		"FEN":              {board.Line{Start: lineOf(t, "e3").End()}, board.White},
		"win for White":    {board.Line{Start: start}, board.Black},
		"the game is over": {lineOf(t, exampleProlog+"Qxa2 Bxe8 Bxc5 Bxd7 Nxd7"), board.White},
	} {
		if err := Write(t.Context(), io.Discard, nil, c.line, c.winner, nil); !errors.Is(err, ErrCannotHold) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestASizeTableAgreesWithCounting(t *testing.T) {
	h := newHunt(t)
	f := h.written(t, h.fastest)
	counted, plain := branchesAt(t, f, f.Prolog()), len(f.data)
	table, err := sizeTable(t.Context(), f, 1)
	must(t, err)
	f.data = append(f.data, table...)
	if got := branchesAt(t, parsed(t, f.data), f.Prolog()); got != counted || len(f.data) == plain {
		t.Errorf("%d bytes of table give %q, and counting %q", len(f.data)-plain, got, counted)
	}
}

func FuzzFile(f *testing.F) {
	f.Add(read(f, "example.proof"))
	f.Add(exampleWith(f, 9, 7))
	f.Add([]byte{2, 0, 0, 0x40, 0, 0, 0, 0, 0, 0, 0x14, 0x03})
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := useFully(t.Context(), data); err != nil && !strings.Contains(err.Error(), "byte ") {
			t.Errorf("a refusal without a place: %v", err)
		}
	})
}
