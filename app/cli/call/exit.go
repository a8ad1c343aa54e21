package call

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
	ErrNoWin    = errors.New("the search ended without a win")
	ErrRejected = errors.New("rejected")
)

// A WrongError is a fault in what the user typed, such as a bad FEN.
type WrongError struct{ error }

func (e WrongError) Unwrap() error { return e.error }

func Wrong(format string, args ...any) error { return WrongError{fmt.Errorf(format, args...)} }

// Report turns a command's error into one line and a status.
func (c *Call) Report(command *cobra.Command, err error) Status {
	switch {
	case err == nil:
		return statusDone
	case errors.Is(err, ErrNoWin):
		return statusNoWin
	case errors.Is(err, ErrRejected):
		return statusFailed
	case errors.Is(err, context.Canceled):
		c.Complain("stopped before the end")
		return statusFailed
	case errors.As(err, new(WrongError)):
		c.Complain(err.Error())
		return statusWrongCall
	case !c.Accepted:
		c.Complain(fmt.Sprintf("%v (see %s --help)", err, command.CommandPath()))
		return statusWrongCall
	}
	c.Complain(err.Error())
	return statusFailed
}

func (c *Call) Complain(message string) {
	c.Notef("lastpiece: %s", strings.ReplaceAll(message, "\n", "; "))
}
