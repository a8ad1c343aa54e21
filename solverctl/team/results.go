package team

import (
	"context"
	"errors"

	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/remote"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/verify"
)

// results is the store as the workers meet it. It needs no run, so a result is kept whenever it arrives.
type results struct{ *Team }

// Holder implements remote.ResultStore.
func (o results) Holder(ctx context.Context, token string) (name string, known bool, err error) {
	err = o.workbench.Facts.DB.View(ctx, func(tx *db.Tx) error {
		name, known = tx.Team().TokenHolder(tokenHash(token))
		return nil
	})
	return name, known && err == nil, err
}

// Recorded implements remote.ResultStore.
func (o results) Recorded(ctx context.Context, receipt remote.Receipt) (recorded bool, err error) {
	err = o.workbench.Facts.DB.View(ctx, func(tx *db.Tx) error {
		recorded = tx.Team().HasReceipt(receipt.Name, receipt.Worker, receipt.Granted)
		return nil
	})
	return recorded, err
}

// Judge implements remote.ResultStore. A proof goes through the proof gate. Of all else it keeps only an engine's analysis,
// on which no result rests.
func (o results) Judge(ctx context.Context, task remote.Task, result remote.Result) error {
	if result.Verdict == enginepool.Won {
		_, err := o.workbench.Facts.ProofGate(ctx, task.Line, task.Winner, result.Strategy)
		if rejection, rejected := errors.AsType[*verify.Rejection](err); rejected {
			return remote.Faultf("its proof is false: %w", rejection)
		}
		return err
	}
	if result.Analysis == nil {
		return nil
	}
	position := task.Line.End()
	return o.workbench.Facts.DB.Update(ctx, func(tx *db.Tx) error {
		tx.Search().PutAnalysis(position.Key(), search.RemoteAnalysis(task, result))
		return nil
	})
}

// Record implements remote.ResultStore.
func (o results) Record(ctx context.Context, receipt remote.Receipt, task remote.Task, nodes proof.Nodes, fault *remote.Fault) error {
	credit := db.Contributor{Name: receipt.Name, Nodes: nodes, Accepted: 1}
	if fault != nil {
		credit = db.Contributor{Name: receipt.Name, Rejected: 1}
		o.log(job.Warning, task.Line, "rejected a result from %s: %v", receipt.Name, fault)
	}
	return o.workbench.Facts.DB.Update(ctx, func(tx *db.Tx) error {
		if tx.Team().AddReceipt(receipt.Name, receipt.Worker, receipt.Granted) {
			tx.Team().AddCredit(credit)
		}
		return nil
	})
}
