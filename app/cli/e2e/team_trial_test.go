//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

var trial = flag.Bool("trial", false, "run the team's long trials, in which processes are killed")

const nodeVariable = "LASTPIECE_TEST_NATS_NODE"

// The test program is also the node of a cluster, so that one can be killed.
func init() {
	path := os.Getenv(nodeVariable)
	if path == "" {
		return
	}
	options, err := server.ProcessConfigFile(path)
	if err != nil {
		panic(err)
	}
	node, err := server.NewServer(options)
	if err != nil {
		panic(err)
	}
	node.Start()
	node.ReadyForConnections(patience)
	fmt.Println("{}")
	select {}
}

// freeAddress finds one that a restarted server can have again. Another process may take it first, which rules it out for CI.
func (u user) freeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		u.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// cluster starts three nodes, and gives them by their URLs.
func (u user) cluster() map[string]daemon {
	shared, nodes := u.run("serve", "--nats-config").exits(done).output, map[string]daemon{}
	routes := []string{u.freeAddress(), u.freeAddress(), u.freeAddress()}
	for i, route := range routes {
		name, address := fmt.Sprint("node", i), u.freeAddress()
		u.write(name+".conf", fmt.Sprintf("server_name: %[1]s\nlisten: %s\njetstream { store_dir: %[1]s }\ncluster { name: trial, listen: %[3]s, routes: [\"nats://%s\"] }\n%s",
			name, address, route, strings.Join(routes, `", "nats://`), shared))
		process := exec.CommandContext(u.Context(), os.Args[0])
		process.Dir, process.Env = u.home, []string{nodeVariable + "=" + name + ".conf"}
		nodes["nats://"+address] = u.start(process)
		next[struct{}](nodes["nats://"+address])
	}
	return nodes
}

func TestTeamTrial(t *testing.T) {
	if !*trial {
		t.Skip("it takes minutes: give -trial")
	}
	for _, clustered := range []bool{false, true} {
		t.Run(fmt.Sprint("cluster=", clustered), func(t *testing.T) {
			u, started, position := newUser(t), time.Now(), moves("e3 Nf6")
			tokens, address := []string{u.invite("ann"), u.invite("bob")}, u.freeAddress()
			url, nats := "nats://"+address, []string{"--worker-listen", address}
			var nodes map[string]daemon
			if clustered {
				nodes = u.cluster()
				url = strings.Join(slices.Collect(maps.Keys(nodes)), ",")
				nats = []string{"--nats", url}
			}
			// Small tasks leave room for the kills: with the usual patience the first task is the whole proof.
			serve := slices.Concat([]string{"serve", "--listen", "127.0.0.1:0", "--no-search", "--patience", "100k", "--lease", "4s"}, nats, position)
			server := u.daemon(program, serve...)
			at := next[addresses](server)
			workers := []daemon{u.daemon(program, "worker", url, "--token", tokens[0]), u.daemon(program, "worker", url, "--token", tokens[1])}

			accepted := 0
			kill := func(what string, victim daemon) {
				for wanted := accepted + 4; accepted < wanted; time.Sleep(20 * time.Millisecond) {
					if all := u.contributors(); time.Since(started) < patience {
						accepted = all[0].Accepted + all[1].Accepted
					} else {
						t.Fatalf("the work has stalled at %+v", all)
					}
				}
				victim.kill()
				if u.json("status", position).result().State != "open" {
					t.Fatalf("the work was over before %s was killed", what)
				}
				t.Logf("killed %s after %d results and %s", what, accepted, time.Since(started).Round(time.Second))
			}
			kill("a worker", workers[0])
			u.daemon(program, "worker", url, "--token", tokens[0])
			if clustered {
				kill("the server's node", nodes[at.Workers])
			}
			kill("the server", server)
			server = u.daemon(program, serve...)
			next[addresses](server)
			proven := next[result](server)
			all := u.contributors()
			t.Logf("%+v after %s, by %+v", proven, time.Since(started).Round(time.Second), all)
			if proven.State != "proven" || proven.Nodes != 0 || all[0].Rejected+all[1].Rejected > 0 {
				t.Fatal("that is not a clean proof by the workers alone")
			}
			server.stop()
			u.exportRefereedAfterServing(position, proven)
		})
	}
}
