package importer_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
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
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/book"
	"lastpiece/solverctl/exchange/certificate"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

func TestASolutionKeepsItsLengthThroughEachFormat(t *testing.T) {
	from, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 d5")
	result := from.Prove(target, search.SolveOptions{})
	for name, kind := range map[string]format.Format{"proof.txt.gz": format.Certificate, "e3_d5.bin": format.Book, "study.pgn.gz": format.Study} {
		to, path := workbenchtest.NewBench(t), filepath.Join(t.TempDir(), name)
		_, err := from.Exporter.ExportFile(t.Context(), target, path, exporter.Options{Format: kind})
		workbenchtest.Must(t, err)
		imported := to.Take(path, importer.Options{})
		if imported.Format != kind || imported.New != result.Positions || imported.Decisions+imported.Rejected > 0 || imported.Assumed > 0 ||
			len(imported.Solutions) != 1 || !imported.Solutions[0].Started || imported.Solutions[0].After.Plies != result.Plies {
			t.Fatalf("%s of %d positions: %+v", name, result.Positions, imported)
		}
		if back := to.Certificate(target); back.Plies != result.Plies || back.Positions != result.Positions {
			t.Errorf("%s: %+v came back as %+v", name, result, back)
		}
		if kind == format.Book {
			t.Run("referee", func(t *testing.T) {
				verdict := shareddata.RefereeProof(t, workbenchtest.SavedAs(t, "back.txt", workbenchtest.CertificateText(t, to.Certificate(target))))
				if !verdict.OK || verdict.Plies != int(result.Plies) {
					t.Errorf("the referee says %+v of %+v", verdict, result)
				}
			})
		}
	}
}

func TestTheSummarySaysWhatWasNewAndBetter(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.TwoPawns(t)
	long, short := workbenchtest.ProofBy(t, target, workbenchtest.SingleSteps{}), workbenchtest.ProofBy(t, target, workbenchtest.DoubleStep{})
	longFile := workbenchtest.SavedAs(t, "long", workbenchtest.CertificateText(t, long))
	if got := b.Take(longFile, importer.Options{}); got.New != long.Positions || got.Better+got.Known > 0 {
		t.Errorf("into an empty file: %s", got)
	}
	got := b.Take(workbenchtest.SavedAs(t, "short", workbenchtest.CertificateText(t, short)), importer.Options{})
	if got.New == 0 || got.Better == 0 || got.New+got.Better+got.Known != short.Positions || !strings.HasSuffix(got.Details()[0], "proven #4, was proven #5") {
		t.Errorf("a shorter proof: %s %q", got, got.Details())
	}
	if got := b.Take(longFile, importer.Options{}); got.Known != long.Positions || b.View(target).Plies != short.Plies {
		t.Errorf("the longer proof again: %s", got)
	}
}

func TestMergingGivesTheSameInAnyOrderAndTwiceAsOnce(t *testing.T) {
	root := workbenchtest.TwoPawns(t)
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
			proof := workbenchtest.ProofBy(t, target, workbenchtest.AnyMoves(random.Uint64()))
			path := workbenchtest.SavedAs(t, "any_short.bin", workbenchtest.BookOf(t, proof, board.Plies(2*random.IntN(4))))
			switch kind {
			case 0:
				path = workbenchtest.SavedAs(t, "proof.txt", workbenchtest.CertificateText(t, proof))
			case 1:
				friend := workbenchtest.NewBench(t)
				friend.Take(path, importer.Options{Root: &target.Line})
				path = friend.Facts.DB.Path()
			}
			files = append(files, file{path, target.Line})
		}
		var first []string
		for order := range 3 {
			b := workbenchtest.NewBench(t)
			random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
			for _, f := range files {
				b.Take(f.path, importer.Options{Root: &f.root})
			}
			if order == 0 {
				first = b.Lengths()
			} else if diff := cmp.Diff(first, b.Lengths()); diff != "" {
				t.Fatalf("seed %d, order %d: %s", seed, order, diff)
			}
			once := b.Contents()
			for _, f := range files {
				if again := b.Take(f.path, importer.Options{Root: &f.root}); again.New+again.Better+again.Assumed > 0 {
					t.Fatalf("seed %d: %s again gives %s", seed, f.path, again)
				}
			}
			if diff := cmp.Diff(once, b.Contents()); diff != "" {
				t.Fatalf("seed %d, twice: %s", seed, diff)
			}
		}
	}
}

func TestAnUnfinishedBookBringsItsHeadlineAndProvesNothing(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 c5")
	imported := b.Take(workbenchtest.SavedAs(t, "e3_c5_up.bin", workbenchtest.RecordsAsBook(t, workbenchtest.RecordAt(t, target, "f1b5", 32767-78, 1))), importer.Options{})
	view := b.View(target)
	if view.State != solution.Open || view.Headline(target.Line.End()) != "#79?" || view.Move != workbenchtest.MoveIn(t, target, "Bb5") || imported.Assumed != 1 {
		t.Errorf("%s gives %+v", imported, view.Result)
	}
	if view.Source != "e3_c5_up.bin" {
		t.Errorf("the source is %q", view.Source)
	}
}

func TestATrimmedExportKeepsTheHeadlineAndSolveFinishesIt(t *testing.T) {
	from, target := workbenchtest.NewBench(t), workbenchtest.TwoPawns(t)
	proof := workbenchtest.ProofBy(t, target, workbenchtest.DoubleStep{})
	from.Take(workbenchtest.SavedAs(t, "proof", workbenchtest.CertificateText(t, proof)), importer.Options{})
	for name, format := range map[string]format.Format{"x_short.bin": format.Book, "x.pgn": format.Study} {
		to, path := workbenchtest.NewBench(t), filepath.Join(t.TempDir(), name)
		exported, err := from.Exporter.ExportFile(t.Context(), target, path, exporter.Options{Format: format, Trim: true})
		workbenchtest.Must(t, err)
		imported := to.Take(path, importer.Options{Root: &target.Line})
		if view := to.View(target); exported.Cut == "" || view.State != solution.Open || view.AssumedPlies != proof.Plies || imported.Decisions > 0 {
			t.Errorf("%s (%s) gives %s and %+v", name, exported.Cut, imported, view.Result)
		}
		to.Prove(target, search.SolveOptions{})
	}
}

func TestATrimmedBookIsNotTakenForACutOne(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.TwoPawns(t)
	for seed := range workbenchtest.AnyMoves(5) {
		proof := workbenchtest.ProofBy(t, target, seed)
		for omit := board.Plies(2); omit < proof.Plies; omit += 2 {
			b.Take(workbenchtest.SavedAs(t, "trimmed.bin", workbenchtest.BookOf(t, proof, omit)), importer.Options{Root: &target.Line})
		}
	}
	if view := b.View(target); view.State != solution.Open || view.AssumedPlies == 0 {
		t.Errorf("%+v", view.Result)
	}
}

func TestAFiftyMoveDrawKeepsWhatIsSound(t *testing.T) {
	from, to, target := workbenchtest.NewBench(t), workbenchtest.NewBench(t), workbenchtest.KingToMove(t)
	from.Prove(target, search.SolveOptions{})
	proof := from.Certificate(target)
	late := strings.Replace(workbenchtest.CertificateText(t, proof), " w - - 1 2", " w - - 98 60", 1)
	imported := to.Take(workbenchtest.SavedAs(t, "late.txt", late), importer.Options{})
	if imported.New != proof.Positions || imported.Rejected == 0 || !strings.Contains(imported.Reasons[0], "50-move rule") {
		t.Errorf("%s %q", imported, imported.Reasons)
	}
	if early, late := to.View(target), to.View(workbenchtest.AtClock(target, 98)); early.State != solution.Proven || late.State == solution.Proven {
		t.Errorf("it is %s at clock 1 and %s at 98", early.State, late.State)
	}
}

func TestLinesThatEndInTablesNeedThem(t *testing.T) {
	options, target := workbenchtest.WithTables(t, "KvR"), workbenchtest.Ending(t, workbenchtest.IntoRookEnding)
	friend := workbenchtest.NewBenchWith(t, options)
	proven := friend.Prove(target, search.SolveOptions{})
	upper := workbenchtest.SavedAs(t, "x_up.bin", workbenchtest.RecordsAsBook(t, workbenchtest.RecordAt(t, target, "a1a2", book.WinIn(proven.Plies), 1)))
	root := importer.Options{Root: &target.Line}
	for _, path := range []string{friend.Facts.DB.Path(), upper} {
		b := workbenchtest.NewBench(t)
		imported := b.Take(path, root)
		if view := b.View(target); view.State != solution.Open || path == upper && view.AssumedPlies != proven.Plies ||
			path != upper && !strings.Contains(strings.Join(imported.Reasons, ""), "tables that are missing") {
			t.Errorf("%s without tables: %s %q", path, imported, imported.Reasons)
		}
		b.RestartWith(options)
		if imported := b.Take(path, root); imported.New != 1 || b.Certificate(target).Plies != proven.Plies {
			t.Errorf("%s with tables: %s", path, imported)
		}
	}
}

func TestALostLineInABookIsRejected(t *testing.T) {
	b, taken := workbenchtest.NewBench(t), workbenchtest.Ending(t, "8/8/8/8/8/8/1p6/1R6 w - - 0 1")
	imported := b.Take(workbenchtest.SavedAs(t, "x.bin", workbenchtest.RecordsAsBook(t, workbenchtest.RecordAt(t, taken, "b1b2", book.WinIn(2), 1))), importer.Options{Root: &taken.Line})
	if imported.New+imported.Assumed > 0 || imported.Rejected != 1 || !strings.Contains(imported.Reasons[0], "Rxb2#, the game is won by Black") || len(b.Lengths()) > 0 {
		t.Errorf("%s %q", imported, imported.Reasons)
	}
}

func TestUnfitFilesAreRefusedAndChangeNothing(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.TwoPawns(t)
	proof, root := workbenchtest.ProofBy(t, target, workbenchtest.SingleSteps{}), importer.Options{Root: &target.Line}
	text, records := workbenchtest.CertificateText(t, proof), workbenchtest.BookOf(t, proof, 0)
	lastLine := strings.LastIndex(strings.TrimSpace(text), "\n") + 1
	b.Refuses(workbenchtest.SavedAs(t, "cut.txt", text[:lastLine]), root, "no winning move is given")
	b.Refuses(workbenchtest.SavedAs(t, "cut.txt", text[:len(text)-3]), root, "expected a UCI move")
	b.Refuses(workbenchtest.SavedAs(t, "illegal.txt", strings.Replace(text, "\ta2a3", "\ta2b3", 1)), root, "a2b3 is not legal")
	b.Refuses(workbenchtest.SavedAs(t, "chess.txt", strings.Replace(text, "antichess", "chess", 1)), root, "line 2: unknown variant")
	b.Refuses(workbenchtest.SavedAs(t, "cut.bin", records[:len(records)-5]), root, "the file ends after 11")
	b.Refuses(workbenchtest.SavedAs(t, "cut.bin", records[:len(records)-16]), root, "cut short")
	b.Refuses(workbenchtest.SavedAs(t, "cut_short.bin", records[:len(records)/32*16]), root, "cut short")
	b.Refuses(workbenchtest.SavedAs(t, "book.bin", records), importer.Options{}, "give --moves")
	b.Refuses(workbenchtest.SavedAs(t, "e3.bin", records), importer.Options{}, "no record for 1.e3")
	b.Refuses(workbenchtest.SavedAs(t, "e3_c5_alt_up.bin", records), importer.Options{}, "data files")
	b.Refuses(workbenchtest.SavedAs(t, "x.bin", records), importer.Options{Root: &target.Line, Variant: board.Atomic}, "antichess only")
	b.Refuses(workbenchtest.SavedAs(t, "e4.bin", workbenchtest.RecordsAsBook(t, book.Record{Key: 0x463b96181691fc9c, Move: 1})), importer.Options{}, "standard or atomic")
	b.Refuses(workbenchtest.SavedAs(t, "x.bin", workbenchtest.RecordsAsBook(t, workbenchtest.RecordAt(t, target, "a2b3", book.WinIn(8), 1))), root, "a2b3 is not legal")

	kings := workbenchtest.Ending(t, "7k/8/8/8/8/8/8/K7 w - - 0 1")
	cycle := workbenchtest.RecordsAsBook(t, workbenchtest.RecordAt(t, kings, "a1a2", book.WinIn(8), 2), workbenchtest.RecordAt(t, workbenchtest.TargetAfter(t, kings.Line.Start, "Ka2 Kh7"), "a2a1", book.WinIn(6), 1))
	b.Refuses(workbenchtest.SavedAs(t, "x.bin", cycle), importer.Options{Root: &kings.Line}, "after 1.Ka2 Kh7 2.Ka1 Kh8, the position repeats")

	huge := workbenchtest.SavedAs(t, "e3.bin", "")
	workbenchtest.Must(t, os.Truncate(huge, 1<<20))
	b.Refuses(huge, importer.Options{}, "all zeros")
	var swelling bytes.Buffer
	packer := gzip.NewWriter(&swelling)
	_, err := packer.Write([]byte(strings.Repeat(strings.Repeat(" ", 1<<20)+"\n", 17)))
	workbenchtest.Must(t, errors.Join(err, packer.Close()))
	b.Refuses(workbenchtest.SavedAs(t, "x.pgn.gz", swelling.Bytes()), importer.Options{}, "limit")

	b.Refuses(workbenchtest.SavedAs(t, "x.pgn", "[ChapterName \"x\"]\n1. e3 {note} *\n\n[Event \"y\"]\n1. e4 {cut"), importer.Options{}, "game 2, line 5")
	b.Refuses(workbenchtest.SavedAs(t, "photo.png", "\x89PNG\r\n\x1a\n\x00\x00"), importer.Options{}, "not a kind of file")
	b.Refuses(workbenchtest.SavedAs(t, "letter.txt", "Dear friend,\nhere it is."), importer.Options{}, "not a kind of file")
	b.Refuses(workbenchtest.SavedAs(t, "e3-d5.txt", "# lastpiece guide 1\n# winner white\ne2e3 d7d5 e3e4 # 28\n"), importer.Options{}, "--guide")
	b.Refuses(workbenchtest.SavedAs(t, "empty.pgn", ""), importer.Options{}, "empty")
	b.Refuses(t.TempDir(), importer.Options{}, "not a solution folder")
	b.Refuses(b.Facts.DB.Path(), importer.Options{}, "imported into")
}

func TestASolutionFolder(t *testing.T) {
	b, folder, target := workbenchtest.NewBench(t), t.TempDir(), workbenchtest.Opening(t, "e3 c5")
	at := func(moves string) solution.Target { return workbenchtest.Opening(t, "e3 c5 "+moves) }
	defended := at("Bb5").Line.End()
	records := []book.Record{workbenchtest.RecordAt(t, target, "f1b5", 32000-78, 21)}
	for _, defence := range defended.Moves() {
		next := at("Bb5").Then(defence)
		if defence == workbenchtest.MoveIn(t, at("Bb5"), "c4") {
			records = append(records, workbenchtest.RecordAt(t, next, "", 32000-77, 0))
		} else {
			records = append(records, workbenchtest.RecordAt(t, next, slices.Min(new(next.Line.End()).Moves()).String(), 32767-40, 1))
		}
	}
	const override = 0xffff
	workbenchtest.SavedAs(t, filepath.Join(folder, "books/tag/e3_c5_up.bin"), workbenchtest.RecordsAsBook(t, records...))
	workbenchtest.SavedAs(t, filepath.Join(folder, "data/tag/e3_c5.spec"),
		"[meta]\nopening=e3_c5\nbranches_to_skip\\1\\branch=Bb5_c4\nbranches_to_skip\\1\\win_in=79\nbranches_to_skip\\size=1\n")
	workbenchtest.SavedAs(t, filepath.Join(folder, "data/tag/e3_c5_alt_up.bin"),
		workbenchtest.RecordsAsBook(t, workbenchtest.RecordAt(t, target, "f1a6", 32512, override), workbenchtest.RecordAt(t, at("Bb5 a6"), "b5d7", 32512, 221)))
	workbenchtest.SavedAs(t, filepath.Join(folder, "data/tag/e3_c5_alt_up_new.bin"),
		slices.Concat(workbenchtest.RecordsAsBook(t, workbenchtest.RecordAt(t, target, "b2b4", 32512, override)), workbenchtest.RecordsAsBook(t, workbenchtest.RecordAt(t, target, "f1b5", 32512, override))))

	imported := b.Take(folder, importer.Options{})
	if diff := cmp.Diff([]string{"override 1.e3 c5: f1b5", "skip 1.e3 c5 2.Bb5 c4: "}, b.InForce()); diff != "" {
		t.Error(diff)
	}
	if got := imported.Details(); !slices.Equal(got, []string{"1.e3 c5: open #79?, a new solution"}) {
		t.Errorf("%s %q", imported, got)
	}
	if got := b.View(target).Source; got != "skipped by "+filepath.Base(folder) {
		t.Errorf("the source is %q", got)
	}
	once := b.Contents()
	b.Take(filepath.Join(folder, "data/tag/e3_c5.spec"), importer.Options{})
	if !slices.Equal(once, b.Contents()) {
		t.Error("a second import changed the file")
	}
	b.Undo(b.View(at("Bb5 c4")).Decisions[0])
	b.Take(folder, importer.Options{})
	if b.View(target).AssumedPlies != 0 {
		t.Error("an undone skip came back")
	}

	lone := workbenchtest.NewBench(t)
	lone.Take(filepath.Join(folder, "books/tag/e3_c5_up.bin"), importer.Options{})
	if got := lone.View(target).Headline(target.Line.End()); got != "#79?" {
		t.Errorf("the book alone gives %q", got)
	}
	workbenchtest.SavedAs(t, filepath.Join(folder, "data/tag/e3_c5_pos_low_new.bin"), "half a record")
	b.Refuses(folder, importer.Options{}, "e3_c5_pos_low_new.bin: record 1")
}

func TestNoOverrideOfAFolderIsLostInSilence(t *testing.T) {
	b, data := workbenchtest.NewBench(t), filepath.Join(t.TempDir(), "data")
	shared := workbenchtest.RecordAt(t, workbenchtest.Opening(t, "e3 c5 a3 h6"), "b2b4", 32512, 0xffff)
	unreached := workbenchtest.RecordAt(t, workbenchtest.Opening(t, "g3 g6"), "b2b4", 32512, 0xffff)
	for _, name := range []string{"e3_c5", "e3_h6"} {
		workbenchtest.SavedAs(t, filepath.Join(data, name+".spec"), "[meta]\nopening="+name)
		workbenchtest.SavedAs(t, filepath.Join(data, name+"_pos_up.bin"), workbenchtest.RecordsAsBook(t, workbenchtest.RecordAt(t, workbenchtest.Opening(t, strings.ReplaceAll(name, "_", " ")), "a2a3", 50, 20)))
		workbenchtest.SavedAs(t, filepath.Join(data, name+"_alt_up.bin"), workbenchtest.RecordsAsBook(t, shared, unreached))
	}
	for _, want := range []int64{2, 0} {
		if imported := b.Take(data, importer.Options{}); imported.Decisions != want || imported.Rejected != 2 || !strings.HasSuffix(imported.Reasons[0], "unknown: 1") {
			t.Errorf("%s %q", imported, imported.Reasons)
		}
	}
}

func TestImportNeedsNoLockAndMayStopMidway(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.TwoPawns(t)
	unlock, err := b.Facts.DB.Lock(t.Context())
	workbenchtest.Must(t, err)
	defer func() { workbenchtest.Must(t, unlock()) }()
	path := workbenchtest.SavedAs(t, "proof", workbenchtest.CertificateText(t, workbenchtest.ProofBy(t, target, workbenchtest.SingleSteps{})))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err = b.Importer.Import(ctx, path, importer.Options{Progress: func(stage string, positions board.Positions) {
		if stage == "storing" && positions >= importer.FirstBatch {
			stop()
		}
	}})
	if !errors.Is(err, context.Canceled) || errors.Is(err, importer.ErrRefused) || len(b.Lengths()) != importer.FirstBatch {
		t.Fatalf("%v, with %d facts", err, len(b.Lengths()))
	}
	b.Audit()
	if imported := b.Take(path, importer.Options{}); imported.Known != importer.FirstBatch || b.View(target).State != solution.Proven {
		t.Errorf("taken up again: %s", imported)
	}
}

func FuzzImport(f *testing.F) {
	target := workbenchtest.TwoPawns(f)
	proof := workbenchtest.ProofBy(f, target, workbenchtest.DoubleStep{})
	f.Add(workbenchtest.BookOf(f, proof, 4))
	f.Add([]byte(workbenchtest.CertificateText(f, proof)))
	friend, packed := workbenchtest.NewBench(f), filepath.Join(f.TempDir(), "proof.gz")
	friend.Prove(target, search.SolveOptions{})
	workbenchtest.Must(f, exchange.WriteWhole(packed, func(file io.Writer) error { return certificate.Write(f.Context(), file, proof) }))
	for _, path := range []string{atRest(friend), packed, "../exchange/watkins/testdata/example.proof.bz2"} {
		content, err := os.ReadFile(path)
		workbenchtest.Must(f, err)
		f.Add(content)
	}
	f.Add(fmt.Appendf(nil, "[Annotator \"Lastpiece\"]\n[FEN %q]\n1. a5 {#4} (1. a3 {Why not?}) Kg8 2. a6 {#3. Cut here.} *", target.Line.Start.FEN()))
	f.Fuzz(func(t *testing.T, content []byte) {
		b := workbenchtest.NewBench(t)
		if _, err := b.Importer.Import(t.Context(), workbenchtest.SavedAs(t, "x", content), importer.Options{Root: &target.Line}); err != nil && !errors.Is(err, importer.ErrRefused) {
			t.Fatal(err)
		}
		b.Contents()
	})
}
