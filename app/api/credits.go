package api

import (
	"net/http"

	"lastpiece/board/proof"
	"lastpiece/solverctl/team"
)

type creditJSON struct {
	Name     string      `json:"name"`
	Nodes    proof.Nodes `json:"nodes"`
	Accepted int64       `json:"accepted"`
	Rejected int64       `json:"rejected"`
}

func (s *service) credits(r *http.Request) (body, error) {
	credits, err := s.workbench.Team.Credits(r.Context())
	return listOf(credits, err, func(c team.Credit) creditJSON { return creditJSON{c.Name, c.Nodes, c.Accepted, c.Rejected} })
}
