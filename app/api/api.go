// Package api is the HTTP API: queries, verdicts, requests for analysis and credits, without an account. It holds no solving logic.
//
// openapi.yaml describes it. Its paths, fields and statuses are promises to scripts: add to them, but change none.
package api

import (
	"cmp"
	_ "embed" // for the description
	"net/http"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"lastpiece/solverctl"
)

//go:embed openapi.yaml
var description []byte

// What one visitor may do, unless a Config says otherwise.
const (
	DefaultQueriesPerSecond  = 200
	DefaultRequestsPerMinute = 30
)

// A Config sets the limits. The zero value is the defaults.
type Config struct {
	// QueriesPerSecond limits what one visitor reads. Programs on the server's own machine are not held to it.
	QueriesPerSecond int
	// RequestsPerMinute limits how often one visitor has a position searched, requests analysis, or withdraws a request.
	RequestsPerMinute int
	// TrustProxy takes a visitor's address from the end of X-Forwarded-For. Without a proxy that sets it, anyone can.
	TrustProxy bool
	// Failed, which may be nil, hears of the server's own faults. Visitors are told no details, which name its files.
	Failed func(error)

	// now replaces the clock.
	now func() time.Time
}

type service struct {
	Config
	workbench       *solverctl.Workbench
	visitors        visitors
	reads, writes   *limiter
	answers         answers
	readers         chan struct{}
	analysts        chan struct{}
	sameOriginGuard http.CrossOriginProtection
}

// mostReaders keeps a crowd from opening a connection to the file each, and from taking every core from the solver.
const mostReaders = 4

// A route answers one operation with the body of a 200, or with an error.
type route struct {
	method, path string
	answer       func(*service, *http.Request) (body, error)
}

var routes = []route{
	{http.MethodGet, "/api/query", (*service).query},
	{http.MethodGet, "/api/analyse", verdicts},
	{http.MethodPost, "/api/analyse", analyse},
	{http.MethodPost, "/api/request", (*service).request},
	{http.MethodDelete, "/api/request/{id}", (*service).withdraw},
	{http.MethodGet, "/api/queue", (*service).queue},
	{http.MethodGet, "/api/credits", (*service).credits},
	{http.MethodGet, "/api/openapi.yaml", func(*service, *http.Request) (body, error) { return body{"application/yaml", description}, nil }},
}

// New answers the paths under /api/ from a workbench, which must stay open until every call has returned.
func New(workbench *solverctl.Workbench, config Config) http.Handler {
	if config.now == nil {
		config.now = time.Now
	}
	queries := cmp.Or(config.QueriesPerSecond, DefaultQueriesPerSecond)
	requests := cmp.Or(config.RequestsPerMinute, DefaultRequestsPerMinute)
	s := &service{
		Config: config, workbench: workbench, visitors: newVisitors(config.TrustProxy), readers: make(chan struct{}, mostReaders),
		analysts: make(chan struct{}, 1), reads: newLimiter(rate.Limit(queries), queries), writes: newLimiter(rate.Limit(requests)/60, requests),
	}
	mux, methods := http.NewServeMux(), map[string][]string{}
	for _, route := range routes {
		mux.HandleFunc(route.method+" "+route.path, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, route) })
		methods[route.path] = append(methods[route.path], route.method)
	}
	for path, allowed := range methods {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", strings.Join(allowed, ", "))
			s.refuse(w, refusef(http.StatusMethodNotAllowed, "%s takes %s", path, strings.Join(allowed, " or ")))
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		s.refuse(w, refusef(http.StatusNotFound, "there is no such path: /api/openapi.yaml lists them"))
	})
	return mux
}

// NewServer is New in a server that a slow or idle visitor cannot hold up.
func NewServer(workbench *solverctl.Workbench, config Config) *http.Server {
	return &http.Server{
		Handler: New(workbench, config), MaxHeaderBytes: 4 * maxInput,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, IdleTimeout: time.Minute,
		// A request may wait two minutes for a large proof to be stored.
		WriteTimeout: 3 * time.Minute,
	}
}

func (s *service) serve(w http.ResponseWriter, r *http.Request, route route) {
	r.Body = http.MaxBytesReader(w, r.Body, maxInput)
	answer := s.read
	if route.method != http.MethodGet {
		answer = s.write
	}
	if content, err := answer(r, route); err != nil {
		s.refuse(w, err)
	} else {
		content.send(w, http.StatusOK)
	}
}

func (s *service) read(r *http.Request, route route) (body, error) {
	// A proxy on this machine speaks for others.
	if address := s.visitors.addressOf(r); !address.IsLoopback() || r.Header.Get("X-Forwarded-For") != "" {
		if err := s.reads.admit(address, s.now()); err != nil {
			return body{}, err
		}
	}
	select {
	case s.readers <- struct{}{}:
		defer func() { <-s.readers }()
		return route.answer(s, r)
	case <-r.Context().Done():
		return body{}, r.Context().Err()
	}
}

func (s *service) write(r *http.Request, route route) (body, error) {
	// Any web page could otherwise post a form to a server on its reader's own machine.
	if err := s.sameOriginGuard.Check(r); err != nil {
		return body{}, refusal{error: err, status: http.StatusForbidden}
	}
	if err := s.writes.admit(s.visitors.addressOf(r), s.now()); err != nil {
		return body{}, err
	}
	return route.answer(s, r)
}
