package book

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lastpiece/board"
	"lastpiece/internal/fixture"
	"lastpiece/internal/shareddata"
)

func after(t testing.TB, moves string) *board.Position {
	return new(fixture.Line(t, board.Antichess, "", moves).End())
}

func TestKeys(t *testing.T) {
	for moves, want := range map[string]Key{
		"":                         0x3d01bbb3c1105375,
		"e2e3":                     0x902cf901e54fdbd1,
		"e2e3 c7c5":                0x765d28af1a08d0ac,
		"e2e4":                     0xf906b6fb2a90ee7f,
		"e2e3 c7c6 f1b5 c6b5 b2b4": 0xda6867cf9827109d,
		"a2a4 h7h6 a4a5 b7b5":      0xa552782728ac5675,
		"a2a4 h7h6 a4a5 b7b5 a5b6": 0x6cb5eaa2b54d856f,
	} {
		if got := KeyOf(after(t, moves)); got != want {
			t.Errorf("%q: %016x, not %016x", moves, got, want)
		}
	}
	if got := chessStart(); got != 0x463b96181691fc9c {
		t.Errorf("standard chess starts with %016x", got)
	}
}

func TestRandomsAreThePublishedOnes(t *testing.T) {
	var ours []string
	for _, random := range randoms {
		ours = append(ours, fmt.Sprintf("%016x", random))
	}
	if diff := cmp.Diff(strings.Fields(shareddata.Text(t, "data/polyglot-keys.txt")), ours); diff != "" {
		t.Error(diff)
	}
}

func fromHex(t testing.TB, text string) []byte {
	t.Helper()
	stored, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

func TestMoveCodes(t *testing.T) {
	for uci, code := range map[string]string{"e2e3": "0314", "b7b8n": "1c79", "b7b8k": "5c79", "a5b6": "0829"} {
		move, _ := board.ParseUCI(uci)
		record, stored := Record{1, move, -2, 3}, fromHex(t, "0000000000000001"+code+"fffe 00000003")
		if read, err := decodeRecord(stored); err != nil || read != record || !bytes.Equal(record.appendTo(nil), stored) {
			t.Errorf("%s is written as %x, and %s read as %+v (%v)", uci, record.appendTo(nil), code, read, err)
		}
	}
}

func TestWeights(t *testing.T) {
	for weight, want := range map[Weight]board.Plies{
		32766: 2, 32578: 378, 32577: 0, 32512: 0, 32000: 2, 31940: 120, 31501: 998, 31500: 0, 20000: 0, 221: 0, 0: 0, -32766: 0, -32768: 0,
	} {
		if got := weight.Plies(); got != want {
			t.Errorf("%d states %d plies, not %d", weight, got, want)
		}
	}
}

func stored(records ...Record) (text []byte) {
	for _, record := range records {
		text = record.appendTo(text)
	}
	return text
}

func TestOneRecordHoldsForAKey(t *testing.T) {
	records := []Record{{5, 1, 31990, 0}, {5, 2, 32760, 9}, {5, 3, 32760, 4}, {5, 4, 32750, 1}, {7, 1, 1, 1}}
	merged, err := Read(t.Context(), bytes.NewReader(append(stored(records...), make([]byte, 2*recordSize)...)))
	if err != nil || !slices.Equal(merged.records, []Record{records[2], records[4]}) {
		t.Errorf("a merged book gives %+v, %v", merged, err)
	}
	journal, err := ReadJournal(t.Context(), bytes.NewReader(stored(records[4], records[1], records[0])))
	if err != nil || !slices.Equal(journal.records, []Record{records[0], records[4]}) {
		t.Errorf("a journal gives %+v, %v", journal, err)
	}
}

func TestDamageIsNamedWithItsPlace(t *testing.T) {
	low, high := Record{5, 1, 1, 1}, Record{7, 1, 1, 1}
	for want, text := range map[string][]byte{
		"record 2, at byte 16: the file ends after 9":   stored(low, high)[:25],
		"record 2, at byte 16: its key is out of order": stored(high, low),
		"record 3, at byte 32: its key is out of order": stored(low, Record{}, high),
		"record 1, at byte 0: it is all zeros":          make([]byte, 64),
		"record 1, at byte 0: 8001 is not a move":       fromHex(t, "0000000000000001 8001 0000 00000000"),
	} {
		if _, err := Read(t.Context(), bytes.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, not %q", err, want)
		}
	}
}

func TestOpeningOf(t *testing.T) {
	for name, want := range map[string]string{
		"books/f3.bin": "1.f3", "e3_c5_up.bin": "1.e3 c5", "e3_Nh6_short_merge.BIN": "1.e3 Nh6",
		"book.bin": "", "_up.bin": "", "e3_c5_pos_up.bin": "", "e3_c5 (1).bin": "",
	} {
		if got, err := OpeningOf(name); got.String() != want || (err == nil) != (want != "") {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

const exampleSpec = `[meta]
opening=e3_c5
branch=Bb5_c4
branches_to_skip\size=1
branches_to_skip\1\branch=Bb5_Nh6
branches_to_skip\1\win_in=60
Watkins=e3c5.rev
Watkins_starting_ply=3
version=1
`

func TestSpecAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"clean":    exampleSpec,
		"Windows":  "\ufeff" + strings.ReplaceAll(exampleSpec, "\n", " \r\n\r\n"),
		"quotes":   strings.Replace(exampleSpec, "=Bb5_Nh6", ` = "Bb5_Nh6"`, 1),
		"capitals": strings.NewReplacer("meta", "META", "opening", "Opening").Replace(exampleSpec),
		"sections": "[info]\nwin_in=30060\nopening=d4\n; a comment\n" + exampleSpec,
	} {
		spec, err := ReadSpec(strings.NewReader(text))
		if got, want := fmt.Sprint(spec), "{1.e3 c5 1.e3 c5 2.Bb5 c4 [{1.e3 c5 2.Bb5 Nh6 116}]}"; err != nil || got != want {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
}

func TestFaultsOfASpecAreNamed(t *testing.T) {
	for want, text := range map[string]string{
		`no "opening"`:                 "[info]\nwin_in=3\n",
		`\1\branch: move 2`:            strings.Replace(exampleSpec, "Bb5_Nh6", "Bb5_Nh5", 1),
		`\1\win_in: expected a number`: strings.Replace(exampleSpec, "=60", "=sixty", 1),
		`\size: skipped branch 2 of 2`: strings.Replace(exampleSpec, "size=1", "size=2", 1),
		"opening: it is given twice":   exampleSpec + "opening=d4\n",
		"branches_to_skip":             exampleSpec + `branches_to_skip\si`,
		"key=value":                    exampleSpec + "opening\n",
		"limit of 1 MiB":               exampleSpec + strings.Repeat("\n", maxSpecBytes),
	} {
		if _, err := ReadSpec(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, not %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(fromHex(f, "5f1ae5f02a96b573 0f33 7ffe 00000001 9f661e4b8ee9e635 59fc 7ffd 00000002"))
	f.Fuzz(func(t *testing.T, text []byte) {
		first, err := Read(t.Context(), bytes.NewReader(text))
		journal, journalErr := ReadJournal(t.Context(), bytes.NewReader(text))
		if err != nil {
			return
		}
		if journalErr != nil || journal.Len() < first.Len() {
			t.Fatalf("a book of %d is no journal: %v", first.Len(), journalErr)
		}
		var written bytes.Buffer
		if err := Write(&written, first.records); err != nil {
			t.Fatal(err)
		}
		if second, err := Read(t.Context(), &written); err != nil || !slices.Equal(first.records, second.records) {
			t.Fatalf("%+v came back as %+v, %v", first, second, err)
		}
	})
}

func FuzzReadSpec(f *testing.F) {
	f.Add(exampleSpec)
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := ReadSpec(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, skip := range append(spec.Skips, Skip{Line: spec.Branch}) {
			if line, err := board.ParseLine(skip.Line.Start, skip.Line.UCI()); err != nil || skip.Plies < 0 || skip.Plies > 2*maxWinIn {
				t.Fatalf("%s with %d plies: %v", line, skip.Plies, err)
			}
		}
	})
}

func FuzzOpeningOf(f *testing.F) {
	f.Add("e3_c5_up.bin")
	f.Fuzz(func(t *testing.T, name string) {
		if opening, err := OpeningOf(name); err == nil {
			if _, err := board.ParseLine(opening.Start, opening.UCI()); err != nil {
				t.Fatalf("%s: %v", opening, err)
			}
		}
	})
}
