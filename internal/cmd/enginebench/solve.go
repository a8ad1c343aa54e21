//go:build linux

package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

// solve runs the loop on an empty database for at most so much processor time, and gives the time that it took.
func solve(ctx context.Context, options job.Options, level search.Level, line board.Line, limit time.Duration) (
	result solution.Result, spent time.Duration, err error,
) {
	folder, err := os.MkdirTemp("", "enginebench")
	if err != nil {
		return result, 0, err
	}
	defer os.RemoveAll(folder)
	workbench, err := solverctl.OpenWorkbench(filepath.Join(folder, "bench.db"), options)
	if err != nil {
		return result, 0, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	start, end := processorTime(), line.End()
	watcher := job.Watcher{Progress: func(job.Progress) {
		if processorTime()-start >= limit {
			stop()
		}
	}}
	result, err = workbench.Solver.Solve(ctx, solution.Target{Line: line, Winner: end.Turn()}, search.SolveOptions{Level: level, Watcher: watcher})
	spent = processorTime() - start
	return result, spent, errors.Join(err, workbench.Close())
}

// processorTime is that of this process and of its children, living or ended.
func processorTime() (total time.Duration) {
	for _, who := range []int{unix.RUSAGE_SELF, unix.RUSAGE_CHILDREN} {
		var usage unix.Rusage
		if unix.Getrusage(who, &usage) == nil {
			total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
	}
	// The fields of /proc/PID/stat after the name, which is in brackets. Times are in hundredths of a second.
	const parent, user, system = 1, 11, 12
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		text, _ := os.ReadFile(path) // A process may have ended since it was listed.
		fields := strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
		if len(fields) > system && fields[parent] == strconv.Itoa(os.Getpid()) {
			for _, field := range fields[user : system+1] {
				ticks, _ := strconv.Atoi(field)
				total += time.Duration(ticks) * 10 * time.Millisecond
			}
		}
	}
	return total
}
