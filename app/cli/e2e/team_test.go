//go:build unix

package e2e

import (
	"bufio"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// A daemon is a program that runs until it is stopped, and prints a line of JSON now and then.
type daemon struct {
	user
	*exec.Cmd
	lines *bufio.Scanner
}

func (u user) daemon(path string, args ...string) daemon {
	u.Helper()
	process := u.command(slices.Concat(args, []string{"--json", "--engine", "none", "--threads", "1", "--memory", "64MiB"})...)
	process.Path = path
	return u.start(process)
}

func (u user) start(process *exec.Cmd) daemon {
	u.Helper()
	process.Stderr = u.Output()
	output, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		u.Fatal(err)
	}
	d := daemon{u, process, bufio.NewScanner(output)}
	u.Cleanup(d.kill)
	return d
}

func (d daemon) kill() {
	// Both fail for a program that has been stopped already.
	_ = d.Process.Kill()
	_ = d.Wait()
}

func (d daemon) stop() {
	d.Helper()
	if err := d.Process.Signal(os.Interrupt); err != nil {
		d.Fatal(err)
	}
	if err := d.Wait(); err != nil {
		d.Errorf("%q: %v", d.Args, err)
	}
}

func next[Value any](d daemon) (value Value) {
	d.Helper()
	if !d.lines.Scan() {
		d.Fatalf("%q has ended", d.Args)
	}
	if err := json.Unmarshal(d.lines.Bytes(), &value); err != nil {
		d.Fatal(err)
	}
	return value
}

type addresses struct{ API, Workers string }

type contributor struct {
	Name               string
	Accepted, Rejected int
	Revoked            bool
}

func (u user) invite(name string) string {
	u.Helper()
	return strings.TrimSpace(u.run("token", "add", name).exits(done).output)
}

func (u user) contributors() []contributor {
	u.Helper()
	return decode[[]contributor](u.json("token list", nil).exits(done))
}

var anyPorts = []string{"serve", "--listen", "127.0.0.1:0", "--worker-listen", "127.0.0.1:0"}

func TestAServerAndAWorkerInThreeCommands(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	token := u.invite("Ann Lee")
	server := u.daemon(program, slices.Concat(anyPorts, moves("e4", "--no-search"))...)
	at := next[addresses](server)
	worker := u.daemon(program, "worker", at.Workers, "--token", " "+strings.ToLower(token)+"\r\n")
	if joined := next[contributor](worker); joined.Name != "Ann Lee" {
		t.Errorf("joined as %q", joined.Name)
	}
	proven := next[result](server)
	response, err := http.Get(at.API + "/api/credits")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Errorf("the API answers %s", response.Status)
	}
	worker.stop()

	u.run("token", "revoke", "Ann Lee").exits(done)
	u.run("worker", at.Workers, "--token", token).exits(failed).complains("refused the token")
	server.stop()
	u.exportRefereedAfterServing(moves("e4"), proven)
	if all := u.contributors(); proven.Nodes != 0 || len(all) != 1 || all[0].Accepted == 0 || all[0].Rejected > 0 || !all[0].Revoked {
		t.Errorf("the server searched %d nodes, and the credits are %+v", proven.Nodes, all)
	}
}

// exportRefereedAfterServing allows for the workers, who go on to shorten the win that the server has announced.
func (u user) exportRefereedAfterServing(position []string, announced result) {
	u.Helper()
	last := u.json("status", position).result()
	if announced.State != "proven" || last.Plies > announced.Plies {
		u.Errorf("the server announced %+v, and left %+v", announced, last)
	}
	u.exportRefereed(position, last)
}

func TestAWorkerSwitchesToAPublishedBuildThatWorks(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	// Another process makes the copy: one that this test had open for writing could be inherited, and refuse to run.
	if output, err := exec.Command("cp", program, u.path("lent")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	token, build := u.invite("ann"), u.read("lent")
	u.write("next", build+"more")
	u.run("publish", "worker", "next").exits(done)
	at := next[addresses](u.daemon(program, anyPorts...))
	worker := u.daemon(u.path("lent"), "worker", at.Workers, "--token", token, "--update", "worker")
	next[contributor](worker)
	next[contributor](worker)
	worker.stop()
	if u.read("lent") != build+"more" || u.read("lent.old") != build {
		t.Error("the new build is not in place, with the old beside it")
	}
}

func TestWrongCallsOfTheTeam(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for args, complaint := range map[string]string{
		"serve --listen 8080":                              "a host and a port",
		"serve --tls-cert c":                               "tls-key",
		"serve --tls-cert c --tls-key k":                   "--tls-cert and --tls-key",
		"serve --nats-replicas 3":                          "--nats",
		"serve --lease 1ms":                                "from 1s",
		"serve --patience lots":                            "number of nodes",
		"worker nats://127.0.0.1:0":                        "token",
		"worker nats://127.0.0.1:0 --token T --update all": "engine or worker",
		"publish engine":                                   "FILE or --withdraw",
	} {
		u.run(strings.Fields(args)...).exits(wrongCall).complains(complaint)
	}
	if files := u.files(); len(files) > 0 {
		t.Errorf("wrong calls left %q", files)
	}
}
