package api

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"lastpiece/app/options"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

var solveThreads = flag.Int("solve-threads", 0, "the threads of the solve that BenchmarkQueriesDuringASolve runs (default: every core)")

const benchmarkClients = 32

// The clients share the machine with the server and the solve. "unrepeated" gives each query a move number of its own,
// so that no answer is given twice; "popular" asks for the 500 positions nearest the root in turn.
func BenchmarkQueriesDuringASolve(b *testing.B) {
	cores := options.ReserveProcessors()
	reserved := runtime.GOMAXPROCS(cores)
	workbench, err := solverctl.OpenWorkbench(filepath.Join(b.TempDir(), "bench.db"), job.Options{Threads: cmp.Or(*solveThreads, cores), Memory: 256 << 20})
	must(b, err)
	defer workbench.Close()
	solved := opening(b, board.Antichess, "e3 Nf6")
	_, err = workbench.Solver.Solve(b.Context(), solved, search.SolveOptions{})
	must(b, err)
	places := placesBelow(b, workbench, solved, 5000)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(b, err)
	server := NewServer(workbench, Config{})
	ctx, stop := context.WithCancel(b.Context())
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()
	defer server.Close()
	background.Go(func() { _ = server.Serve(listener) })
	endless := opening(b, board.Antichess, "e3 b6")
	background.Go(func() {
		if _, err := workbench.Solver.Solve(ctx, endless, search.SolveOptions{}); err != nil || ctx.Err() == nil {
			b.Errorf("the solve ended before the queries: %v", err)
		}
	})

	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: benchmarkClients}}
	defer client.CloseIdleConnections()
	measure := func(b *testing.B, fenOf func(query int) string) {
		// As serve has it. Package testing sets it back for each run.
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(reserved))
		var asked atomic.Int64
		var clients errgroup.Group
		for range benchmarkClients {
			clients.Go(func() error {
				for query := int(asked.Add(1)); query <= b.N; query = int(asked.Add(1)) {
					if err := fetch(client, "http://"+listener.Addr().String()+"/api/query?"+form("fen", fenOf(query), "winner", "white")); err != nil {
						return err
					}
				}
				return nil
			})
		}
		must(b, clients.Wait())
		b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "queries/s")
	}
	b.Run("unrepeated", func(b *testing.B) {
		measure(b, func(query int) string {
			position := &places[query*7919%len(places)]
			return fmt.Sprint(position.EPD(), " ", position.Clock(), " ", 1+query/len(places)%9999)
		})
	})
	b.Run("popular", func(b *testing.B) { measure(b, func(query int) string { return places[query%500].FEN() }) })
}

// placesBelow lists the distinct positions of a solution, with either side to move, those nearest the root first.
func placesBelow(b *testing.B, workbench *solverctl.Workbench, root solution.Target, most int) (places []board.Position) {
	seen := map[board.Key]bool{}
	for pending := []solution.Target{root}; len(pending) > 0 && len(places) < most; pending = pending[1:] {
		position := pending[0].Line.End()
		if seen[position.Key()] || position.Outcome() != board.Ongoing {
			continue
		}
		seen[position.Key()], places = true, append(places, position)
		view, err := workbench.Solutions.Look(b.Context(), pending[0])
		must(b, err)
		for _, row := range view.Rows {
			if row.Chosen || position.Turn() != root.Winner {
				pending = append(pending, pending[0].Then(row.Move))
			}
		}
	}
	if len(places) < most {
		b.Fatalf("the solution has only %d positions", len(places))
	}
	return places
}

func fetch(client *http.Client, address string) error {
	got, err := client.Get(address)
	if err != nil {
		return err
	}
	defer got.Body.Close()
	if got.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", address, got.Status)
	}
	_, err = io.Copy(io.Discard, got.Body)
	return err
}
