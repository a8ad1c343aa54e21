package api

import (
	"net/http"

	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

type creditJSON struct {
	Name     string           `json:"name"`
	Nodes    enginepool.Nodes `json:"nodes"`
	Accepted int64            `json:"accepted"`
	Rejected int64            `json:"rejected"`
}

func (s *service) credits(r *http.Request) (body, error) {
	credits, err := s.workbench.Credits(r.Context())
	return listOf(credits, err, func(c solverctl.Credit) creditJSON { return creditJSON{c.Name, c.Nodes, c.Accepted, c.Rejected} })
}
