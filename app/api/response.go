package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"lastpiece/solverctl"
	"lastpiece/solverctl/analysis"
	"lastpiece/solverctl/review"
)

// A body is a response's content.
type body struct {
	mediaType string
	content   []byte
}

func asJSON[Value any](value Value) (body, error) {
	content, err := json.Marshal(value)
	return body{"application/json", append(content, '\n')}, err
}

func (b body) send(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", b.mediaType)
	w.Header().Set("Content-Length", strconv.Itoa(len(b.content)))
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(b.content) // the visitor has gone
}

// A refusal is an error that the visitor may read.
type refusal struct {
	error
	status     int
	retryAfter time.Duration
}

func refusef(status int, format string, args ...any) refusal {
	return refusal{error: fmt.Errorf(format, args...), status: status}
}

func badInput(format string, args ...any) error {
	return refusef(http.StatusBadRequest, format, args...)
}

type errorJSON struct {
	Error string `json:"error"`
}

func (s *service) refuse(w http.ResponseWriter, err error) {
	refused := s.refusalFor(err)
	if refused.retryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(refused.retryAfter.Seconds()))))
	}
	content, _ := asJSON(errorJSON{refused.Error()}) // any string can be written
	content.send(w, refused.status)
}

func (s *service) refusalFor(err error) refusal {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused
	}
	refused := refusal{error: err}
	switch {
	case errors.As(err, new(solverctl.TargetError)):
		refused.status = http.StatusBadRequest
	case errors.Is(err, review.ErrNotTheirs):
		refused.status = http.StatusForbidden
	case errors.Is(err, review.ErrNoRequest):
		refused.status = http.StatusNotFound
	case errors.Is(err, review.ErrNotOpen):
		refused.status = http.StatusConflict
	case errors.Is(err, review.ErrNoRoom), errors.Is(err, analysis.ErrNoRoom):
		refused.status, refused.retryAfter = http.StatusTooManyRequests, time.Minute
	default:
		if s.Failed != nil && !errors.Is(err, context.Canceled) {
			s.Failed(err)
		}
		return refusef(http.StatusInternalServerError, "the server failed, and its log says why")
	}
	return refused
}
