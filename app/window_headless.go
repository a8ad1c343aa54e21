//go:build headless

package app

import (
	"context"

	"lastpiece/app/cli"
)

func openWindow(context.Context, cli.WindowFlags) error { return cli.ErrNoWindow }
