package api

import (
	"net/http"
	"time"

	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/solverctl/analysis"
)

var analysisFields = []string{"fen", "variant", "moves"}

// visitorsNodes is the search that one call buys: about a second of one core.
const visitorsNodes proof.Nodes = 1 << 20

// verdicts gives what the file and the tables hold.
func verdicts(s *service, r *http.Request) (body, error) {
	target, err := s.targetOf(r, analysisFields)
	if err != nil {
		return body{}, err
	}
	found, err := s.workbench.Analyser.Look(r.Context(), target.Line.End())
	if err != nil {
		return body{}, err
	}
	return asJSON(wire.AnalysisOf(found))
}

// analyse searches first. Visitors take turns on one thread, so that they cannot starve the solver.
func analyse(s *service, r *http.Request) (body, error) {
	target, err := s.targetOf(r, analysisFields)
	if err != nil {
		return body{}, err
	}
	select {
	case s.analysts <- struct{}{}:
		defer func() { <-s.analysts }()
	default:
		return body{}, tooOften(time.Second)
	}
	var estimates analysis.Estimates
	// The moves that lead there are left out, since each proof would be backed up along them.
	position := target.Line.End()
	err = s.workbench.Analyser.Search(r.Context(), board.Line{Start: position}, analysis.Options{Nodes: visitorsNodes}, func(latest analysis.Estimates) { estimates = latest })
	if err != nil {
		return body{}, err
	}
	found, err := s.workbench.Analyser.Look(r.Context(), position)
	if err != nil {
		return body{}, err
	}
	return asJSON(wire.AnalysisOf(found.With(estimates)))
}
