package exporter

import (
	"cmp"
	"context"
	"errors"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/verify"
)

const (
	// easyBudget is a moment: some milliseconds on one thread.
	easyBudget proof.Nodes = 20_000
	// easySize spares the prover the positions that it would hardly prove in that.
	easySize = exchange.ExactSize
)

// An easyJudge finds the positions where the prover wins in a moment, and as fast as the solution does.
// It has a prover of its own, since the workbench's may remember the whole solution.
type easyJudge struct {
	ctx      context.Context
	prover   *prover.Prover
	endgames enginepool.Endgames
	proof    *verify.Proof
	outline  *exchange.Outline
	verdicts *spill.Map[board.Key, bool]
	err      error
}

// withEasy gives write a test of which positions to trim, or nil if none are to be.
func (s Source) withEasy(ctx context.Context, trim bool, proof *verify.Proof, outline *exchange.Outline, write func(easy func(*board.Position) bool) error) (err error) {
	if !trim {
		return write(nil)
	}
	j := &easyJudge{ctx: ctx, endgames: enginepool.EndgamesWithContext(ctx, s.endgames), proof: proof, outline: outline, verdicts: spill.NewMap[board.Key, bool](s.space)}
	if outline == nil {
		if j.outline, err = exchange.NewOutline(ctx, proof, s.space); err != nil {
			return err
		}
	}
	if j.prover, err = prover.New(prover.Config{Memory: 32 << 20, Endgames: j.endgames}); err != nil {
		return err
	}
	err = write(j.isEasy)
	return errors.Join(cmp.Or(err, j.err, ctx.Err()), j.prover.Close())
}

func (j *easyJudge) isEasy(position *board.Position) bool {
	key := position.Key()
	_, easy, judged := j.verdicts.Find(&key)
	if !judged {
		easy = j.judge(position)
		j.verdicts.Add(&key, easy)
	}
	return easy
}

func (j *easyJudge) judge(position *board.Position) bool {
	root := j.proof.Root()
	win, _ := j.proof.Win(position)
	if position.Key() == root.Key() || j.err != nil {
		return false
	}
	if j.endgames != nil {
		if ending := j.endgames.Probe(position); ending.Result == enginepool.EndingWin {
			return ending.Plies <= win.Plies
		}
	}
	if j.outline.Size(position) > easySize {
		return false
	}
	var answer enginepool.Answer
	answer, j.err = j.prover.Analyse(j.ctx, enginepool.Question{
		Position: *position, Winner: position.Turn(), Within: win.Plies, Exhaustive: true, Budget: easyBudget,
	})
	return answer.Verdict == enginepool.Won
}
