package api

import (
	"net/http"
	"testing"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/solverctl/analysis"
)

func TestAllVisitorsTogetherMayStoreOnlySoMuch(t *testing.T) {
	s, asked := newSite(t, Config{}), form("fen", "8/8/8/8/8/8/1r6/R7 w")
	change := func(body func(*db.Tx)) {
		must(t, s.Facts.DB.Update(t.Context(), func(tx *db.Tx) error {
			body(tx)
			return nil
		}))
	}
	search := func(s site) response { return s.call(http.MethodPost, "/api/analyse", asked, "Content-Type", formType) }
	change(func(tx *db.Tx) { tx.AdvanceBy(db.VisitorsPositions, analysis.MostVisitorsPositions-1) })
	search(s).is(http.StatusOK)

	s.handler = New(s.Workbench, Config{})
	search(s.from("192.0.2.2:1000")).says(http.StatusTooManyRequests, "lastpiece clean")
	s.call(http.MethodGet, "/api/analyse?"+asked, "").is(http.StatusOK)

	change(func(tx *db.Tx) { tx.Sweep(func(board.Key) bool { return false }) })
	search(s).is(http.StatusOK)
}
