package team_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/enginepool/remote"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/team"
)

const simulatedWorkers = 200

// crowd joins simulated workers, which answer at once. Each has a token and a connection of its own.
func (c club) crowd(perform remote.Performer) {
	for i := range simulatedWorkers {
		name := fmt.Sprint("worker ", i)
		c.pretend(name, c.invite(name), perform)
	}
}

func (c club) total() (total team.Credit) {
	credits, err := c.Team.Credits(context.Background())
	workbenchtest.Must(c.T, err)
	for _, credit := range credits {
		total.Accepted, total.Rejected = total.Accepted+credit.Accepted, total.Rejected+credit.Rejected
	}
	return total
}

type task struct {
	task   remote.Task
	result remote.Result
	held   atomic.Int32
}

// provenErrands proves positions from seeded random games, and keeps so many wins that took between least and most nodes.
func provenErrands(b *testing.B, count int, least, most proof.Nodes) map[board.Key]*task {
	analyst, err := prover.New(prover.Config{Memory: 256 << 20})
	workbenchtest.Must(b, err)
	defer analyst.Close()
	random, errands := rand.New(rand.NewPCG(1, 2)), map[board.Key]*task{}
	for len(errands) < count {
		line := board.Line{Start: board.Start(board.Antichess)}
		position := line.Start
		for plies := 6 + random.IntN(16); plies > 0 && position.Outcome() == board.Ongoing; plies-- {
			moves := position.Moves()
			line = line.Then(moves[random.IntN(len(moves))])
			position = line.End()
		}
		answer, err := analyst.Analyse(b.Context(), enginepool.Question{Position: position, Winner: position.Turn(), Budget: most})
		workbenchtest.Must(b, err)
		if answer.Verdict == enginepool.Won && answer.Nodes >= least {
			errands[position.Key()] = &task{
				task:   remote.Task{Line: line, Winner: position.Turn(), Budget: most, Time: time.Hour},
				result: remote.Result{Verdict: enginepool.Won, Nodes: answer.Nodes, Strategy: answer.Strategy},
			}
		}
	}
	return errands
}

// BenchmarkTeamProofs has real proofs checked and stored, and fails if a task is lost or held twice. Run it once: -benchtime 1x.
func BenchmarkTeamProofs(b *testing.B) {
	for _, size := range []struct {
		name        string
		count       int
		least, most proof.Nodes
	}{{"small", 2000, 1, 1000}, {"large", 200, 2000, 30_000}} {
		b.Run(size.name, func(b *testing.B) {
			c, errands, positions, nodes := newClub(b, job.Options{}, team.Options{}), provenErrands(b, size.count, size.least, size.most), 0, proof.Nodes(0)
			c.crowd(func(_ context.Context, task remote.Task) (remote.Result, error) {
				position := task.Line.End()
				errands[position.Key()].held.Add(1)
				return errands[position.Key()].result, nil
			})
			var asking errgroup.Group
			asking.SetLimit(simulatedWorkers)
			b.ResetTimer()
			for _, e := range errands {
				asking.Go(func() error {
					_, err := c.team.Hub().Ask(b.Context(), e.task)
					return err
				})
			}
			workbenchtest.Must(b, asking.Wait())
			b.StopTimer()
			for _, e := range errands {
				positions, nodes = positions+len(e.result.Strategy), nodes+e.result.Nodes
				if held := e.held.Load(); held != 1 {
					b.Errorf("%s was held %d times", e.task.Line, held)
				}
			}
			if total := c.total(); total != (team.Credit{Accepted: int64(size.count)}) {
				b.Errorf("%d tasks came to %+v", size.count, total)
			}
			b.ReportMetric(float64(size.count)/b.Elapsed().Seconds(), "results/s")
			b.ReportMetric(float64(positions)/b.Elapsed().Seconds(), "positions/s")
			b.ReportMetric(float64(positions)/float64(size.count), "positions/result")
			b.ReportMetric(float64(nodes)/float64(positions), "nodes/position")
		})
	}
}

// BenchmarkTeamLoop has the loop take in results that settle nothing, each of which makes its tree grow.
func BenchmarkTeamLoop(b *testing.B) {
	c := newClub(b, job.Options{}, team.Options{NoSearch: true})
	c.crowd(func(_ context.Context, task remote.Task) (remote.Result, error) {
		return remote.Result{Nodes: task.Budget}, nil
	})
	var lock sync.Mutex
	var latest job.Progress
	stop := c.SolveInBackground(workbenchtest.Opening(b, "e3 b6"), search.SolveOptions{Watcher: job.Watcher{Progress: func(progress job.Progress) {
		lock.Lock()
		defer lock.Unlock()
		latest = progress
	}}})
	snapshot := func() job.Progress {
		lock.Lock()
		defer lock.Unlock()
		return latest
	}
	for range 4 {
		const window = 4 * time.Second
		before := c.total().Accepted
		time.Sleep(window)
		b.Logf("%.0f results/s, up to %d open positions", float64(c.total().Accepted-before)/window.Seconds(), snapshot().Open)
	}
	stop()
}
