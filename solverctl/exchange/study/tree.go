package study

import (
	"cmp"
	"container/heap"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"lastpiece/board"
	"lastpiece/solverctl/exchange"
)

// A studyTree is a solution unfolded line by line, the longest first. A position is followed up once; wherever else it
// is reached, the line ends there and points to that place. So the first n lines are a whole tree for every n.
type studyTree struct {
	solution exchange.Solution
	limits   StudyLimits
	// horizon is the depth at which lines stop.
	horizon int
	easy    func(*board.Position) bool
	open    []board.Move
	// top is where the prelude starts, and root where the solution does.
	top, root *studyNode
	// lines were unfolded, and the first kept of them are in the study.
	lines, kept int
	moves       int

	followed map[board.Key]*studyNode
	waiting  forkQueue
}

// A studyNode is a move and the position after it.
type studyNode struct {
	parent   *studyNode
	move     board.Move
	san      string
	position board.Position
	// depth is in plies from the top, and line is the number of the line that added the node, from 0.
	depth, line int

	// wins is the length of the win that the move carries out, counting the move, or 0 if it is not a winning move.
	wins board.Plies
	// options are the moves from the position, the longest first, and next is the nodes of the first few.
	options []option
	next    []*studyNode
	// transposition is where the position is followed up instead, and route is the moves to it from the last common position.
	transposition *studyNode
	route         string
	// trimmed says that the line ends here because the rest is easy.
	trimmed bool

	placement
}

// An option is a move with the plies to the end of the game, counting the move.
type option struct {
	move  board.Move
	plies board.Plies
}

func growTree(ctx context.Context, solution exchange.Solution, study Options, limits StudyLimits) (*studyTree, error) {
	root, prelude := solution.Root(), study.Prelude
	if end := prelude.End(); end.Key() != root.Key() || len(prelude.Moves) > limits.leadIn() {
		prelude = board.Line{Start: root}
	}
	t := &studyTree{
		solution: solution, limits: limits, horizon: math.MaxInt, easy: study.Easy, open: study.Open,
		top: &studyNode{position: prelude.Start}, followed: map[board.Key]*studyNode{},
	}
	if study.Depth > 0 {
		t.horizon = len(prelude.Moves) + int(study.Depth)
	}
	t.root = t.top
	for _, move := range prelude.Moves {
		t.root = t.add(t.root, move)
	}
	for n := t.root; ; {
		if err := t.unfold(n); err != nil {
			return nil, err
		}
		t.lines++
		if len(t.waiting) == 0 || t.moves >= limits.allChapters()*limits.Moves || ctx.Err() != nil {
			return t, ctx.Err()
		}
		n = t.takeOption(heap.Pop(&t.waiting).(*studyNode))
	}
}

func (t *studyTree) add(parent *studyNode, move board.Move) *studyNode {
	n := &studyNode{
		parent: parent, move: move, san: parent.position.SAN(move), position: parent.position.After(move),
		depth: parent.depth + 1, line: t.lines,
	}
	parent.next = append(parent.next, n)
	t.moves++
	return n
}

// takeOption adds the longest option of a node that is not in the tree yet.
func (t *studyTree) takeOption(fork *studyNode) *studyNode {
	taken := fork.options[len(fork.next)]
	n := t.add(fork, taken.move)
	if fork.position.Turn() == t.solution.Winner() {
		n.wins = taken.plies
	}
	if len(fork.next) < len(fork.options) {
		heap.Push(&t.waiting, fork)
	}
	return n
}

// unfold follows the longest defence from a node to the end of the game, a transposition or the horizon.
func (t *studyTree) unfold(n *studyNode) (err error) {
	for ; n.position.Outcome() == board.Ongoing; n = t.takeOption(n) {
		// A transposition will not do if the horizon stops its lines sooner than it would stop these.
		transposition := t.followed[n.position.Key()]
		if transposition != nil && (transposition.depth <= n.depth || transposition.depth+int(transposition.options[0].plies) <= t.horizon) {
			n.transposition, n.route = transposition, route(n, transposition)
			return nil
		}
		if n.options, err = t.optionsAt(&n.position); err != nil || n.depth == t.horizon {
			return err
		}
		if n.trimmed = t.easy != nil && n.position.Turn() == t.solution.Winner() && t.easy(&n.position); n.trimmed {
			return nil
		}
		t.followed[n.position.Key()] = n
	}
	return nil
}

func (t *studyTree) optionsAt(position *board.Position) ([]option, error) {
	if position.Turn() == t.solution.Winner() {
		win, ok := t.solution.Win(position)
		if !ok || !position.IsLegal(win.Move) {
			return nil, fmt.Errorf("%w: it has no move for %s", exchange.ErrIncomplete, position.EPD())
		}
		return []option{{win.Move, win.Plies}}, nil
	}
	var options []option
	for _, move := range position.Moves() {
		if *position == t.root.position && slices.Contains(t.open, move) {
			continue
		}
		next := position.After(move)
		win, ok := t.solution.Win(&next)
		if !ok && next.Outcome() != board.WinFor(t.solution.Winner()) {
			return nil, fmt.Errorf("%w: it has no move for %s", exchange.ErrIncomplete, next.EPD())
		}
		options = append(options, option{move, win.Plies + 1})
	}
	slices.SortFunc(options, func(a, b option) int { return cmp.Or(cmp.Compare(b.plies, a.plies), cmp.Compare(a.move, b.move)) })
	return options, nil
}

// route writes the moves that lead to a node, from where the line to another node leaves them.
func route(from, to *studyNode) string {
	// Lichess cuts a comment at some thousands of characters; the two ends of a long route are enough to find it.
	const shown = 24
	var path []*studyNode
	for from != to {
		if from.depth > to.depth {
			from = from.parent
		} else {
			path, to = append(path, to), to.parent
		}
	}
	slices.Reverse(path)
	if len(path) > 2*shown {
		return movetext(path[:shown]) + " … " + movetext(path[len(path)-shown:])
	}
	return movetext(path)
}

// movetext writes consecutive moves, as in "1...g6 2.Ba6".
func movetext(path []*studyNode) string {
	words := make([]string, len(path))
	for i, n := range path {
		words[i] = n.san
		if i == 0 || n.position.Turn() == board.Black {
			words[i] = n.numbered()
		}
	}
	return strings.Join(words, " ")
}

func (n *studyNode) numbered() string {
	before := &n.parent.position
	return fmt.Sprintf("%d%s%s", before.MoveNumber(), [...]string{".", "..."}[before.Turn()], n.san)
}

// children are those of a node's successors that are in the study.
func (t *studyTree) children(n *studyNode) []*studyNode {
	count := len(n.next)
	for count > 0 && n.next[count-1].line >= t.kept {
		count--
	}
	return n.next[:count]
}

// cut are those of a node's options that are not in the study.
func (t *studyTree) cut(n *studyNode) []option {
	return n.options[min(len(t.children(n)), len(n.options)):]
}

func (t *studyTree) summarise() (summary Summary) {
	for stack := []*studyNode{t.root}; len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = append(stack[:len(stack)-1], t.children(n)...)
		summary.Moves += len(t.children(n))
		if cut := t.cut(n); n.trimmed {
			summary.Trimmed++
		} else if len(cut) > 0 && n.depth == t.horizon {
			summary.Stopped++
		} else if len(cut) > 0 {
			summary.CutDefences += len(cut)
			summary.CutEndsBy = max(summary.CutEndsBy, n.position.EndsOnMove(cut[0].plies))
		}
	}
	return summary
}

// A forkQueue is a heap of nodes with options left: first the one whose next option makes the longest game, and of
// those the earliest, since a player meets it more often.
type forkQueue []*studyNode

func (q forkQueue) Len() int { return len(q) }

func (q forkQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }

func (q forkQueue) Less(i, j int) bool {
	length := func(n *studyNode) int { return n.depth + int(n.options[len(n.next)].plies) }
	return cmp.Or(cmp.Compare(length(q[j]), length(q[i])), cmp.Compare(q[i].depth, q[j].depth)) < 0
}

func (q *forkQueue) Push(n any) { *q = append(*q, n.(*studyNode)) }

func (q *forkQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
