package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// A Status is the program's exit status.
type Status int

const (
	statusDone      Status = 0
	statusFailed    Status = 1
	statusWrongCall Status = 2
	statusNoWin     Status = 3
)

// A command returns one of these after it has printed its result, to set the status and add nothing.
var (
	errNoWin    = errors.New("the search ended without a win")
	errRejected = errors.New("rejected")
)

// A wrongCallError is a fault in what the user typed, such as a bad FEN.
type wrongCallError struct{ error }

func (e wrongCallError) Unwrap() error { return e.error }

func wrongCall(format string, args ...any) error { return wrongCallError{fmt.Errorf(format, args...)} }

// report turns a command's error into one line and a status.
func (c *call) report(command *cobra.Command, err error) Status {
	switch {
	case err == nil:
		return statusDone
	case errors.Is(err, errNoWin):
		return statusNoWin
	case errors.Is(err, errRejected):
		return statusFailed
	case errors.Is(err, context.Canceled):
		c.complain("stopped before the end")
		return statusFailed
	case errors.As(err, new(wrongCallError)):
		c.complain(err.Error())
		return statusWrongCall
	case !c.accepted:
		c.complain(fmt.Sprintf("%v (see %s --help)", err, command.CommandPath()))
		return statusWrongCall
	}
	c.complain(err.Error())
	return statusFailed
}

func (c *call) complain(message string) {
	c.notef("lastpiece: %s", strings.ReplaceAll(message, "\n", "; "))
}
