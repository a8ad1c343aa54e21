// Package solverctl is the one facade that the window and the commands call.
package solverctl

import (
	"context"
	"errors"
	"io"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
)

var errNotBuilt = errors.New("not built yet")

// The failures that a caller may want to tell apart.
var (
	// ErrLocked is returned by Solve while another run, in any process, has the file.
	ErrLocked = db.ErrLocked
	// ErrNoSolution is returned for the name of a solution that the file does not hold.
	ErrNoSolution = errors.New("no such solution")
	// ErrNotProven is returned by Verify and Export for a position that is not proven.
	ErrNotProven = errors.New("not proven")
	// ErrBadDecision is returned by Decide and Undo for a decision that does not fit its position.
	ErrBadDecision = errors.New("cannot record the decision")
)

// Options are the means that a workbench may use. The zero value is every core, with no tables and no engine.
type Options struct {
	// Threads is shared by the prover and the engines. Zero is every core.
	Threads int
	// Memory limits the search tables. Zero is DefaultMemory.
	Memory enginepool.Bytes
	// Tablebase is the folder of the endgame tables, or empty for none. It need not exist.
	Tablebase string
	// Engine is "auto", the path of a UCI engine, or "none" or empty for none.
	Engine string
	// EngineFolder is where a user drops engines for "auto" to find.
	EngineFolder string
	// Preset names the engine's time budget, and PresetFolder holds a user's own presets.
	Preset, PresetFolder string
	// Author signs decisions and requests. When empty it is the user's login name.
	Author string
}

// DefaultMemory is the size of the search tables unless told otherwise. It is touched only as it fills.
const DefaultMemory enginepool.Bytes = 1 << 30

// A Workbench is one open database with the means to work on it. It is safe for concurrent use.
type Workbench struct{}

// OpenWorkbench opens a database, creating the file and its folder if need be. It starts no engine and no search.
func OpenWorkbench(path string, options Options) (*Workbench, error) { return nil, errNotBuilt }

// Close releases the file. Calls in progress must have returned.
func (w *Workbench) Close() error { return errNotBuilt }

// Changes signals when the file has changed, in any process, at most a few times a second. It closes with ctx.
func (w *Workbench) Changes(ctx context.Context) <-chan struct{} { return nil }

// A Summary is a solution with where it stands.
type Summary struct {
	Solution
	Result Result
	// Closed of Replies defences are closed: those at the root, or after the winner's move there.
	Closed, Replies int
}

// Solutions lists the file's solutions, the oldest first.
func (w *Workbench) Solutions(ctx context.Context) ([]Summary, error) { return nil, errNotBuilt }

// CreateSolution starts a solution at the target, named target.Solution or else after its moves.
func (w *Workbench) CreateSolution(ctx context.Context, target Target) (Solution, error) {
	return Solution{}, errNotBuilt
}

// RenameSolution gives a solution a new name and tags.
func (w *Workbench) RenameSolution(ctx context.Context, id SolutionID, name string, tags []string) error {
	return errNotBuilt
}

// DeleteSolution hides a solution. Its facts and decisions stay.
func (w *Workbench) DeleteSolution(ctx context.Context, id SolutionID) error { return errNotBuilt }

// RestoreSolution undoes DeleteSolution.
func (w *Workbench) RestoreSolution(ctx context.Context, id SolutionID) error { return errNotBuilt }

// A View is a position with a row for every legal move.
type View struct {
	Result
	// Solution is the name of the solution whose pins apply, or empty.
	Solution string
	// Rows come in the order of interest: for the winner the best move first, for the defender the toughest.
	Rows []Row
	// Decisions are those in force on the position, notes too, the oldest first.
	Decisions []Decision
}

// A Row is one legal move.
type Row struct {
	Move board.Move
	SAN  string
	// After is the result of the position after the move, so its lengths leave the move out.
	After Result
	// Left counts the defences still open: after a move of the winner, or after the winner's chosen answer.
	Left int
	// Chosen marks the winner's move in the solution, and Overridden a person's choice, proven or not.
	Chosen, Overridden bool
	// Transposed says that other moves also lead to the position after a defence.
	Transposed bool
	// Refutation is a defence that refutes a move of the winner, when one is known.
	Refutation board.Move
	// Ending is the tables' value of the position after the move, for the side then to move.
	Ending enginepool.Ending
}

// Look reads a position and its moves. It walks no solution, so it is cheap enough for every click;
// sizes are those last counted, and lengths those of the stored facts.
func (w *Workbench) Look(ctx context.Context, target Target) (View, error) {
	return View{}, errNotBuilt
}

// Status is Look with the position's length made exact, and its size counted if that is quick.
func (w *Workbench) Status(ctx context.Context, target Target) (View, error) {
	return View{}, errNotBuilt
}

// Count walks the solution below a position and below each of its proven moves, and keeps their sizes for Look.
// It returns at once when they are current, and reports whether it counted anything.
func (w *Workbench) Count(ctx context.Context, target Target) (bool, error) {
	return false, errNotBuilt
}

// A Level says how far lines are taken.
type Level uint8

const (
	// Full takes every line to its end.
	Full Level = iota
	// Upper ends a line at an engine's replayed mate.
	Upper
)

// SolveOptions steer one run.
type SolveOptions struct {
	Level   Level
	Watcher Watcher
	// Patience is the effort without progress after which a position goes to review. Zero is the default.
	Patience enginepool.Nodes
}

// A Watcher hears how a run goes. Either function may be nil. They are called one at a time and must not block.
type Watcher struct {
	// Progress is called a few times a second, and once at the end.
	Progress func(Progress)
	Log      func(Event)
}

// Progress is a snapshot of a run.
type Progress struct {
	Elapsed time.Duration
	Nodes   enginepool.Nodes
	// Open counts the open positions that the run is working on, and Reviews those of them that wait for a person.
	Open, Reviews int
	// Saved counts the facts that the run has stored.
	Saved int64
	// Result is where the target stands.
	Result  Result
	Workers []Worker
}

// A Worker is one search in progress.
type Worker struct {
	Line board.Line
	// Activity is a word such as "proving" or "engine".
	Activity string
	Threads  int
}

// An Event is a line of the log.
type Event struct {
	Time time.Time
	Kind EventKind
	// Line leads to the position concerned. Text does not repeat it.
	Line board.Line
	Text string
}

// An EventKind says how much an event matters.
type EventKind uint8

const (
	// Detail is a step of the work, such as a defence proven.
	Detail EventKind = iota
	// Warning is something that went wrong without ending the run.
	Warning
	// NeedsReview says that a position has entered the review queue.
	NeedsReview
)

// Solve works on the target until it is closed or refuted, or ctx is done, which is no error.
// It resumes earlier work, and starts a solution when the target lies in none.
func (w *Workbench) Solve(ctx context.Context, target Target, options SolveOptions) (Result, error) {
	return Result{}, errNotBuilt
}

// AnswerRequests works on the requests alone, until none is left or ctx is done. Solve answers them too.
func (w *Workbench) AnswerRequests(ctx context.Context, options SolveOptions) error {
	return errNotBuilt
}

// A Proof is the outcome of Prove.
type Proof struct {
	Result
}

// Prove runs the prover alone, with no database and no engine, and has its strategy replayed.
// A ctx that ends first gives Open. The watcher hears only Elapsed and Nodes.
func Prove(ctx context.Context, target Target, options Options, watcher Watcher) (*Proof, error) {
	return nil, errNotBuilt
}

// WriteCertificate writes a proven result as text. The caller compresses it.
func (p *Proof) WriteCertificate(ctx context.Context, out io.Writer) error { return errNotBuilt }

// A Verification is the checker's verdict. A rejected proof is a verdict, not an error.
type Verification struct {
	OK        bool
	Root      board.Position
	Winner    board.Color
	Plies     board.Plies
	Positions int64
	// Why names the fault and the line that leads to it.
	Why string
}

// Verify replays the stored solution below the target with the second move generator.
// progress, which may be nil, hears the number of positions so far.
func (w *Workbench) Verify(ctx context.Context, target Target, progress func(positions int64)) (Verification, error) {
	return Verification{}, errNotBuilt
}

// VerifyFile replays a certificate, plain or gzipped. It needs no database and no tables.
func VerifyFile(ctx context.Context, path string, progress func(positions int64)) (Verification, error) {
	return Verification{}, errNotBuilt
}

// A Format is a kind of export.
type Format string

// The formats.
const (
	Certificate Format = "certificate"
	Study       Format = "pgn"
)

// ExportOptions choose what is exported.
type ExportOptions struct {
	Format Format
	// Depth cuts a study's lines this many plies below the target. Zero cuts only where Lichess's limits do.
	Depth board.Plies
	// Progress, which may be nil, hears the number of positions so far.
	Progress func(positions int64)
}

// Exported says what an export holds.
type Exported struct {
	Plies     board.Plies
	Positions int64
	// Chapters are those of a study.
	Chapters []Chapter
	// Cut says what a study leaves out, or is empty.
	Cut string
}

// A Chapter is one game of a study.
type Chapter struct {
	Name              string
	Nodes, Characters int
}

// Export writes the solution below the target. With io.Discard it gives a preview.
func (w *Workbench) Export(ctx context.Context, target Target, out io.Writer, options ExportOptions) (Exported, error) {
	return Exported{}, errNotBuilt
}

// ExportFile is Export to a file, whole or not at all, and gzipped if its name ends in ".gz".
func (w *Workbench) ExportFile(ctx context.Context, target Target, path string, options ExportOptions) (Exported, error) {
	return Exported{}, errNotBuilt
}

// SaveCertificate is WriteCertificate to a file, whole or not at all, and gzipped if its name ends in ".gz".
func (p *Proof) SaveCertificate(ctx context.Context, path string) error { return errNotBuilt }

// A Review is a position that waits for a person.
type Review struct {
	Target Target
	Reason Reason
	// Text says in a sentence what happened.
	Text string
	// Share is the part of the solution's open work that waits on the position, from 0 to 1.
	Share   float64
	Entered time.Time
	// Move is the machine's choice, which Approve keeps.
	Move board.Move
	// Effort is what has been spent on the position and below it.
	Effort     enginepool.Nodes
	Candidates []Candidate
	// Scores is the engine's score by depth. It is empty without an engine.
	Scores []ScorePoint
}

// A Candidate is a move that the winner might play, as the prover and the engine see it.
type Candidate struct {
	Move board.Move
	SAN  string
	// State is that of the position after the move.
	State State
	// Effort is what has been spent below the move. Estimate is the prover's guess of what is left, or zero.
	Effort, Estimate enginepool.Nodes
	// Score is the engine's, as in "+3.20" or "#12", or empty. Depth is that of its search.
	Score string
	Depth int
}

// A ScorePoint is the engine's score for the winner at one depth.
type ScorePoint struct {
	Depth int
	// Pawns is the score for a plot, on which mates lie beyond every other score.
	Pawns float64
	Score string
}

// Reviews lists the review queue of every solution, first the position on which the most waits.
func (w *Workbench) Reviews(ctx context.Context) ([]Review, error) { return nil, errNotBuilt }

// Candidates gives what a Review shows, for any position with the winner to move. It has no Reason unless it is queued.
func (w *Workbench) Candidates(ctx context.Context, target Target) (Review, error) {
	return Review{}, errNotBuilt
}

// A Ruling is a decision to be made.
type Ruling struct {
	// Action is Approve, Override, MoreTime, Skip or Note.
	Action Action
	// Move is needed by Override. Approve takes the machine's choice when it is NoMove.
	Move board.Move
	// Plies is the length that Skip assumes from the position.
	Plies board.Plies
	// Text is needed by Note, and may go with any action.
	Text string
}

// Decide records a decision on any position. A run notices it within a second, in any process.
func (w *Workbench) Decide(ctx context.Context, target Target, ruling Ruling) (Decision, error) {
	return Decision{}, errNotBuilt
}

// Undo takes back the decision whose id starts with id, or the latest one in force when id is empty. It returns that decision.
func (w *Workbench) Undo(ctx context.Context, id DecisionID) (Decision, error) {
	return Decision{}, errNotBuilt
}

// Decisions lists every decision, the oldest first.
func (w *Workbench) Decisions(ctx context.Context) ([]Decision, error) { return nil, errNotBuilt }

// RequestAnalysis puts an open position at the front of the work, or joins the request that is queued for it.
func (w *Workbench) RequestAnalysis(ctx context.Context, target Target) (Request, error) {
	return Request{}, errNotBuilt
}

// Requests lists the queued requests, the next first.
func (w *Workbench) Requests(ctx context.Context) ([]Request, error) { return nil, errNotBuilt }

// PromoteRequest moves a request to the front.
func (w *Workbench) PromoteRequest(ctx context.Context, id RequestID) error { return errNotBuilt }

// WithdrawRequest takes a request out of the queue.
func (w *Workbench) WithdrawRequest(ctx context.Context, id RequestID) error { return errNotBuilt }
