package advice

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/budget"
)

// Config holds what an adviser works with. Endgames may be nil.
type Config struct {
	Pool     *uci.Pool
	Preset   budget.Preset
	Store    *db.Store
	Endgames enginepool.Endgames
}

// An Adviser answers questions with the pool's engine. It is safe for concurrent use.
type Adviser struct {
	config Config
	nodes  atomic.Uint64
}

// New makes an adviser. It starts no engine.
func New(config Config) *Adviser { return &Adviser{config: config} }

// until is an adviser for reading analyses, whose probes end with ctx.
func (a *Adviser) until(ctx context.Context) *Adviser {
	config := a.config
	config.Endgames = enginepool.EndgamesWithContext(ctx, config.Endgames)
	return New(config)
}

// Nodes is all that engines have spent on advice so far. It grows during a search.
func (a *Adviser) Nodes() proof.Nodes { return proof.Nodes(a.nodes.Load()) }

// Worthwhile reports whether there is an engine, and the prover has failed for long enough to make it worth its time.
func (a *Adviser) Worthwhile(variant board.Variant, proverSpent proof.Nodes) bool {
	return proverSpent >= a.config.Preset.ProverNodes && a.config.Pool.Available(variant)
}

// Advise waits for the engine, so the caller's threads are the engine's. Where there is no move to try, or the engine
// names none, the advice has no candidates. The error is uci.ErrNoEngine, ctx's, or the store's.
func (a *Adviser) Advise(ctx context.Context, question Question) (Advice, error) {
	position := question.Line.End()
	question.Without = slices.DeleteFunc(position.Moves(), func(m board.Move) bool { return !slices.Contains(question.Without, m) })
	if position.Outcome() != board.Ongoing || len(question.Without) == position.CountMoves() {
		return Advice{}, nil
	}
	var stored []db.Analysis
	var expected *expectation
	if err := a.config.Store.View(ctx, func(tx *db.Tx) error {
		stored, expected = tx.Search().Analyses(position.Key()), expectationAfter(tx, question.Line)
		return nil
	}); err != nil {
		return Advice{}, err
	}
	analysis, spent, err := a.analyse(ctx, question, stored, expected.promise())
	if err != nil {
		return Advice{}, err
	}
	advice := a.until(ctx).read(position, analysis, question.Without)
	advice.Spent, advice.Signals = spent, a.signals(position, advice, expected, question.Prover)
	return advice, ctx.Err()
}

// analyse gives a stored analysis that answers the question, or makes and stores one.
func (a *Adviser) analyse(ctx context.Context, question Question, stored []db.Analysis, promised uci.MateMoves) (
	analysis db.Analysis, spent proof.Nodes, err error,
) {
	position, preset := question.Line.End(), a.config.Preset.Deeper(question.Step)
	isNew := false
	err = a.config.Pool.Use(ctx, position.Variant(), func(engine *uci.Engine) error {
		at := slices.IndexFunc(stored, func(old db.Analysis) bool {
			return old.Engine == engine.Name() && old.Effort >= int64(preset.Nodes) && covers(old, question.Without)
		})
		if isNew = at < 0; !isNew {
			analysis = stored[at]
			return nil
		}
		s := search{engine: engine, preset: preset, endgames: a.until(ctx).config.Endgames, position: position, threads: question.Threads, meter: &a.nodes}
		s.state.Promised, s.hear = promised, question.Hear
		err := s.run(ctx, question.Without)
		analysis = s.analysis(question.Without)
		return err
	})
	interrupted := err != nil && ctx.Err() != nil && len(analysis.Findings.Lines) > 0
	if !isNew || err != nil && !interrupted {
		return analysis, 0, err
	}
	if interrupted {
		// It is kept for a person to see, and does not pass for the effort that was asked.
		analysis.Effort = min(analysis.Nodes, analysis.Effort-1)
	}
	return analysis, proof.Nodes(analysis.Nodes), cmp.Or(a.config.Store.Update(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		tx.Search().PutAnalysis(position.Key(), analysis)
		return nil
	}), err)
}

// covers reports whether an analysis looked at every move that is still wanted, and chose one of them.
func covers(analysis db.Analysis, without []board.Move) bool {
	if slices.ContainsFunc(analysis.Without, func(m board.Move) bool { return !slices.Contains(without, m) }) {
		return false
	}
	lines := analysis.Findings.Lines
	return len(analysis.Without) == len(without) ||
		len(lines) > 0 && len(lines[0].Moves) > 0 && !slices.Contains(without, lines[0].Moves[0])
}

// Stored gives the deepest stored advice on a position, from any engine, without signals. It starts no engine.
// A lent analysis states its own depth, so it counts only where there is no other.
func (a *Adviser) Stored(tx *db.Tx, position board.Position) (Advice, bool) {
	stored := tx.Search().Analyses(position.Key())
	if len(stored) == 0 {
		return Advice{}, false
	}
	own := slices.IndexFunc(stored, func(analysis db.Analysis) bool { return !strings.Contains(analysis.Engine, LentBy) })
	return a.read(position, stored[max(own, 0)], nil), true
}

// Watch analyses any position on that many lines, and shows each new report, until ctx is done or the engine has
// finished. It stores nothing. The error is uci.ErrNoEngine, or uci.ErrBadRequest for a finished game.
func (a *Adviser) Watch(ctx context.Context, position board.Position, lines int, show func(Advice)) error {
	err := a.config.Pool.Use(ctx, position.Variant(), func(engine *uci.Engine) error {
		s := search{engine: engine, position: position}
		_, err := engine.Search(ctx, uci.Request{Position: position, Lines: lines}, func(report uci.Report) bool {
			s.lines = nil
			s.state.Spent = report.Nodes
			if s.accept(report) {
				show(a.until(ctx).read(position, s.analysis(nil), nil))
			}
			return true
		})
		return err
	})
	if ctx.Err() != nil {
		return nil //nolint:nilerr // Cancelling is the usual way to end a live analysis.
	}
	return err
}
