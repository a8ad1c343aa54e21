package audit

import (
	"context"
	"fmt"
	"io/fs"
	"sync"

	"lastpiece/board"
	"lastpiece/solverctl/exchange/watkins"
	"lastpiece/solverctl/solution"
)

// A ProofFile is a Watkins proof that is open for browsing. Nothing in it has been checked, and it needs no database.
// It is safe for concurrent use.
type ProofFile struct {
	path string
	file *watkins.File

	// reading keeps the file mapped under the calls in progress, which stop ends.
	reading sync.RWMutex
	open    context.Context
	stop    context.CancelFunc
}

// IsProofFile reports whether a file is named as a Watkins proof is.
func IsProofFile(path string) bool { return watkins.HasName(path) }

// OpenProofFile returns at once whatever the size, unless it has a bzip2 file to unpack. Its error names the file.
func OpenProofFile(ctx context.Context, path string) (*ProofFile, error) {
	file, err := watkins.Open(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p := &ProofFile{path: path, file: file}
	p.open, p.stop = context.WithCancel(context.Background())
	return p, nil
}

// Root is the position at which the proof begins, after the winner's move.
func (p *ProofFile) Root() solution.Target {
	return solution.Target{Line: p.file.Prolog(), Winner: p.file.Winner()}
}

// Records is the size of the whole file.
func (p *ProofFile) Records() int64 { return int64(p.file.Records()) }

// Branches lists the proof's moves at the end of a line, the largest first: one for the winner, all for the defender,
// and none where the line has left the proof. Counting a large subtree for the first time can take seconds.
func (p *ProofFile) Branches(ctx context.Context, line board.Line) ([]watkins.Branch, error) {
	p.reading.RLock()
	defer p.reading.RUnlock()
	if p.open.Err() != nil {
		return nil, fmt.Errorf("%s: %w", p.path, fs.ErrClosed)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.open, cancel)()
	branches, err := p.file.Branches(ctx, line)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.path, err)
	}
	return branches, nil
}

// Close ends the calls in progress, and releases the file.
func (p *ProofFile) Close() error {
	p.stop()
	p.reading.Lock()
	defer p.reading.Unlock()
	return p.file.Close()
}
