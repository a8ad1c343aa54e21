package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

type generated struct {
	Built    int      `json:"built"`
	Kept     int      `json:"kept"`
	Damaged  []string `json:"damaged"`
	Complete bool     `json:"complete"`
}

type probed struct {
	Result string `json:"result"`
	Plies  int    `json:"plies"`
}

func (u user) probe(input string, status int) (answers []probed) {
	u.Helper()
	command := u.command("tablebase", "probe", "--json")
	command.Stdin = strings.NewReader(input)
	output, _ := command.Output()
	if got := command.ProcessState.ExitCode(); got != status {
		u.Errorf("%.80q: exit status %d, want %d", input, got, status)
	}
	for line := range bytes.Lines(output) {
		var answer probed
		if err := json.Unmarshal(line, &answer); err != nil {
			u.Fatalf("%v in %q", err, line)
		}
		answers = append(answers, answer)
	}
	return answers
}

const rookAgainstKing = "8/8/8/8/8/2K5/8/r7 w - - 0 1"

func TestProbeReadsLinesAsPeopleSaveThem(t *testing.T) {
	u := newUser(t)
	u.run("tablebase", "generate", "rvk", "BvB").exits(done).prints("2 tables")
	clean := rookAgainstKing + "\n8/8/8/8/8/8/8/B6b w\n8/8/8/8/8/3k4/8/1R6 b - - 66 60\n8/8/8/8/8/2N5/8/r7 w\n"
	want := []probed{{"loss", 35}, {"draw", 0}, {"blessed-loss", 35}, {"unknown", 0}}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for _, input := range []string{clean, wide, strings.TrimSpace(clean), "\ufeff# endings\r\n\r\n" + strings.ReplaceAll(clean, "\n", " \r\n\r\n\t")} {
		if got := u.probe(input, done); !slices.Equal(got, want) {
			t.Errorf("%q: got %v", input, got)
		}
	}
	if got := u.probe("no FEN\n"+rookAgainstKing, wrongCall); !slices.Equal(got, []probed{{"unknown", 0}, {"loss", 35}}) {
		t.Errorf("around a bad line: got %v", got)
	}
	u.probe(strings.Repeat("8/", 1<<20), wrongCall)
}

func TestADamagedTableIsNamedAndBuiltAgain(t *testing.T) {
	u := newUser(t)
	first := decode[generated](u.json("tablebase generate --pieces 2 --tablebase tables", nil).exits(done))
	if err := os.Truncate(u.path("tables/KvR.dtw"), 500); err != nil {
		t.Fatal(err)
	}
	u.run("tablebase", "check", "--tablebase", "tables").exits(failed).prints("KvR.dtw is damaged")
	if got := u.run("tablebase", "probe", "--tablebase", "tables", rookAgainstKing).exits(done).prints("unknown"); !strings.Contains(got.errors, "KvR.dtw") {
		t.Errorf("the file is not named in %q", got.errors)
	}
	second := decode[generated](u.json("tablebase generate --pieces 2 --tablebase tables", nil).exits(done))
	if first.Built != 21 || second.Built != 1 || second.Kept != 20 || len(second.Damaged) != 1 || !second.Complete {
		t.Errorf("got %+v, then %+v", first, second)
	}
	u.run("tablebase", "check", "--tablebase", "tables").exits(done).prints("21 tables passed")
}

func TestTableCommandsRefuseClearly(t *testing.T) {
	u := newUser(t)
	u.run("tablebase", "generate", "KXvK").exits(wrongCall).complains("KXvK")
	u.run("tablebase", "generate", "KKKvKKK").exits(wrongCall).complains("at most 5")
	u.run("tablebase", "generate", "--tablebase", "none").exits(wrongCall).complains("--tablebase DIR")
	u.run("tablebase", "generate", "KRRvKN", "--memory", "1GiB").exits(failed).complains("--memory")
	u.run("tablebase", "check").exits(failed).complains("no tables")
}

func TestSearchesSayWhenTablesWouldHelp(t *testing.T) {
	u, position := newUser(t), fen("8/8/8/8/8/1p6/8/R7 w")
	if got := u.json("prove", position).exits(done); strings.Count(got.errors, "\n") != 1 || !strings.Contains(got.errors, "tablebase generate") {
		t.Errorf("got the hint %q", got.errors)
	}
	if got := u.json("prove", position, "--tablebase", "none").exits(done); got.errors != "" {
		t.Errorf("with tables off: %q", got.errors)
	}
}

func TestEndingsAtTheEdgeOfTheFiftyMoveRule(t *testing.T) {
	u := newUser(t)
	u.run("tablebase", "generate", "KQRvK", "KKNvK").exits(done)
	for text, plies := range map[string]int{
		"k5K1/8/8/8/8/8/8/2R2Q2 w - - 0 1":  110,
		"3Q4/8/8/8/R7/8/3K4/7k w - - 96 60": 18,
	} {
		proven := u.json("prove", fen(text), "-o", "proof.txt").proven()
		u.refereed("proof.txt", fen(text), proven)
		solved := u.json("solve", fen(text)).proven()
		u.exportRefereed(fen(text), solved)
		if proven.Plies != plies || solved.Plies != plies {
			t.Errorf("%s: proven in %d and solved in %d, want %d", text, proven.Plies, solved.Plies, plies)
		}
	}
	for _, cursed := range []string{"8/8/7k/8/6K1/8/8/1N4K1 w - - 0 1", "3Q4/8/8/8/R7/8/3K4/7k w - - 97 60"} {
		for _, command := range []string{"prove", "solve"} {
			if got := u.json(command, fen(cursed)).exits(noWin).result(); got.State != "refuted" {
				t.Errorf("%s %s: got %+v", command, cursed, got)
			}
		}
	}
}
