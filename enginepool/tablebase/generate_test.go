package tablebase

import (
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/internal/wholefile"
)

func TestAStoppedRunResumes(t *testing.T) {
	set, wanted := open(t, filepath.Join(t.TempDir(), "new", "folder")), materials("PvP")
	ctx, stop := context.WithCancel(t.Context())
	first, err := set.Generate(ctx, wanted, Options{Threads: 2, Progress: func(progress Progress) {
		if progress.Done == 5 {
			stop()
		}
	}})
	stop()
	if !errors.Is(err, context.Canceled) || first.Built < 5 || first.Built != len(set.fileNames()) {
		t.Fatalf("got %+v and %v, with the files %v", first, err, set.fileNames())
	}

	var reports []Progress
	second, err := set.Generate(t.Context(), wanted, Options{Threads: 8, Background: true, Progress: func(progress Progress) { reports = append(reports, progress) }})
	must(t, err)
	if second.Kept != first.Built || second.Built+second.Kept != 21 || len(second.Damaged) > 0 {
		t.Errorf("got %+v after %+v", second, first)
	}
	if last := reports[len(reports)-1]; reports[0].Done != first.Built || last.Done != last.Total || last.Fraction != 1 {
		t.Errorf("got the progress %+v", reports)
	}
	for _, material := range UpTo(board.Antichess, 2) {
		if !bytes.Equal(fileOf(t, set, material), fileOf(t, sharedSet(t), material)) {
			t.Errorf("%v depends on how it was built", material)
		}
	}
}

func TestOnlyAbandonedDraftsAreSwept(t *testing.T) {
	set := open(t, t.TempDir())
	path := set.path(materials("KvK")[0])
	abandoned, recent, notes := wholefile.HiddenName(path), wholefile.HiddenName(path), filepath.Join(set.dir, "notes.txt")
	for _, name := range []string{abandoned, recent, notes} {
		must(t, os.WriteFile(name, []byte("half"), 0o600))
		if name != recent {
			must(t, os.Chtimes(name, time.Time{}, time.Now().Add(-time.Hour)))
		}
	}
	_, err := set.Generate(t.Context(), nil, Options{})
	must(t, err)
	if left := slices.Sorted(slices.Values(set.fileNames())); !slices.Equal(left, []string{filepath.Base(recent), "notes.txt"}) || set.MaxPieces() != 0 {
		t.Errorf("left are %v", left)
	}
}

func TestTooLargeATableIsRefusedAtOnce(t *testing.T) {
	set := open(t, t.TempDir())
	if _, err := set.Generate(t.Context(), materials("KRRvKN"), Options{Memory: 1 << 30}); !errors.Is(err, ErrTooLarge) || len(set.fileNames()) > 0 {
		t.Errorf("got %v, with the files %v", err, set.fileNames())
	}
}

// One worker holds every table that it has built, while a resumed run knows them only from their files.
func TestOneWorkerBuildsWhatFollowsFromTheFiles(t *testing.T) {
	set := open(t, t.TempDir())
	_, err := set.Generate(t.Context(), materials("NPvP"), Options{Threads: 1})
	must(t, err)
	if checked, err := set.Check(t.Context(), materials("NPvP"), Options{}); err != nil || checked.Sound != 1 {
		t.Errorf("got %+v, %v", checked, err)
	}
}

// Users' files must open in every later release. A change that fails here needs a new format, and a reader for this one.
func TestTheFormatIsAsReleased(t *testing.T) {
	for name, want := range map[string]uint32{
		"KvP": 0x1ad8a7f8, "PvP": 0x8922e231, "BBvK": 0x5b41e242, "PPvP": 0xe40b9453,
		"KKNvK": 0xb2969961, "KPPvK": 0x41cc6844, "NNNvR": 0xb451318a,
	} {
		t.Run(name, func(t *testing.T) {
			if got := crc32.ChecksumIEEE(fileOf(t, sharedSetWith(t, name), materials(name)[0])); got != want {
				t.Errorf("the checksum of the file is %#x, want %#x", got, want)
			}
		})
	}
}
