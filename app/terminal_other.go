//go:build !windows || headless

package app

import "lastpiece/app/cli"

func fitToTerminal(*cli.Program) (finish func()) { return func() {} }
