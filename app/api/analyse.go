package api

import (
	"net/http"
	"time"

	"lastpiece/app/wire"
)

var analysisFields = []string{"fen", "variant", "moves"}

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
	position := target.Line.End()
	estimates, err := s.workbench.Analyser.SearchForVisitor(r.Context(), position)
	if err != nil {
		return body{}, err
	}
	found, err := s.workbench.Analyser.Look(r.Context(), position)
	if err != nil {
		return body{}, err
	}
	return asJSON(wire.AnalysisOf(found.With(estimates)))
}
