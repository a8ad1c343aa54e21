package remote

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/uci"
)

const (
	// MaxPositions is the largest proof that a result may hold. A larger one comes in parts, as the server splits it.
	// The server checks and stores a result in one piece, at about a kilobyte a position, while other writers wait.
	MaxPositions = 1 << 18
	// maxSummary is some ten times what an engine says in an hour.
	maxSummary = 256 << 10
	maxResult  = maxSummary + MaxPositions*(1+board.MaxPackedSize+2)

	// These are far above what a prover or an engine says, and far below overflow.
	maxEstimate   proof.Nodes = 1 << 52
	maxOutlook                = 1000
	maxCentipawns             = 100_000
	maxMate                   = board.MaxLinePlies / 2
)

// A Result is a worker's word on a task.
type Result struct {
	// From is the sender, as the hub knows them.
	From       string                 `json:"-"`
	Verdict    enginepool.Verdict     `json:"verdict"`
	Nodes      proof.Nodes            `json:"nodes"`
	Outlook    proof.Outlook          `json:"outlook,omitempty"`
	Candidates []enginepool.Candidate `json:"candidates,omitempty"`
	// Strategy comes with Won, and with no other verdict.
	Strategy proof.Strategy `json:"-"`
	// Analysis answers an engine's task, unless the engine failed.
	Analysis *db.Analysis `json:"analysis,omitempty"`
}

// A Fault is what is wrong with a result. It is held against the sender.
type Fault struct{ error }

// Faultf makes a Fault.
func Faultf(format string, args ...any) *Fault { return &Fault{fmt.Errorf(format, args...)} }

// encode gives a line of JSON, and then for each position of the strategy a byte of length, its key and its move.
func (r Result) encode() ([]byte, error) {
	data, err := json.Marshal(r)
	data = append(data, '\n')
	for key, move := range r.Strategy {
		at := len(data)
		data = key.AppendPacked(append(data, 0))
		data[at] = byte(len(data) - at - 1)
		data = binary.BigEndian.AppendUint16(data, uint16(move))
	}
	return data, err
}

// decodeResult takes only legal moves and figures within bounds. Its error is a *Fault.
func decodeResult(data []byte, task Task) (r Result, err error) {
	if len(data) > maxResult {
		return r, Faultf("it is larger than %d bytes", maxResult)
	}
	summary, entries, found := bytes.Cut(data, []byte{'\n'})
	if !found || len(summary) > maxSummary {
		return r, Faultf("it has no summary within %d bytes", maxSummary)
	}
	if json.Unmarshal(summary, &r) != nil {
		return Result{}, Faultf("its summary is garbled")
	}
	if err := r.checkSummary(task); err != nil {
		return Result{}, err
	}
	if r.Verdict != enginepool.Won && len(entries) > 0 {
		return Result{}, Faultf("it has a strategy and no win")
	}
	// A search overshoots a little, and a proof is read out after the budget is spent.
	r.Nodes = min(r.Nodes, 2*task.Budget)
	r.Strategy, err = decodeStrategy(entries)
	return r, err
}

func decodeStrategy(entries []byte) (proof.Strategy, error) {
	strategy := proof.Strategy{}
	for len(entries) > 0 {
		end := 1 + int(entries[0])
		if len(entries) < end+2 {
			return nil, Faultf("its strategy is cut short")
		}
		if len(strategy) == MaxPositions {
			return nil, Faultf("its strategy has more than %d positions", MaxPositions)
		}
		key, err := board.Unpack(entries[1:end])
		if err != nil {
			return nil, Faultf("its strategy has a %w", err)
		}
		move, position := board.Move(binary.BigEndian.Uint16(entries[end:])), key.Position()
		if !position.IsLegal(move) {
			return nil, Faultf("its strategy has an illegal move in %s", position.FEN())
		}
		strategy[key], entries = move, entries[end+2:]
	}
	return strategy, nil
}

func (r *Result) checkSummary(task Task) error {
	position := task.Line.End()
	if r.Verdict > enginepool.Unlikely || task.Engine && r.Verdict != enginepool.Open || !task.Engine && r.Analysis != nil {
		return Faultf("it answers another question")
	}
	isWrong := func(c enginepool.Candidate) bool {
		return !position.IsLegal(c.Move) || c.Verdict > enginepool.Unlikely || max(c.Proof, c.Disproof, c.Spent) > maxEstimate ||
			min(c.ProofNumber, c.DisproofNumber, c.Prior) < 0 || !within(c.Outlook, maxOutlook) || c.Plies < 0 || c.Plies > board.MaxLinePlies
	}
	if !within(r.Outlook, maxOutlook) || len(r.Candidates) > position.CountMoves() || slices.ContainsFunc(r.Candidates, isWrong) {
		return Faultf("it rates moves that are illegal, or beyond the scale")
	}
	if r.Analysis == nil {
		return nil
	}
	findings := r.Analysis.Findings
	if !isOneLine(r.Analysis.Engine) || len(findings.Lines) > position.CountMoves() {
		return Faultf("its engine has no name, or more lines than there are moves")
	}
	for _, line := range slices.Concat(findings.Lines, findings.History) {
		if len(uci.LegalPrefix(position, line.Moves)) < len(line.Moves) {
			return Faultf("its engine's line has an illegal move")
		}
		if !within(line.Mate, maxMate) || !within(line.Centipawns, maxCentipawns) || line.Depth < 0 || line.Nodes < 0 {
			return Faultf("its engine's score is beyond the scale")
		}
	}
	return nil
}

func within[Number int16 | int32 | proof.Outlook](value, limit Number) bool {
	return -limit <= value && value <= limit
}
