package api

import (
	"net/http"
	"strconv"

	"lastpiece/app/wire"
	"lastpiece/db/record"
)

// mostRequestedPlies is over twice the longest known win. A request may become a solution, whose line every look-up replays.
const mostRequestedPlies = 400

func (s *service) request(r *http.Request) (body, error) {
	target, err := s.targetOf(r, requestFields)
	if err != nil {
		return body{}, err
	}
	if len(target.Line.Moves) > mostRequestedPlies {
		return body{}, refusef(http.StatusRequestEntityTooLarge, "moves: a request takes at most %d plies: give a later fen", mostRequestedPlies)
	}
	request, err := s.workbench.Review.RequestAs(r.Context(), s.visitors.nameOf(r), target)
	if err != nil {
		return body{}, err
	}
	return asJSON(wire.RequestOf(request))
}

func (s *service) withdraw(r *http.Request) (body, error) {
	id, err := strconv.ParseUint(r.PathValue("id"), 10, 63)
	if err != nil {
		return body{}, badInput("%.40q is not a request's id, as /api/queue lists them", r.PathValue("id"))
	}
	if err := s.workbench.Review.WithdrawAs(r.Context(), s.visitors.nameOf(r), record.RequestID(id)); err != nil {
		return body{}, err
	}
	return s.queue(r)
}

func (s *service) queue(r *http.Request) (body, error) {
	requests, err := s.workbench.Review.Requests(r.Context())
	return listOf(requests, err, wire.RequestOf)
}

// listOf is a bare array of what the workbench has listed.
func listOf[Item, JSON any](items []Item, err error, describe func(Item) JSON) (body, error) {
	if err != nil {
		return body{}, err
	}
	list := make([]JSON, len(items))
	for i, item := range items {
		list[i] = describe(item)
	}
	return asJSON(list)
}
