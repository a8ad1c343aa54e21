package api

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var described = sync.OnceValues(func() (*openapi3.T, error) { return openapi3.NewLoader().LoadFromData(description) })

// A site is the API on a new file, with a clock that stands still. It holds every response to the description.
type site struct {
	testing.TB
	*solverctl.Workbench
	handler http.Handler
	path    string
	clock   *time.Time
	// peer is the address from which calls come. None of them leaves the process.
	peer string
}

func newSite(t testing.TB, config Config) site { return newSiteWith(t, config, job.Options{}) }

func newSiteWith(t testing.TB, config Config, options job.Options) site {
	s := site{TB: t, path: filepath.Join(t.TempDir(), "test.db"), clock: new(time.Now()), peer: "192.0.2.1:1000"}
	options.Threads, options.Memory = 1, 32<<20
	var err error
	s.Workbench, err = solverctl.OpenWorkbench(s.path, options)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	config.now = func() time.Time { return *s.clock }
	s.handler = New(s.Workbench, config)
	return s
}

func (s site) from(peer string) site {
	s.peer = peer
	return s
}

func opening(t testing.TB, variant board.Variant, moves string) solution.Target {
	t.Helper()
	line, err := board.ParseLine(board.Start(variant), moves)
	must(t, err)
	end := line.End()
	return solution.Target{Line: line, Winner: end.Turn()}
}

func (s site) prove(target solution.Target) {
	s.Helper()
	result, err := s.Solver.Solve(s.Context(), target, search.SolveOptions{})
	if err != nil || result.State != solution.Proven {
		s.Fatalf("got %+v, %v", result, err)
	}
}

// form encodes names and values, which alternate.
func form(pairs ...string) string {
	values := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		values.Add(pairs[i], pairs[i+1])
	}
	return values.Encode()
}

const formType = "application/x-www-form-urlencoded"

type response struct {
	testing.TB
	*httptest.ResponseRecorder
}

// call takes the names and values of headers, which alternate.
func (s site) call(method, address, content string, headers ...string) response {
	s.Helper()
	request := httptest.NewRequest(method, address, strings.NewReader(content))
	request.RemoteAddr = s.peer
	for i := 0; i < len(headers); i += 2 {
		request.Header.Add(headers[i], headers[i+1])
	}
	got := response{s.TB, httptest.NewRecorder()}
	s.handler.ServeHTTP(got.ResponseRecorder, request)
	if method, path, routed := strings.Cut(request.Pattern, " "); routed {
		got.fitsDescription(method, path)
	}
	return got
}

func (s site) query(pairs ...string) response {
	s.Helper()
	return s.call(http.MethodGet, "/api/query?"+form(pairs...), "")
}

func (s site) request(pairs ...string) response {
	s.Helper()
	return s.call(http.MethodPost, "/api/request", form(pairs...), "Content-Type", formType)
}

func (r response) fitsDescription(method, path string) {
	r.Helper()
	document, err := described()
	must(r, err)
	listed := document.Paths.Value(path).GetOperation(method).Responses.Status(r.Code)
	if listed == nil {
		r.Fatalf("%s %s: the status %d is not described: %s", method, path, r.Code, r.Body)
	}
	for name := range listed.Value.Headers {
		if r.Header().Get(name) == "" {
			r.Errorf("%s %s: %s is missing", method, path, name)
		}
	}
	mediaType := r.Header().Get("Content-Type")
	content := listed.Value.Content[mediaType]
	if content == nil {
		r.Fatalf("%s %s: %q is not described", method, path, mediaType)
	}
	if mediaType == "application/json" {
		if err := content.Schema.Value.VisitJSON(decode[any](r)); err != nil {
			r.Errorf("%s %s: %v", method, path, err)
		}
	}
}

func (r response) is(status int) response {
	r.Helper()
	if r.Code != status {
		r.Fatalf("got %d, want %d: %s", r.Code, status, r.Body)
	}
	return r
}

func (r response) says(status int, cause string) {
	r.Helper()
	if got := decode[errorJSON](r.is(status)).Error; !strings.Contains(got, cause) {
		r.Errorf("got %q, want %q", got, cause)
	}
}

func (r response) briefing() briefingJSON {
	r.Helper()
	return decode[briefingJSON](r.is(http.StatusOK))
}

func decode[Value any](r response) (value Value) {
	r.Helper()
	must(r, json.Unmarshal(r.Body.Bytes(), &value))
	return value
}
