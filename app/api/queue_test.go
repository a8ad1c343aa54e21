package api

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"lastpiece/app/wire"
	"lastpiece/solverctl/search"
)

func (s site) queue() []wire.Request {
	s.Helper()
	return decode[[]wire.Request](s.call(http.MethodGet, "/api/queue", "").is(http.StatusOK))
}

func TestARequestStartsASolutionAndIsAnswered(t *testing.T) {
	s := newSite(t, Config{})
	made := decode[wire.Request](s.request("fen", rookAndPawn).is(http.StatusOK))
	if made.Variant != "antichess" || made.Winner != "white" || made.Step != 1 || !cmp.Equal(s.queue(), []wire.Request{made}) {
		t.Fatalf("made %+v, and the queue is %+v", made, s.queue())
	}
	must(t, s.Solver.AnswerRequests(t.Context(), search.SolveOptions{}))
	if got := s.query("fen", rookAndPawn).briefing(); got.Verdict != "white" || got.Solution == "" || len(s.queue()) > 0 {
		t.Errorf("got %+v, and the queue is %+v", got, s.queue())
	}
	s.request("fen", rookAndPawn).says(http.StatusConflict, "the position is proven")
}

func TestEveryFormOfARequestJoinsTheSameEntry(t *testing.T) {
	const object = `{"fen": "` + rookAndPawn + `", "winner": null}`
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(object)
	must(t, err)
	var parts bytes.Buffer
	writer := multipart.NewWriter(&parts)
	must(t, writer.WriteField("fen", rookAndPawn))
	must(t, writer.Close())

	s := newSite(t, Config{})
	first := decode[wire.Request](s.request("fen", rookAndPawn).is(http.StatusOK))
	for _, test := range []struct{ address, mediaType, content string }{
		{"", "application/json; charset=utf-8", object},
		{"", "application/json", "\ufeff\r\n" + object + "\r\n"},
		{"", "application/json", wide},
		{"", formType, object},
		{"", formType, "fen=" + rookAndPawn + "\n"},
		{"", writer.FormDataContentType(), parts.String()},
		{"?" + form("fen", rookAndPawn), "", ""},
	} {
		got := s.call(http.MethodPost, "/api/request"+test.address, test.content, "Content-Type", test.mediaType)
		if joined := decode[wire.Request](got.is(http.StatusOK)); joined.ID != first.ID {
			t.Errorf("%+v: got %+v", test, joined)
		}
	}
}

func TestBadRequestsGetTheirCauseAndStoreNothing(t *testing.T) {
	s := newSite(t, Config{})
	for content, cause := range map[string]string{
		``:                                 "fen is missing",
		`{"fen": `:                         "not JSON",
		`{"fen": 7}`:                       "object of strings",
		`["e3"]`:                           "object of strings",
		`{"moves": "e3"} {}`:               "not JSON",
		`{"fen": "e3"}`:                    "8 ranks",
		`{"moves": "e3", "solution": "x"}`: `unknown field "solution"`,
		strings.Repeat("[", maxInput):      "not JSON",
	} {
		s.call(http.MethodPost, "/api/request", content, "Content-Type", "application/json").says(http.StatusBadRequest, cause)
	}
	s.call(http.MethodPost, "/api/request", "x", "Content-Type", "multipart/form-data").says(http.StatusBadRequest, "cannot read the body")
	s.request("moves", strings.Repeat(" ", maxInput)).says(http.StatusRequestEntityTooLarge, "64 KiB")
	s.call(http.MethodPost, "/api/request", "moves=e3", "Sec-Fetch-Site", "cross-site").says(http.StatusForbidden, "cross-origin")
	// A pawn moves before the 50-move rule can end each stretch.
	var long strings.Builder
	for _, file := range "abdeg" {
		fmt.Fprintf(&long, "%c3 %c6 %s", file, file, strings.Repeat("Nh3 Nh6 Ng1 Ng8 ", 20))
	}
	s.request("moves", long.String(), "variant", "atomic").says(http.StatusRequestEntityTooLarge, "400 plies")
	s.request("fen", "8/8/8/8/8/p7/P7/8 w").says(http.StatusConflict, "proven")
	if solutions, err := s.Solutions.List(t.Context()); len(solutions) > 0 || err != nil || len(s.queue()) > 0 {
		t.Errorf("they left %+v, %v", solutions, err)
	}
}

func TestOnlyItsVisitorWithdrawsARequest(t *testing.T) {
	s := newSite(t, Config{})
	kept := decode[wire.Request](s.request("moves", "e3 c5").is(http.StatusOK))
	made := decode[wire.Request](s.request("moves", "e3 b6").is(http.StatusOK))
	address, stranger := fmt.Sprint("/api/request/", made.ID), s.from("192.0.2.2:1000")
	stranger.request("moves", "e3 b6").is(http.StatusOK)
	stranger.call(http.MethodDelete, address, "").says(http.StatusForbidden, "who made")

	left := decode[[]wire.Request](s.from("192.0.2.1:2000").call(http.MethodDelete, address, "").is(http.StatusOK))
	if !cmp.Equal(left, []wire.Request{kept}) || strings.Contains(kept.Author, "192.0") {
		t.Errorf("left %+v", left)
	}
	s.call(http.MethodDelete, address, "").says(http.StatusNotFound, "no such request")
	s.call(http.MethodDelete, "/api/request/first", "").says(http.StatusBadRequest, "not a request's id")
}

func TestEachVisitorHasAnAllowanceThatFillsUpAgain(t *testing.T) {
	s := newSite(t, Config{RequestsPerMinute: 2, QueriesPerSecond: 3})
	for range 2 {
		s.request("moves", "e3 b6").is(http.StatusOK)
	}
	for range 3 {
		s.query("moves", "e3").is(http.StatusOK)
		if wait := s.request("moves", "e3 b6").is(http.StatusTooManyRequests).Header().Get("Retry-After"); wait != "30" {
			t.Errorf("Retry-After is %q", wait)
		}
	}
	s.query("moves", "e3").is(http.StatusTooManyRequests)
	s.call(http.MethodGet, "/api/queue", "", "X-Forwarded-For", "127.0.0.1").is(http.StatusTooManyRequests)
	s.from("192.0.2.2:1000").request("moves", "e3 b6").is(http.StatusOK)
	for range 10 {
		s.from("[::1]:1000").query("moves", "e3").is(http.StatusOK)
	}
	for _, status := range []int{http.StatusOK, http.StatusOK, http.StatusOK, http.StatusTooManyRequests} {
		s.from("127.0.0.1:1000").call(http.MethodGet, "/api/queue", "", "X-Forwarded-For", "192.0.2.9").is(status)
	}

	*s.clock = s.clock.Add(30 * time.Second)
	s.query("moves", "e3").is(http.StatusOK)
	s.request("moves", "e3 b6").is(http.StatusOK)
	s.request("moves", "e3 b6").is(http.StatusTooManyRequests)
}

func TestWhoCountsAsOneVisitor(t *testing.T) {
	for _, test := range []struct {
		peer, forwarded string
		trustProxy      bool
		want            string
	}{
		{"[::ffff:192.0.2.1]:1000", "", false, "192.0.2.1"},
		{"[2001:db8:0:1:a:b:c:d]:1000", "", false, "2001:db8:0:1::"},
		{"[fe80::1%eth0]:1000", "", false, "fe80::"},
		{"192.0.2.1:1000", "192.0.2.9", false, "192.0.2.1"},
		{"127.0.0.1:1000", "127.0.0.1, 192.0.2.9", true, "192.0.2.9"},
		{"127.0.0.1:1000", "192.0.2.9:443", true, "192.0.2.9"},
		{"127.0.0.1:1000", "unknown", true, netip.Addr{}.String()},
	} {
		request := httptest.NewRequest(http.MethodGet, "/", nil)
		request.RemoteAddr = test.peer
		request.Header.Set("X-Forwarded-For", test.forwarded)
		if got := newVisitors(test.trustProxy).addressOf(request).String(); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestVisitorsWhoHaveLeftAreForgotten(t *testing.T) {
	limit, now, visitor := newLimiter(1, 1), time.Now(), netip.MustParseAddr("2001:db8::")
	for range mostVisitors {
		visitor = visitor.Next()
		must(t, limit.admit(visitor, now))
	}
	if limit.admit(visitor.Next(), now) == nil {
		t.Error("one visitor too many was admitted")
	}
	must(t, limit.admit(visitor.Next(), now.Add(sweepInterval)))
	if len(limit.allowances) != 1 {
		t.Errorf("%d visitors are remembered", len(limit.allowances))
	}
}

func TestCreditsNameEachPerson(t *testing.T) {
	s, name := newSite(t, Config{}), `<b>"Anna"</b>`
	if got := s.call(http.MethodGet, "/api/credits", "").is(http.StatusOK).Body.String(); got != "[]\n" {
		t.Errorf("with nobody: %q", got)
	}
	_, err := s.Team.Invite(t.Context(), name)
	must(t, err)
	got := s.call(http.MethodGet, "/api/credits", "").is(http.StatusOK)
	if !cmp.Equal(decode[[]creditJSON](got), []creditJSON{{Name: name}}) || strings.Contains(got.Body.String(), "<") {
		t.Errorf("got %s", got.Body)
	}
}

func FuzzRequest(f *testing.F) {
	f.Add("variant=atomic", formType, "moves=1.+Nf3+d6")
	f.Add("", "application/json", `{"fen": "`+rookAndPawn+`", "winner": "black"}`)
	f.Add("", "multipart/form-data; boundary=x", "--x\r\nContent-Disposition: form-data; name=\"moves\"\r\n\r\ne3\r\n--x--\r\n")
	f.Fuzz(func(t *testing.T, query, mediaType, content string) {
		request := httptest.NewRequest(http.MethodPost, "/api/request", strings.NewReader(content))
		request.URL.RawQuery = query
		request.Header.Set("Content-Type", mediaType)
		target, err := new(service).targetOf(request, requestFields)
		if err != nil {
			if status := new(service).refusalFor(err).status; status != http.StatusBadRequest && status != http.StatusRequestEntityTooLarge {
				t.Fatalf("%v gets the status %d", err, status)
			}
			return
		}
		// What the queue shows of a request must lead back to it.
		place := wire.PlaceOf(target.Line, target.Winner)
		again, err := fields{"fen": place.StartFEN, "variant": place.Variant, "moves": place.Moves, "winner": place.Winner}.target()
		if err != nil || wire.PlaceOf(again.Line, again.Winner) != place {
			t.Fatalf("%+v reads back as %+v, %v", place, again, err)
		}
	})
}
