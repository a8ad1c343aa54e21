package certificate

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"lastpiece/solverctl/exchange"
)

// checkInterval is how many lines pass between looks at the context.
const checkInterval = 4096

// Write writes a certificate as text. It returns ErrIncomplete unless the solution is complete.
func Write(ctx context.Context, w io.Writer, solution exchange.Solution) error {
	if !solution.Complete() {
		return exchange.ErrIncomplete
	}
	root, out := solution.Root(), bufio.NewWriterSize(w, 64<<10)
	if _, err := fmt.Fprintf(out, "proof %s\nvariant %s\nfen %s\nwinner %s\n",
		certificateVersion, root.Variant(), root.FEN(), solution.Winner()); err != nil {
		return err
	}
	var line []byte
	written := 0
	for key, win := range solution.Wins() {
		if written%checkInterval == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		position := key.Position()
		line = append(position.AppendEPD(line[:0]), '\t')
		line = append(append(line, win.Move.String()...), '\n')
		if _, err := out.Write(line); err != nil {
			return err
		}
		written++
	}
	return out.Flush()
}
