//go:build !headless

package app

import (
	"context"

	"lastpiece/app/cli"
	"lastpiece/app/desktop"
	_ "lastpiece/app/desktop/locale"
	"lastpiece/app/desktop/model"
)

func openWindow(ctx context.Context, flags cli.WindowFlags) error {
	if !desktop.HasDisplay() {
		return cli.ErrNoDisplay
	}
	return desktop.Run(ctx, model.Options{
		Database: flags.Database, Tablebase: flags.Tablebase, Engine: flags.Engine,
		Threads: flags.Threads, Memory: flags.Memory, Version: version,
	})
}
