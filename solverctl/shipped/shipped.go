// Package shipped shows the guides to 1.e3 that come with the program, before they have been proven.
//
// It stores nothing. What a guide states is laid over a view as an assumed length, which closes no position.
package shipped

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"lastpiece/board"
	"lastpiece/internal/wholefile"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/ucilines"
	"lastpiece/solverctl/guide"
	"lastpiece/solverctl/solution"
)

// Root is 1.e3, for White.
func Root() solution.Target {
	e3, _ := board.ParseUCI("e2e3")
	return solution.Target{Line: board.Line{Start: board.Start(board.Antichess), Moves: []board.Move{e3}}, Winner: board.White}
}

// Guides are the shipped guides, in a folder from which a run can read them. They are safe for concurrent use.
type Guides struct {
	Folder string
	// Replies come the smallest first.
	Replies []*Reply
	// lasting ends the reading of whole guides, which goes on when the one who asked has moved on.
	lasting context.Context
}

// A Reply is one that has a guide.
type Reply struct {
	Line board.Line
	Path string
	// Answer is the guide's first move, and Plies the stated length of the win by it.
	Answer board.Move
	Plies  board.Plies

	bytes int
	start sync.Once
	// read is closed once whole and unread are set.
	read   chan struct{}
	whole  *guide.Set
	unread error
}

// Unpack copies the guides into a folder, unless they are there, and reads the first line of each. They serve until ctx ends.
func Unpack(ctx context.Context, files fs.FS, folder string) (*Guides, error) {
	names, err := fs.Glob(files, "e3-*.txt.gz")
	if err := cmp.Or(err, os.MkdirAll(folder, 0o755)); err != nil {
		return nil, err
	}
	g := &Guides{Folder: folder, lasting: ctx}
	for _, name := range names {
		reply := &Reply{Path: filepath.Join(folder, name), read: make(chan struct{})}
		packed, err := fs.ReadFile(files, name)
		if present, _ := os.ReadFile(reply.Path); err == nil && !bytes.Equal(present, packed) {
			err = wholefile.Write(reply.Path, wholefile.Bytes(packed))
		}
		if err == nil {
			err = reply.readFirstLine()
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", reply.Path, err)
		}
		reply.bytes, g.Replies = len(packed), append(g.Replies, reply)
	}
	slices.SortStableFunc(g.Replies, func(a, b *Reply) int { return cmp.Compare(a.bytes, b.bytes) })
	return g, nil
}

func (r *Reply) readFirstLine() error {
	text, err := exchange.OpenText(r.Path)
	if err != nil {
		return err
	}
	defer func() { _ = text.Close() }()
	err = ucilines.Scan(text, board.Antichess, func(game *ucilines.Game) error {
		line := board.Line{Start: game.Positions[0], Moves: game.Moves}
		// The line has a length for each of White's moves but the first.
		if len(game.Lengths) > 0 && len(game.Moves) == 1+2*len(game.Lengths) && board.StartsWith(line, Root().Line) {
			r.Line, r.Answer, r.Plies = Root().Line.Then(game.Moves[1]), game.Moves[2], game.Lengths[0]
		}
		return fs.SkipAll
	})
	switch {
	case err != nil && !errors.Is(err, fs.SkipAll):
		return err
	case r.Plies == 0:
		return errors.New("it states no length for a reply to 1.e3")
	}
	return nil
}

// ReplyOn is the reply that a line goes through, or nil if it has none with a guide.
func (g *Guides) ReplyOn(line board.Line) *Reply {
	if at := slices.IndexFunc(g.Replies, func(r *Reply) bool { return board.StartsWith(line, r.Line) }); at >= 0 {
		return g.Replies[at]
	}
	return nil
}

// Rebuilt reports whether a result of the reply is all that its guide promises.
func (r *Reply) Rebuilt(result solution.Result) bool {
	return result.State == solution.Proven && result.Plies <= r.Plies
}

// load starts to read the whole guide, which takes seconds for the largest.
func (r *Reply) load(ctx context.Context) {
	r.start.Do(func() {
		go func() {
			defer close(r.read)
			r.whole, r.unread = guide.OpenSet(ctx, []string{r.Path}, nil, Root(), func(string) {})
		}()
	})
}
