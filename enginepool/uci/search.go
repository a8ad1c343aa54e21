package uci

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
)

const (
	// cancelGrace is how long a cancelled engine has to stop before it is killed, which costs only its hash table.
	cancelGrace = 80 * time.Millisecond
	// slowestSpeed, in nodes a second, is far below any real engine's. A search that falls behind it is stopped.
	slowestSpeed = 10_000
)

// ErrBadRequest marks a search of a finished game, of another variant than the engine's, or of an illegal move.
var ErrBadRequest = errors.New("nothing to search")

// A Request asks for one search.
type Request struct {
	Position board.Position
	// Lines is how many variations to keep (MultiPV). Zero means one.
	Lines int
	// Moves, when not empty, are the only first moves to search.
	Moves []board.Move
	// Nodes ends the search after this much effort. Zero sets no limit.
	Nodes proof.Nodes
	// Threads is how many threads the engine may use. Zero means one.
	Threads int
}

// Search streams reports to observe until it returns false, the engine finishes or ctx is done, and gives the nodes spent.
// After any error but ErrBadRequest the caller should return it to Pool.Use, which deals with the engine.
func (e *Engine) Search(ctx context.Context, request Request, observe func(Report) bool) (proof.Nodes, error) {
	if err := errors.Join(e.unusable, ctx.Err()); err != nil {
		return 0, err
	}
	allowed, err := request.firstMoves(e.variant)
	if err != nil {
		return 0, err
	}
	s := &search{process: e.process, limit: request.Nodes}
	s.collector = collector{position: request.Position, allowed: allowed, deliver: func(report Report) {
		if s.stopped.IsZero() && !observe(report) {
			s.stop()
		}
	}}
	e.setNear("Threads", request.Threads)
	s.width = e.setNear("MultiPV", min(request.Lines, len(allowed)))
	// An antichess position has no castling rights, so its FEN never shows the flags that crash engines.
	e.process.send("position fen " + request.Position.FEN())
	e.process.ask(request.command())
	if e.unusable = s.run(ctx); e.unusable != nil {
		return s.nodes, e.unusable
	}
	return s.nodes, ctx.Err()
}

func (r *Request) firstMoves(variant board.Variant) ([]board.Move, error) {
	legal := r.Position.Moves()
	switch {
	case r.Position.Variant() != variant:
		return nil, fmt.Errorf("%w: the engine is set to %s", ErrBadRequest, variant)
	case r.Position.Outcome() != board.Ongoing:
		return nil, fmt.Errorf("%w: the game is over", ErrBadRequest)
	case len(r.Moves) == 0:
		return legal, nil
	}
	for _, move := range r.Moves {
		if !slices.Contains(legal, move) {
			return nil, fmt.Errorf("%w: %s is not legal", ErrBadRequest, move)
		}
	}
	return r.Moves, nil
}

func (r *Request) command() string {
	// After "go infinite" an engine that has solved the position spins until it is stopped.
	command := "go depth 200"
	if r.Nodes > 0 {
		command = fmt.Sprintf("go nodes %d", r.Nodes)
	}
	if len(r.Moves) > 0 {
		// Engines read moves to the end of the line, so these come last.
		command += " searchmoves " + board.Line{Start: r.Position, Moves: r.Moves}.UCI()
	}
	return command
}

// A search follows one "go" command to its "bestmove".
type search struct {
	collector
	process *process
	limit   proof.Nodes
	// heard is when the last line came, stopped when "stop" was sent, and checked when the pulse was last taken.
	heard, stopped, checked time.Time
}

func (s *search) run(ctx context.Context) error {
	s.heard, s.checked = time.Now(), time.Now()
	clock := time.NewTicker(s.process.patience / 4)
	defer clock.Stop()
	cancelled := ctx.Done()
	var giveUp <-chan time.Time
	for {
		select {
		case line, open := <-s.process.lines:
			if err := s.process.admit(line, open); err != nil {
				return err
			}
			if finished, err := s.hear(strings.Fields(line)); finished || err != nil {
				return err
			}
		case <-clock.C:
			if err := s.checkPulse(); err != nil {
				return err
			}
		case <-cancelled:
			s.stop()
			cancelled, giveUp = nil, time.After(cancelGrace)
		case <-giveUp:
			return ctx.Err()
		}
	}
}

func (s *search) hear(words []string) (finished bool, err error) {
	defer func() { s.heard = time.Now() }() // Time spent in the observer is not the engine's silence.
	switch {
	case len(words) == 0:
	case words[0] == "info":
		err = s.add(words[1:])
		if s.limit > 0 && s.nodes/2 > s.limit {
			s.stop() // It ignores the limit.
		}
	case words[0] == "bestmove":
		s.flush()
		return true, s.checkBestMove(words[1:])
	}
	return false, err
}

func (s *search) checkBestMove(words []string) error {
	if len(words) == 0 {
		return errors.New("printed nonsense: bestmove has no value")
	}
	if move, ok := board.ParseUCI(words[0]); !ok || !s.position.IsLegal(move) {
		return fmt.Errorf("played the illegal move %.10q in %s", words[0], s.position.FEN())
	}
	if !s.sawLines {
		return errors.New("ended a search without a line")
	}
	return nil
}

// checkPulse tells a deep search, which may print nothing for minutes but must answer "isready", from a hung one.
func (s *search) checkPulse() error {
	now, patience := time.Now(), s.process.patience
	if slept := now.Sub(s.checked); slept > patience {
		// We have been asleep ourselves, and the engine with us.
		s.process.asked = s.process.asked.Add(slept)
		s.heard = now
		if !s.stopped.IsZero() {
			s.stopped = now
		}
	}
	s.checked = now
	switch silence := now.Sub(s.heard); {
	case silence > patience, !s.stopped.IsZero() && time.Since(s.stopped) > patience:
		return errHung
	case s.limit > 0 && (time.Since(s.process.asked)-patience).Seconds() > float64(s.nodes)/slowestSpeed:
		s.stop()
	case silence > patience/4:
		s.process.send("isready")
	}
	return nil
}

func (s *search) stop() {
	if s.stopped.IsZero() {
		s.stopped = time.Now()
		s.process.send("stop")
	}
}
