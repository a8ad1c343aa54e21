// Package app joins the command line and the window into one program.
//
// The build tag "headless" leaves the window out, and every graphics library with it.
package app

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"lastpiece/app/cli"
	"lastpiece/app/cli/call"
	"lastpiece/app/options"
)

// version is the release. FyneApp.toml repeats it for the packages.
const version = "0.1.0"

// Run carries out a command line. The first Ctrl-C stops the work cleanly, and a second ends the process.
func Run(args []string) call.Status {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	go options.LimitGarbage(ctx)

	program := cli.Program{Version: version, Window: openWindow, Input: os.Stdin, Output: os.Stdout, Errors: os.Stderr}
	finish := fitToTerminal(&program)
	defer finish()
	return program.Run(ctx, args)
}
