package prover

import (
	"context"
	"math"
	"sync/atomic"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/nnue"
)

// A job is one search, shared by the workers that run it.
type job struct {
	enginepool.Question
	// doubt marks this search's uncertain losses.
	doubt doubt
	// strict forbids uncertain losses where the search can do without: it drops no line and plays through repetitions.
	strict bool
	// recovers says that the search is for a win that the table has held and lost.
	recovers bool
	// attackSlack is how far past its best rival a move of the winner is searched.
	attackSlack effort
	// salt tells the two winners' records of one position apart.
	salt        board.Hash
	virtualLoss *virtualLoss

	nodes      atomic.Uint64
	outlookSum atomic.Int64
	over       atomic.Bool
}

func (j *job) beStrict() { j.strict, j.doubt, j.attackSlack = true, tooDeep, exhaustiveSlack }

func (j *job) left() board.Plies {
	if j.Within > 0 {
		return j.Within
	}
	return anyLength
}

// A worker is one thread's search state. It allocates only when it goes deeper or wider than it ever has.
type worker struct {
	*Prover
	*job
	cancelled func() error

	frames    []*frame
	moves     board.MoveBuffer
	evaluator Evaluator
	recent    recent
	// tables stop with the search, and tablePieces is the most pieces that they cover.
	tables      enginepool.Endgames
	tablePieces int

	visited, reported, added uint64
	// outlooks adds up those of all the nodes visited.
	outlooks, reportedOutlooks float64
	// last is the record that was stored last.
	last record
	// unwindTo is the ply above which every frame must return at once.
	unwindTo int
}

// A frame is one position on the line being searched.
type frame struct {
	position board.Position
	hash     board.Hash
	ply      int
	left     board.Plies
	previous board.Move
	// fresh says that the last choice above is being tried for the first time. The table seldom knows such a position,
	// so the search does not wait for its record. None is fresh in a bounded search, which meets many transpositions.
	fresh bool

	edges []edge
	// droppedDTZ is the DTZ of the defences that have no edge, since they lose at once.
	droppedDTZ  board.Plies
	tried       moveSet
	historyKeys nnue.HistoryKeys
	thresholds  thresholds
	// lastVisit is the worker's node count at which this position or an ancestor has used up its share.
	lastVisit uint64
	// counted and outlooks are the worker's when this position's work was last stored.
	counted  uint64
	outlooks float64
	// shared says that other workers can see this frame, and that it follows what they find.
	shared bool
}

// An edge is a move with its value, seen from before the move.
type edge struct {
	value
	move board.Move
	// nextClock and hash are those of the position after the move. The hash is 0 until it is needed.
	nextClock board.Plies
	// penalty is the factor by which the move counts as dearer among its rivals.
	penalty effort
	hash    board.Hash
	// prior is the net's penalty. work, as narrow keeps it, and outlook are those of the search so far.
	prior   effort
	work    uint16
	outlook packedOutlook
}

const (
	// maxDepth is far beyond the longest known win.
	maxDepth = 1000
	// pollInterval is the nodes between looks at the outside world: some tens of microseconds.
	pollInterval = 256
	keepGoing    = maxDepth + 1
	stopAll      = -1
)

func (w *worker) start(ctx context.Context, j *job) *frame {
	w.job, w.cancelled, w.unwindTo = j, ctx.Err, keepGoing
	w.tablePieces = 0
	w.recent.forget()
	if w.endgames != nil {
		w.tables, w.tablePieces = w.endgames.WithContext(ctx), w.endgames.MaxPieces()
	}
	root := w.frameAt(0)
	root.position, root.hash, root.left, root.previous = j.Position, j.Position.Hash()^j.salt, j.left(), board.NoMove
	root.lastVisit = math.MaxUint64
	return root
}

func (w *worker) frameAt(ply int) *frame {
	if ply == len(w.frames) {
		w.frames = append(w.frames, &frame{ply: ply})
	}
	return w.frames[ply]
}

// descend sets up the frame of the position after a move.
func (w *worker) descend(f *frame, m board.Move) *frame {
	next := w.frameAt(f.ply + 1)
	next.position = f.position
	next.position.Play(m)
	next.hash, next.left, next.previous = next.position.Hash()^w.salt, shorter(f.left), m
	next.lastVisit, next.fresh = f.lastVisit, f.fresh
	w.table.prefetch(next.hash)
	return next
}

// poll reports progress, and decides whether the worker should leave the line that it is on.
func (w *worker) poll(f *frame) {
	total := w.report()
	if w.over.Load() || w.cancelled() != nil || w.Budget > 0 && proof.Nodes(total) >= w.Budget {
		w.unwindTo = stopAll
	} else if w.Threads > 1 {
		w.followOthers(f)
	}
}

// report hands the worker's counts in, and returns the job's total.
func (w *worker) report() uint64 {
	nodes := w.visited - w.reported
	w.table.noteAdded(w.added)
	w.outlookSum.Add(int64(w.outlooks - w.reportedOutlooks))
	w.reported, w.reportedOutlooks, w.added = w.visited, w.outlooks, 0
	w.totalNodes.Add(nodes)
	return w.nodes.Add(nodes)
}
