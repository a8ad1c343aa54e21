package advice

import (
	"context"

	"lastpiece/db"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/budget"
)

// Advise has two halves, which a team runs on two machines: Search on the lent one, and Review where the store is.

// LentBy stands between an engine's name and the person on whose machine it ran.
const LentBy = ", lent by "

// Preset is the time budget.
func (a *Adviser) Preset() budget.Preset { return a.config.Preset }

// Search has the engine analyse the question's position. It needs no store. When ctx ends it gives what it has.
func (a *Adviser) Search(ctx context.Context, question Question) (analysis db.Analysis, err error) {
	position := question.Line.End()
	err = a.config.Pool.Use(ctx, position.Variant(), func(engine *uci.Engine) error {
		s := search{
			engine: engine, preset: a.config.Preset.Deeper(question.Step), endgames: a.until(ctx).config.Endgames,
			position: position, threads: question.Threads, meter: &a.nodes,
		}
		err := s.run(ctx, question.Without)
		analysis = s.analysis(question.Without)
		return err
	})
	return analysis, err
}

// Review turns anybody's analysis into advice, replaying its lines by our own rules and tables.
func (a *Adviser) Review(ctx context.Context, question Question, analysis db.Analysis) (advice Advice, err error) {
	position := question.Line.End()
	advice = a.until(ctx).read(position, analysis, question.Without)
	err = a.config.Store.View(ctx, func(tx *db.Tx) error {
		advice.Signals = a.signals(position, advice, expectationAfter(tx, question.Line), question.Prover)
		return nil
	})
	return advice, err
}
