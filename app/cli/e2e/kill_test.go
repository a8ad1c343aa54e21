//go:build unix

package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	kills       = flag.Int("kills", 12, "how often TestNothingIsLostToAKill kills the program, shared among its commands")
	killSeed    = flag.Uint64("kill-seed", 1, "the seed of the moments of the kills")
	killOpening = flag.String("kill-opening", "e3 Nf6", "the opening, won for the side to move, that is worked on meanwhile")
)

// A chore is a command to be killed, in a home where a database, a note and an earlier certificate await it.
type chore struct {
	args []string
	// unsolved leaves the database without the opening's proof.
	unsolved bool
	// survives tests the output of a command that writes a file of its own. The others have their proof refereed.
	survives func(user)
	// traces matches the files that show a kill to have struck while the command was writing.
	traces string
}

// enoughKills are so many that some are sure to strike while a command is writing.
const enoughKills = 30

// The verdict does not depend on when a kill lands, and the test goes on until enough have.
func TestNothingIsLostToAKill(t *testing.T) {
	position := moves(*killOpening)
	at := func(args ...string) []string { return slices.Concat(args, position) }
	prepared := newUser(t)
	prepared.json("solve", position, "--db", "work.db").proven()
	prepared.json("export", position, "--db", "work.db", "-o", "earlier.txt").exits(done)

	isWhole := func(u user) { u.json("verify earlier.txt", nil).exits(done) }
	copyIsWhole := func(u user) {
		if _, err := os.Stat(u.path("copy.db")); err == nil {
			u.json("check --dry-run --db copy.db", nil).exits(done)
			u.json("verify --db copy.db", position).exits(done)
			u.must(os.Remove(u.path("copy.db")))
		}
	}
	tablesHold := func(u user) {
		if built, _ := filepath.Glob(u.path("tables/*.dtw")); len(built) > 0 {
			u.json("tablebase check --tablebase tables", nil).exits(done)
		}
	}
	const log, drafts = "work.db-wal", ".lastpiece-*.part"
	chores := map[string]chore{
		"solve":   {args: at("solve"), unsolved: true, traces: log},
		"import":  {args: []string{"import", "earlier.txt"}, unsolved: true, traces: log},
		"shorten": {args: at("shorten", "--time", "1s"), traces: log},
		"export":  {args: at("export", "-o", "earlier.txt"), survives: isWhole, traces: drafts},
		"backup":  {args: []string{"backup", "-o", "copy.db"}, survives: copyIsWhole, traces: drafts},
		"tables":  {args: strings.Fields("tablebase generate KRvP --pieces 2 --tablebase tables"), survives: tablesHold, traces: "tables/*.dtw"},
	}
	for name, chore := range chores {
		t.Run(name, func(t *testing.T) {
			k := killer{chore: chore, prepared: prepared, position: position, random: rand.New(rand.NewPCG(*killSeed, uint64(len(name))))}
			k.run(t, (*kills+len(chores)-1)/len(chores))
		})
	}
}

type killer struct {
	chore
	prepared user
	position []string
	random   *rand.Rand

	user
	notes []string
	// proven says that the database has held the opening's proof, and so must still.
	proven bool
}

func (k *killer) run(t *testing.T, kills int) {
	k.moveIn(t)
	span, _ := k.attempt(patience)
	midWrite := 0
	for killed := 0; killed < kills; {
		k.moveIn(t)
		// Kills pile up on one file, until the command gets to its end.
		for ended := false; !ended && killed < kills; {
			k.note(fmt.Sprint("before kill ", killed))
			before := k.countTraces()
			took, wasKilled := k.attempt(time.Duration(k.random.Int64N(int64(span))))
			ended = !wasKilled
			if wasKilled {
				killed++
				if k.countTraces() > before {
					midWrite++
				}
			} else if len(k.notes) == 2 {
				span = took
			}
			k.nothingIsLost()
		}
	}
	k.attempt(patience)
	k.nothingIsLost()
	if k.survives == nil {
		solved := k.json("solve --db work.db", k.position).proven()
		k.json("export --db work.db -o proof.txt", k.position).exits(done)
		k.refereed("proof.txt", k.position, solved)
	}
	t.Logf("%d kills, each within the first %v, and %d of them after the first write", kills, span, midWrite)
	if kills >= enoughKills && midWrite == 0 {
		t.Error("no kill reached the work")
	}
}

func (k *killer) countTraces() (count int) {
	paths, _ := filepath.Glob(k.path(k.traces))
	for _, path := range paths {
		if file, err := os.Stat(path); err == nil && file.Size() > 0 {
			count++
		}
	}
	return count
}

func (k *killer) moveIn(t *testing.T) {
	k.user, k.notes, k.proven = newUser(t), nil, !k.unsolved
	k.write("earlier.txt", k.prepared.read("earlier.txt"))
	if k.proven {
		k.write("work.db", k.prepared.read("work.db"))
	}
	k.note("the first")
}

func (k *killer) note(text string) {
	k.json("review note --db work.db", k.position, "--text", text).exits(done)
	k.notes = append(k.notes, text)
}

// attempt runs the command, and kills it if it outlasts its time.
func (k *killer) attempt(allowed time.Duration) (took time.Duration, killed bool) {
	var complaints bytes.Buffer
	process, started := k.command(append(slices.Clone(k.args), "--db", "work.db")...), time.Now()
	process.Stderr = &complaints
	if err := process.Start(); err != nil {
		k.Fatal(err)
	}
	defer time.AfterFunc(allowed, func() { _ = process.Process.Kill() }).Stop()
	err := process.Wait()
	if killed = !process.ProcessState.Exited(); err != nil && !killed {
		k.Fatalf("%q: %v: %s", k.args, err, &complaints)
	}
	return time.Since(started), killed
}

func (k *killer) nothingIsLost() {
	k.json("check --dry-run --db work.db", nil).exits(done)
	if k.proven = k.proven || k.json("status --db work.db", k.position).result().State == "proven"; k.proven {
		k.json("verify --db work.db", k.position).exits(done)
	}
	if notes := k.noteTexts("work.db"); !slices.Equal(notes, k.notes) {
		k.Fatalf("the notes %q were confirmed, and %q are left", k.notes, notes)
	}
	if k.survives != nil {
		k.survives(k.user)
	}
}
