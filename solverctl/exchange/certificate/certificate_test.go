package certificate_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"

	"lastpiece/board"
	"lastpiece/internal/fixture"
	"lastpiece/internal/shareddata"
	"lastpiece/internal/spill"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/certificate"
	"lastpiece/solverctl/exchange/study"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/verify"
)

const (
	header       = "proof 1\nvariant antichess\nfen 8/8/8/8/8/1p6/8/R7 w - - 0 1\nwinner white\n"
	positionLine = "8/8/8/8/8/1p6/8/R7 w - -\ta1a2\n"
	smallest     = header + positionLine
)

func read(t testing.TB, text string) (*certificate.Certificate, error) {
	return certificate.Read(t.Context(), strings.NewReader(text), nil, nil)
}

func smallestProof(t *testing.T) *verify.Proof {
	t.Helper()
	certificate, err := read(t, smallest)
	if err != nil {
		t.Fatal(err)
	}
	return workbenchtest.Checked(t, certificate.Root, certificate.Winner, certificate.Reader())
}

func TestCertificateText(t *testing.T) {
	var text strings.Builder
	if err := certificate.Write(t.Context(), &text, smallestProof(t)); err != nil || text.String() != smallest {
		t.Errorf("got %q, %v", &text, err)
	}
}

func TestCertificateRoundTrip(t *testing.T) {
	for _, test := range []struct {
		file   string
		line   board.Line
		winner board.Color
	}{
		{"e4.txt", fixture.Line(t, board.Antichess, "", "e4"), board.Black},
		{"d4.txt.gz", fixture.Line(t, board.Antichess, "", "d4"), board.Black},
		{"atomic.txt", fixture.Line(t, board.Atomic, "", "Nf3 a6"), board.White},
		{"over.txt", fixture.Line(t, board.Antichess, "8/8/8/8/8/8/p7/8 w", ""), board.White},
	} {
		t.Run(test.file, func(t *testing.T) {
			proof, path := workbenchtest.Proven(t, test.line, test.winner), filepath.Join(t.TempDir(), test.file)
			if err := save(t.Context(), path, proof); err != nil {
				t.Fatal(err)
			}
			certificate, err := certificate.Load(t.Context(), path, nil, nil)
			if err != nil {
				t.Fatal(err)
			}
			again := workbenchtest.Checked(t, certificate.Root, certificate.Winner, certificate.Reader())
			if again.Root() != proof.Root() || !maps.Equal(maps.Collect(again.Wins()), maps.Collect(proof.Wins())) {
				t.Error("the proof changed")
			}
			verdict := shareddata.RefereeProof(t, path)
			if !verdict.OK || verdict.Plies != int(proof.Plies) || verdict.Positions != int(proof.Positions) || verdict.Unused != 0 {
				t.Errorf("%d plies and %d positions, but the referee says %+v", proof.Plies, proof.Positions, verdict)
			}
		})
	}
}

func TestCertificateAsPeopleSaveIt(t *testing.T) {
	want, _ := read(t, smallest)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(smallest)
	for name, text := range map[string]string{
		"CR":               strings.ReplaceAll(smallest, "\n", "\r"),
		"CRLF":             strings.ReplaceAll(smallest, "\n", "\r\n"),
		"byte-order mark":  "\ufeff" + smallest,
		"UTF-16":           wide,
		"blank lines":      "\n" + strings.ReplaceAll(smallest, "\n", "\n \n"),
		"stray spaces":     " " + strings.NewReplacer("\n", " \t\n ", " ", "  ").Replace(smallest),
		"spaces for a tab": strings.ReplaceAll(smallest, "\t", "    "),
		"no last newline":  strings.TrimSpace(smallest),
		"comments":         "# mine\n" + strings.ReplaceAll(smallest, "\n", " # so\n"),
		"letter case":      "PROOF 1\nVariant Antichess\nFEN 8/8/8/8/8/1p6/8/R7 W - - 0 1\nWinner WHITE\n8/8/8/8/8/1p6/8/R7 w - -\tA1A2\n",
		"another order":    "winner white\nfen 8/8/8/8/8/1p6/8/R7 w - - 0 1\nauthor me\nvariant antichess\nproof 1\n" + positionLine,
	} {
		got, err := read(t, text)
		if err != nil || got.Root != want.Root || got.Winner != want.Winner || got.Positions() != want.Positions() ||
			!maps.Equal(maps.Collect(workbenchtest.Checked(t, got.Root, got.Winner, got.Reader()).Wins()), maps.Collect(smallestProof(t).Wins())) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestCastlingMayBeWrittenAsTakingTheRook(t *testing.T) {
	const epd = "4k3/8/8/8/8/8/8/4K2R w K -"
	certificate, err := read(t, "proof 1\nvariant atomic\nwinner white\nfen "+epd+"\n"+epd+"\te1h1")
	if err != nil || certificate.Move(&certificate.Root).String() != "e1g1" {
		t.Errorf("got %v, %v", certificate, err)
	}
}

func TestBadCertificateNamesCauseAndLine(t *testing.T) {
	for _, test := range []struct{ text, says string }{
		{"", "empty, so not a certificate"},
		{"\n[Event \"x\"]\n", "line 2: not a certificate"},
		{positionLine, "line 1: not a certificate"},
		{strings.Repeat("\x00", 1<<20), "line 1: not a certificate"},
		{strings.Replace(smallest, "proof 1", "proof 2", 1), `line 1: certificate version "2"`},
		{strings.Replace(smallest, "antichess", "horde", 1), "line 2: "},
		{strings.Replace(smallest, "R7 w - - 0", "R8 w - - 0", 1), "line 3: cannot read the FEN"},
		{strings.Replace(smallest, "white", "green", 1), "line 4: "},
		{strings.Replace(smallest, "winner white\n", "", 1), `line 4: the header ends without a "winner" line`},
		{header + "winner black\n", `line 5: a second "winner" line; the first is line 4`},
		{header + "8/8/8/8/8/1p6/8/R7 w - -\n", "line 5: expected a UCI move"},
		{header + "8/8/8/8/8/1p6/8/R7 w - -\tRa2\n", `line 5: expected a UCI move after the position, found "Ra2"`},
		{header + "8/8/8/8/1p6/8/R7 w - -\ta1a2\n", "line 5: cannot read the FEN"},
		{smallest + positionLine, "line 6: a second line for 8/8/8/8/8/1p6/8/R7 w - -"},
		{smallest + "thanks\n", "line 6: expected a position"},
		{smallest + strings.Repeat("8", 1<<20), "line 6: longer than 64 KiB"},
	} {
		if _, err := read(t, test.text); err == nil || !strings.Contains(err.Error(), test.says) {
			t.Errorf("%.90q: got %v, want %q", test.text, err, test.says)
		}
	}
}

func gzipped(text string) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.Bytes()
}

func TestDamagedGzipIsNamed(t *testing.T) {
	var text strings.Builder
	if err := certificate.Write(t.Context(), &text, workbenchtest.PawnWalk(t, "k7/7p/k7/8/8/8/7P/k7 w")); err != nil {
		t.Fatal(err)
	}
	whole := gzipped(text.String())
	badSum := bytes.Clone(whole)
	badSum[len(badSum)-6]++
	for says, content := range map[string][]byte{
		"not a gzip file":         []byte(smallest),
		"cut short":               whole[:len(whole)/2],
		"checksum":                badSum,
		"that holds no positions": gzipped(smallest + strings.Repeat(strings.Repeat(" ", 1000)+"\n", 5000)),
	} {
		path := filepath.Join(t.TempDir(), "proof.gz")
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := certificate.Load(t.Context(), path, nil, nil)
		if err == nil || !strings.Contains(err.Error(), says) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestAFailedTemporaryFileIsNotBlamedOnTheCertificate(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 Na6")
	b.Prove(target, search.SolveOptions{})
	path, missing := workbenchtest.SavedAs(t, "proof.txt", workbenchtest.CertificateText(t, b.Certificate(target))), filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	_, err := certificate.Load(t.Context(), path, spill.NewSpace(spill.Limits{Bytes: 1, Folder: missing}), nil)
	if err == nil || !strings.Contains(err.Error(), "a temporary file failed") {
		t.Errorf("got %v", err)
	}
}

type incomplete struct{ *verify.Proof }

func (incomplete) Complete() bool { return false }

func TestFailedSaveLeavesTheOldFile(t *testing.T) {
	proof, folder := smallestProof(t), t.TempDir()
	path := filepath.Join(folder, "proof.txt")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := save(stopped, path, proof); !errors.Is(err, context.Canceled) {
		t.Errorf("a stopped certificate: %v", err)
	}
	if err := saveStudy(stopped, path, proof); !errors.Is(err, context.Canceled) {
		t.Errorf("a stopped study: %v", err)
	}
	if err := save(t.Context(), path, incomplete{proof}); !errors.Is(err, exchange.ErrIncomplete) {
		t.Errorf("an incomplete certificate: %v", err)
	}
	if err := saveStudy(t.Context(), path, incomplete{proof}); !errors.Is(err, exchange.ErrIncomplete) {
		t.Errorf("an incomplete study: %v", err)
	}
	for _, bad := range []string{folder, filepath.Join(folder, "missing", "proof.txt")} {
		if err := save(t.Context(), bad, proof); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+bad) {
			t.Errorf("%s: %v", bad, err)
		}
	}
	files, _ := os.ReadDir(folder)
	if content, _ := os.ReadFile(path); string(content) != "old" || len(files) != 1 {
		t.Errorf("left %q among %v", content, files)
	}
}

func TestSaveWritesThroughALink(t *testing.T) {
	folder := t.TempDir()
	target, link := filepath.Join(folder, "target"), filepath.Join(folder, "link")
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link)); err != nil {
		t.Skip("cannot make a link here:", err)
	}
	err := save(t.Context(), link, smallestProof(t))
	if content, _ := os.ReadFile(target); err != nil || string(content) != smallest {
		t.Errorf("got %q, %v", content, err)
	}
}

func FuzzReadCertificate(f *testing.F) {
	f.Add(smallest)
	f.Add("proof 1\nvariant atomic\nfen k7/8/8/8/8/8/1Q6/4K2R w K -\nwinner white\nk7/8/8/8/8/8/1Q6/4K2R w K -\tb2b7\n")
	f.Fuzz(func(t *testing.T, text string) {
		certificateValue, err := read(t, text)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\r\n") {
				t.Fatalf("not one line: %q", err)
			}
			return
		}
		proof, err := verify.Check(t.Context(), verify.Task{Root: certificateValue.Root, Winner: certificateValue.Winner, Strategy: certificateValue.Reader()})
		if rejection, ok := errors.AsType[*verify.Rejection](err); ok && rejection.Fault != verify.RulesDisagree {
			return
		}
		var again strings.Builder
		if err != nil || certificate.Write(t.Context(), &again, proof) != nil {
			t.Fatalf("cannot check and write it: %v", err)
		}
		if back, err := read(t, again.String()); err != nil || back.Positions() != proof.Positions {
			t.Fatalf("cannot read back %q: %v", &again, err)
		}
	})
}

func saveStudy(ctx context.Context, path string, solution exchange.Solution) error {
	return exchange.WriteWhole(path, func(file io.Writer) error {
		_, err := study.Write(ctx, file, solution, study.Options{})
		return err
	})
}

func save(ctx context.Context, path string, solution exchange.Solution) error {
	return exchange.WriteWhole(path, func(file io.Writer) error { return certificate.Write(ctx, file, solution) })
}
