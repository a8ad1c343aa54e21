package solverctl

import (
	"context"
	"errors"

	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/remote"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/verify"
)

// An office is the store as the workers meet it. It needs no run, so a result is kept whenever it arrives.
type office struct{ *Team }

// Holder implements remote.Office.
func (o office) Holder(ctx context.Context, token string) (name string, known bool, err error) {
	err = o.workbench.store.View(ctx, func(tx *db.Tx) error {
		name, known = tx.TokenHolder(tokenHash(token))
		return nil
	})
	return name, known && err == nil, err
}

// Recorded implements remote.Office.
func (o office) Recorded(ctx context.Context, receipt remote.Receipt) (recorded bool, err error) {
	err = o.workbench.store.View(ctx, func(tx *db.Tx) error {
		recorded = tx.HasReceipt(receipt.Name, receipt.Worker, receipt.Granted)
		return nil
	})
	return recorded, err
}

// Judge implements remote.Office. A proof goes through the proof gate. Of all else it keeps only an engine's analysis,
// on which no result rests.
func (o office) Judge(ctx context.Context, task remote.Task, result remote.Result) error {
	if result.Verdict == enginepool.Won {
		_, err := o.workbench.proofGate(ctx, task.Line, task.Winner, result.Strategy)
		if rejection, rejected := errors.AsType[*verify.Rejection](err); rejected {
			return remote.Faultf("its proof is false: %w", rejection)
		}
		return err
	}
	if result.Analysis == nil {
		return nil
	}
	position := task.Line.End()
	return o.workbench.store.Update(ctx, func(tx *db.Tx) error {
		tx.PutAnalysis(position.Key(), lentAnalysis(task, result))
		return nil
	})
}

// lentAnalysis names its sender, so that it never passes for the work of the server's own engine.
func lentAnalysis(task remote.Task, result remote.Result) db.Analysis {
	analysis := *result.Analysis
	analysis.Engine += advice.LentBy + result.From
	analysis.Without, analysis.Nodes, analysis.Effort = task.Without, int64(result.Nodes), int64(min(result.Nodes, task.Budget))
	return analysis
}

// Record implements remote.Office.
func (o office) Record(ctx context.Context, receipt remote.Receipt, task remote.Task, nodes enginepool.Nodes, fault *remote.Fault) error {
	credit := db.Contributor{Name: receipt.Name, Nodes: db.Nodes(nodes), Accepted: 1}
	if fault != nil {
		credit = db.Contributor{Name: receipt.Name, Rejected: 1}
		o.log(Warning, task.Line, "rejected a result from %s: %v", receipt.Name, fault)
	}
	return o.workbench.store.Update(ctx, func(tx *db.Tx) error {
		if tx.AddReceipt(receipt.Name, receipt.Worker, receipt.Granted) {
			tx.AddCredit(credit)
		}
		return nil
	})
}
