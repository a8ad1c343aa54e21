package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// show writes a result to standard output: a line of JSON with --json, and the text without.
// Tabs in the text line up as columns.
func show[Result any](c *call, result Result, text string) error {
	if c.json {
		encoder := json.NewEncoder(c.Output)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	}
	columns := tabwriter.NewWriter(c.Output, 0, 0, 3, ' ', 0)
	if _, err := io.WriteString(columns, strings.TrimRight(text, "\n")+"\n"); err != nil {
		return err
	}
	return columns.Flush()
}

// notef writes a line to standard error, where a failure to write has nowhere to go.
func (c *call) notef(format string, args ...any) {
	_, _ = fmt.Fprintf(c.Errors, format+"\n", args...)
}
