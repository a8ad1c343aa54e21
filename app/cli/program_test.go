package cli

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"go.uber.org/goleak"

	"lastpiece/app/cli/call"
)

// The commands themselves are tested as whole processes, in e2e. These tests need the inside, or the race detector.

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	var visit func(command *cobra.Command)
	visit = func(command *cobra.Command) {
		if command.Short+command.Long == "" || !command.HasSubCommands() && !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s lacks a description or an example", command.CommandPath())
		}
		for _, member := range command.Commands() {
			visit(member)
		}
	}
	visit(rootCommand(new(call.Call), Program{}))
}

func TestTheWindowGetsTheFlagsAsGiven(t *testing.T) {
	for args, want := range map[string]WindowFlags{
		"": {},
		"e3.db --threads 3 --memory 1MiB --engine none --tablebase tables": {"e3.db", "tables", "none", 3, 1 << 20},
	} {
		var got *WindowFlags
		program := Program{Window: func(_ context.Context, flags WindowFlags) error {
			got = &flags
			return nil
		}}
		if status := program.Run(t.Context(), strings.Fields(args)); status != 0 || got == nil || *got != want {
			t.Errorf("%q: status %d and the flags %+v, want %+v", args, status, got, want)
		}
	}
}

func TestAProgramWithoutATerminalOnlyOpensTheWindow(t *testing.T) {
	var complaint bytes.Buffer
	opened := 0
	program := Program{WindowOnly: true, Errors: &complaint, Window: func(context.Context, WindowFlags) error {
		opened++
		return nil
	}}
	if status := program.Run(t.Context(), []string{"solutions"}); status != 2 || !strings.Contains(complaint.String(), "lastpiece-headless") {
		t.Errorf("a command: status %d, %q", status, &complaint)
	}
	if status := program.Run(t.Context(), []string{"e3.db"}); status != 0 || opened != 1 {
		t.Errorf("a file: status %d, and %d windows", status, opened)
	}
}

func TestASolveLeavesNothingRunning(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	var output, log bytes.Buffer
	args := []string{"solve", "--moves", "e4", "--verbose", "--db", t.TempDir() + "/e4.db", "--tablebase", "none", "--engine", "none"}
	if status := (Program{Output: &output, Errors: &log}).Run(t.Context(), args); status != 0 || !strings.Contains(output.String(), "proven") {
		t.Errorf("status %d\n%s%s", status, &output, &log)
	}
}
