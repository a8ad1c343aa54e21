package api

import (
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lastpiece/app/wire"
)

func TestASearchGivesVerdictsThatLaterReadsRepeat(t *testing.T) {
	s := newSite(t, Config{})
	analysis := func(got response) wire.Analysis { return decode[wire.Analysis](got.is(http.StatusOK)) }
	asked := form("fen", "8/8/8/8/8/2p5/8/R7 w")
	read := func() wire.Analysis { return analysis(s.call(http.MethodGet, "/api/analyse?"+asked, "")) }
	if before := read(); before.Winner != nil || len(before.Moves) != 14 {
		t.Errorf("before any search: %+v", before)
	}
	searched := analysis(s.call(http.MethodPost, "/api/analyse", asked, "Content-Type", formType))
	if best := searched.Moves[0]; len(searched.Moves) != 14 || best.Winner == nil || *best.Winner != "white" || *best.Plies != *searched.Plies {
		t.Fatalf("got %+v", searched)
	}
	if diff := cmp.Diff(searched.Moves[0], read().Moves[0]); diff != "" {
		t.Error(diff)
	}
	s.call(http.MethodPost, "/api/analyse", form("fen", rookAndPawn, "winner", "white"), "Content-Type", formType).is(http.StatusBadRequest)
}
