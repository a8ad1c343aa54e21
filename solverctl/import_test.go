package solverctl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"

	"lastpiece/board"
	"lastpiece/internal/shareddata"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/book"
)

func TestASolutionKeepsItsLengthThroughEachFormat(t *testing.T) {
	from, target := newBench(t), opening(t, "e3 d5")
	result := from.prove(target, SolveOptions{})
	for name, format := range map[string]Format{"proof.txt.gz": Certificate, "e3_d5.bin": Book, "study.pgn.gz": Study} {
		to, path := newBench(t), filepath.Join(t.TempDir(), name)
		_, err := from.ExportFile(t.Context(), target, path, ExportOptions{Format: format})
		must(t, err)
		imported := to.take(path, ImportOptions{batch: 50})
		if imported.Format != format || imported.New != result.Positions || imported.Decisions+imported.Rejected > 0 || imported.Assumed > 0 ||
			len(imported.Solutions) != 1 || !imported.Solutions[0].Started || imported.Solutions[0].After.Plies != result.Plies {
			t.Fatalf("%s of %d positions: %+v", name, result.Positions, imported)
		}
		if back := to.certificate(target); back.Plies != result.Plies || back.Positions != result.Positions {
			t.Errorf("%s: %+v came back as %+v", name, result, back)
		}
		if format == Book {
			t.Run("referee", func(t *testing.T) {
				verdict := shareddata.RefereeProof(t, savedAs(t, "back.txt", certificateText(t, to.certificate(target))))
				if !verdict.OK || verdict.Plies != int(result.Plies) {
					t.Errorf("the referee says %+v of %+v", verdict, result)
				}
			})
		}
	}
}

func TestTheSummarySaysWhatWasNewAndBetter(t *testing.T) {
	b, target := newBench(t), twoPawns(t)
	long, short := proofBy(t, target, singleSteps{}), proofBy(t, target, doubleStep{})
	longFile := savedAs(t, "long", certificateText(t, long))
	if got := b.take(longFile, ImportOptions{}); got.New != long.Positions || got.Better+got.Known > 0 {
		t.Errorf("into an empty file: %s", got)
	}
	got := b.take(savedAs(t, "short", certificateText(t, short)), ImportOptions{})
	if got.New == 0 || got.Better == 0 || got.New+got.Better+got.Known != short.Positions || !strings.HasSuffix(got.Details()[0], "proven #4, was proven #5") {
		t.Errorf("a shorter proof: %s %q", got, got.Details())
	}
	if got := b.take(longFile, ImportOptions{}); got.Known != long.Positions || b.view(target).Plies != short.Plies {
		t.Errorf("the longer proof again: %s", got)
	}
}

func TestMergingGivesTheSameInAnyOrderAndTwiceAsOnce(t *testing.T) {
	root := twoPawns(t)
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 8))
		type file struct {
			path string
			root board.Line
		}
		var files []file
		for kind := range 5 {
			target := root
			for range 2 * random.IntN(2) {
				moves := new(target.Line.End()).Moves()
				target = target.Then(moves[random.IntN(len(moves))])
			}
			if end := target.Line.End(); end.Outcome() != board.Ongoing {
				continue
			}
			proof := proofBy(t, target, anyMoves(random.Uint64()))
			path := savedAs(t, "any_short.bin", bookOf(t, proof, board.Plies(2*random.IntN(4))))
			switch kind {
			case 0:
				path = savedAs(t, "proof.txt", certificateText(t, proof))
			case 1:
				friend := newBench(t)
				friend.take(path, ImportOptions{Root: &target.Line})
				path = friend.store.Path()
			}
			files = append(files, file{path, target.Line})
		}
		var first []string
		for order := range 3 {
			b := newBench(t)
			random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
			for _, f := range files {
				b.take(f.path, ImportOptions{Root: &f.root, batch: 1 + random.IntN(100)})
			}
			if order == 0 {
				first = b.lengths()
			} else if diff := cmp.Diff(first, b.lengths()); diff != "" {
				t.Fatalf("seed %d, order %d: %s", seed, order, diff)
			}
			once := b.contents()
			for _, f := range files {
				if again := b.take(f.path, ImportOptions{Root: &f.root}); again.New+again.Better+again.Assumed > 0 {
					t.Fatalf("seed %d: %s again gives %s", seed, f.path, again)
				}
			}
			if diff := cmp.Diff(once, b.contents()); diff != "" {
				t.Fatalf("seed %d, twice: %s", seed, diff)
			}
		}
	}
}

func TestAnUnfinishedBookBringsItsHeadlineAndProvesNothing(t *testing.T) {
	b, target := newBench(t), opening(t, "e3 c5")
	imported := b.take(savedAs(t, "e3_c5_up.bin", recordsAsBook(t, recordAt(t, target, "f1b5", 32767-78, 1))), ImportOptions{})
	view := b.view(target)
	if view.State != Open || view.Headline(target.Line.End()) != "#79?" || view.Move != moveIn(t, target, "Bb5") || imported.Assumed != 1 {
		t.Errorf("%s gives %+v", imported, view.Result)
	}
	if view.Source != "e3_c5_up.bin" {
		t.Errorf("the source is %q", view.Source)
	}
}

func TestATrimmedExportKeepsTheHeadlineAndSolveFinishesIt(t *testing.T) {
	from, target := newBench(t), twoPawns(t)
	proof := proofBy(t, target, doubleStep{})
	from.take(savedAs(t, "proof", certificateText(t, proof)), ImportOptions{})
	for name, format := range map[string]Format{"x_short.bin": Book, "x.pgn": Study} {
		to, path := newBench(t), filepath.Join(t.TempDir(), name)
		exported, err := from.ExportFile(t.Context(), target, path, ExportOptions{Format: format, Trim: true})
		must(t, err)
		imported := to.take(path, ImportOptions{Root: &target.Line})
		if view := to.view(target); exported.Cut == "" || view.State != Open || view.AssumedPlies != proof.Plies || imported.Decisions > 0 {
			t.Errorf("%s (%s) gives %s and %+v", name, exported.Cut, imported, view.Result)
		}
		to.prove(target, SolveOptions{})
	}
}

func TestATrimmedBookIsNotTakenForACutOne(t *testing.T) {
	b, target := newBench(t), twoPawns(t)
	for seed := range anyMoves(5) {
		proof := proofBy(t, target, seed)
		for omit := board.Plies(2); omit < proof.Plies; omit += 2 {
			b.take(savedAs(t, "trimmed.bin", bookOf(t, proof, omit)), ImportOptions{Root: &target.Line})
		}
	}
	if view := b.view(target); view.State != Open || view.AssumedPlies == 0 {
		t.Errorf("%+v", view.Result)
	}
}

func TestAFiftyMoveDrawKeepsWhatIsSound(t *testing.T) {
	from, to, target := newBench(t), newBench(t), kingToMove(t)
	from.prove(target, SolveOptions{})
	proof := from.certificate(target)
	late := strings.Replace(certificateText(t, proof), " w - - 1 2", " w - - 98 60", 1)
	imported := to.take(savedAs(t, "late.txt", late), ImportOptions{})
	if imported.New != proof.Positions || imported.Rejected == 0 || !strings.Contains(imported.Reasons[0], "50-move rule") {
		t.Errorf("%s %q", imported, imported.Reasons)
	}
	if early, late := to.view(target), to.view(atClock(target, 98)); early.State != Proven || late.State == Proven {
		t.Errorf("it is %s at clock 1 and %s at 98", early.State, late.State)
	}
}

func TestLinesThatEndInTablesNeedThem(t *testing.T) {
	options, target := withTables(t, "KvR"), ending(t, intoRookEnding)
	friend := newBenchWith(t, options)
	proven := friend.prove(target, SolveOptions{})
	upper := savedAs(t, "x_up.bin", recordsAsBook(t, recordAt(t, target, "a1a2", book.WinIn(proven.Plies), 1)))
	root := ImportOptions{Root: &target.Line}
	for _, path := range []string{friend.store.Path(), upper} {
		b := newBench(t)
		imported := b.take(path, root)
		if view := b.view(target); view.State != Open || path == upper && view.AssumedPlies != proven.Plies ||
			path != upper && !strings.Contains(strings.Join(imported.Reasons, ""), "tables that are missing") {
			t.Errorf("%s without tables: %s %q", path, imported, imported.Reasons)
		}
		b.restartWith(options)
		if imported := b.take(path, root); imported.New != 1 || b.certificate(target).Plies != proven.Plies {
			t.Errorf("%s with tables: %s", path, imported)
		}
	}
}

func TestALostLineInABookIsRejected(t *testing.T) {
	b, taken := newBench(t), ending(t, "8/8/8/8/8/8/1p6/1R6 w - - 0 1")
	imported := b.take(savedAs(t, "x.bin", recordsAsBook(t, recordAt(t, taken, "b1b2", book.WinIn(2), 1))), ImportOptions{Root: &taken.Line})
	if imported.New+imported.Assumed > 0 || imported.Rejected != 1 || !strings.Contains(imported.Reasons[0], "Rxb2#, the game is won by Black") || len(b.lengths()) > 0 {
		t.Errorf("%s %q", imported, imported.Reasons)
	}
}

func TestUnfitFilesAreRefusedAndChangeNothing(t *testing.T) {
	b, target := newBench(t), twoPawns(t)
	proof, root := proofBy(t, target, singleSteps{}), ImportOptions{Root: &target.Line}
	text, records := certificateText(t, proof), bookOf(t, proof, 0)
	lastLine := strings.LastIndex(strings.TrimSpace(text), "\n") + 1
	b.refuses(savedAs(t, "cut.txt", text[:lastLine]), root, "no winning move is given")
	b.refuses(savedAs(t, "cut.txt", text[:len(text)-3]), root, "expected a UCI move")
	b.refuses(savedAs(t, "illegal.txt", strings.Replace(text, "\ta2a3", "\ta2b3", 1)), root, "a2b3 is not legal")
	b.refuses(savedAs(t, "chess.txt", strings.Replace(text, "antichess", "chess", 1)), root, "line 2: unknown variant")
	b.refuses(savedAs(t, "cut.bin", records[:len(records)-5]), root, "the file ends after 11")
	b.refuses(savedAs(t, "cut.bin", records[:len(records)-16]), root, "cut short")
	b.refuses(savedAs(t, "cut_short.bin", records[:len(records)/32*16]), root, "cut short")
	b.refuses(savedAs(t, "book.bin", records), ImportOptions{}, "give --moves")
	b.refuses(savedAs(t, "e3.bin", records), ImportOptions{}, "no record for 1.e3")
	b.refuses(savedAs(t, "e3_c5_alt_up.bin", records), ImportOptions{}, "data files")
	b.refuses(savedAs(t, "x.bin", records), ImportOptions{Root: &target.Line, Variant: board.Atomic}, "antichess only")
	b.refuses(savedAs(t, "e4.bin", recordsAsBook(t, book.Record{Key: 0x463b96181691fc9c, Move: 1})), ImportOptions{}, "standard or atomic")
	b.refuses(savedAs(t, "x.bin", recordsAsBook(t, recordAt(t, target, "a2b3", book.WinIn(8), 1))), root, "a2b3 is not legal")

	kings := ending(t, "7k/8/8/8/8/8/8/K7 w - - 0 1")
	cycle := recordsAsBook(t, recordAt(t, kings, "a1a2", book.WinIn(8), 2), recordAt(t, targetAfter(t, kings.Line.Start, "Ka2 Kh7"), "a2a1", book.WinIn(6), 1))
	b.refuses(savedAs(t, "x.bin", cycle), ImportOptions{Root: &kings.Line}, "after 1.Ka2 Kh7 2.Ka1 Kh8, the position repeats")

	huge := savedAs(t, "e3.bin", "")
	must(t, os.Truncate(huge, 1<<20))
	b.refuses(huge, ImportOptions{}, "all zeros")
	var swelling bytes.Buffer
	packer := gzip.NewWriter(&swelling)
	_, err := packer.Write([]byte(strings.Repeat(strings.Repeat(" ", 1<<20)+"\n", 17)))
	must(t, errors.Join(err, packer.Close()))
	b.refuses(savedAs(t, "x.pgn.gz", swelling.Bytes()), ImportOptions{}, "limit")

	b.refuses(savedAs(t, "x.pgn", "[ChapterName \"x\"]\n1. e3 {note} *\n\n[Event \"y\"]\n1. e4 {cut"), ImportOptions{}, "game 2, line 5")
	b.refuses(savedAs(t, "photo.png", "\x89PNG\r\n\x1a\n\x00\x00"), ImportOptions{}, "not a kind of file")
	b.refuses(savedAs(t, "letter.txt", "Dear friend,\nhere it is."), ImportOptions{}, "not a kind of file")
	b.refuses(savedAs(t, "empty.pgn", ""), ImportOptions{}, "empty")
	b.refuses(t.TempDir(), ImportOptions{}, "not a solution folder")
	b.refuses(b.store.Path(), ImportOptions{}, "imported into")
}

func TestASolutionFolder(t *testing.T) {
	b, folder, target := newBench(t), t.TempDir(), opening(t, "e3 c5")
	at := func(moves string) Target { return opening(t, "e3 c5 "+moves) }
	defended := at("Bb5").Line.End()
	records := []book.Record{recordAt(t, target, "f1b5", 32000-78, 21)}
	for _, defence := range defended.Moves() {
		next := at("Bb5").Then(defence)
		if defence == moveIn(t, at("Bb5"), "c4") {
			records = append(records, recordAt(t, next, "", 32000-77, 0))
		} else {
			records = append(records, recordAt(t, next, slices.Min(new(next.Line.End()).Moves()).String(), 32767-40, 1))
		}
	}
	const override = 0xffff
	savedAs(t, filepath.Join(folder, "books/tag/e3_c5_up.bin"), recordsAsBook(t, records...))
	savedAs(t, filepath.Join(folder, "data/tag/e3_c5.spec"),
		"[meta]\nopening=e3_c5\nbranches_to_skip\\1\\branch=Bb5_c4\nbranches_to_skip\\1\\win_in=79\nbranches_to_skip\\size=1\n")
	savedAs(t, filepath.Join(folder, "data/tag/e3_c5_alt_up.bin"),
		recordsAsBook(t, recordAt(t, target, "f1a6", 32512, override), recordAt(t, at("Bb5 a6"), "b5d7", 32512, 221)))
	savedAs(t, filepath.Join(folder, "data/tag/e3_c5_alt_up_new.bin"),
		slices.Concat(recordsAsBook(t, recordAt(t, target, "b2b4", 32512, override)), recordsAsBook(t, recordAt(t, target, "f1b5", 32512, override))))

	imported := b.take(folder, ImportOptions{})
	if diff := cmp.Diff([]string{"override 1.e3 c5: f1b5", "skip 1.e3 c5 2.Bb5 c4: "}, b.inForce()); diff != "" {
		t.Error(diff)
	}
	if got := imported.Details(); !slices.Equal(got, []string{"1.e3 c5: open #79?, a new solution"}) {
		t.Errorf("%s %q", imported, got)
	}
	if got := b.view(target).Source; got != "skipped by "+filepath.Base(folder) {
		t.Errorf("the source is %q", got)
	}
	once := b.contents()
	if b.take(filepath.Join(folder, "data/tag/e3_c5.spec"), ImportOptions{}); !slices.Equal(once, b.contents()) {
		t.Error("a second import changed the file")
	}
	b.undo(b.view(at("Bb5 c4")).Decisions[0])
	if b.take(folder, ImportOptions{}); b.view(target).AssumedPlies != 0 {
		t.Error("an undone skip came back")
	}

	lone := newBench(t)
	lone.take(filepath.Join(folder, "books/tag/e3_c5_up.bin"), ImportOptions{})
	if got := lone.view(target).Headline(target.Line.End()); got != "#79?" {
		t.Errorf("the book alone gives %q", got)
	}
	savedAs(t, filepath.Join(folder, "data/tag/e3_c5_pos_low_new.bin"), "half a record")
	b.refuses(folder, ImportOptions{}, "e3_c5_pos_low_new.bin: record 1")
}

func TestNoOverrideOfAFolderIsLostInSilence(t *testing.T) {
	b, data := newBench(t), filepath.Join(t.TempDir(), "data")
	shared := recordAt(t, opening(t, "e3 c5 a3 h6"), "b2b4", 32512, 0xffff)
	unreached := recordAt(t, opening(t, "g3 g6"), "b2b4", 32512, 0xffff)
	for _, name := range []string{"e3_c5", "e3_h6"} {
		savedAs(t, filepath.Join(data, name+".spec"), "[meta]\nopening="+name)
		savedAs(t, filepath.Join(data, name+"_pos_up.bin"), recordsAsBook(t, recordAt(t, opening(t, strings.ReplaceAll(name, "_", " ")), "a2a3", 50, 20)))
		savedAs(t, filepath.Join(data, name+"_alt_up.bin"), recordsAsBook(t, shared, unreached))
	}
	for _, want := range []int64{2, 0} {
		if imported := b.take(data, ImportOptions{}); imported.Decisions != want || imported.Rejected != 2 || !strings.HasSuffix(imported.Reasons[0], "unknown: 1") {
			t.Errorf("%s %q", imported, imported.Reasons)
		}
	}
}

func TestImportNeedsNoLockAndMayStopMidway(t *testing.T) {
	b, target := newBench(t), twoPawns(t)
	unlock, err := b.store.Lock(t.Context())
	must(t, err)
	defer func() { must(t, unlock()) }()
	path := savedAs(t, "proof", certificateText(t, proofBy(t, target, singleSteps{})))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err = b.Import(ctx, path, ImportOptions{batch: 10, Progress: func(stage string, positions board.Positions) {
		if stage == "storing" && positions >= 20 {
			stop()
		}
	}})
	if !errors.Is(err, context.Canceled) || errors.Is(err, ErrRefused) || len(b.lengths()) != 20 {
		t.Fatalf("%v, with %d facts", err, len(b.lengths()))
	}
	b.audit()
	if imported := b.take(path, ImportOptions{}); imported.Known != 20 || b.view(target).State != Proven {
		t.Errorf("taken up again: %s", imported)
	}
}

func FuzzImport(f *testing.F) {
	target := twoPawns(f)
	proof := proofBy(f, target, doubleStep{})
	f.Add(bookOf(f, proof, 4))
	f.Add([]byte(certificateText(f, proof)))
	friend, packed := newBench(f), filepath.Join(f.TempDir(), "proof.gz")
	friend.prove(target, SolveOptions{})
	must(f, exchange.SaveCertificate(f.Context(), packed, proof))
	for _, path := range []string{friend.atRest(), packed, "exchange/watkins/testdata/example.proof.bz2"} {
		content, err := os.ReadFile(path)
		must(f, err)
		f.Add(content)
	}
	f.Add(fmt.Appendf(nil, "[Annotator \"Lastpiece\"]\n[FEN %q]\n1. a5 {#4} (1. a3 {Why not?}) Kg8 2. a6 {#3. Cut here.} *", target.Line.Start.FEN()))
	f.Fuzz(func(t *testing.T, content []byte) {
		b := newBench(t)
		if _, err := b.Import(t.Context(), savedAs(t, "x", content), ImportOptions{Root: &target.Line}); err != nil && !errors.Is(err, ErrRefused) {
			t.Fatal(err)
		}
		b.contents()
	})
}
