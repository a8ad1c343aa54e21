package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"lastpiece/board"
	"lastpiece/board/plaintext"
	"lastpiece/db/record"
	"lastpiece/solverctl/solution"
)

// maxInput limits a body, and a query string. The longest line that board reads fits twice.
const maxInput = 64 << 10

var errTooLarge = refusef(http.StatusRequestEntityTooLarge, "the input is larger than the limit of %d KiB", maxInput>>10)

// The fields of each operation. A visitor who could name a solution in a request could start one under any name.
var (
	requestFields = []string{"fen", "variant", "moves", "winner"}
	queryFields   = []string{"fen", "variant", "moves", "winner", "solution"}
)

// fields are a call's input by name, from its address and its body alike.
type fields map[string]string

// fieldsOf refuses a name that is not allowed: a misspelt "variant" must not get an answer for the other game.
func fieldsOf(r *http.Request, allowed []string) (fields, error) {
	if len(r.URL.RawQuery) > maxInput {
		return nil, errTooLarge
	}
	inAddress, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, badInput("cannot read the address: %w", err)
	}
	var inBody url.Values
	if r.Method == http.MethodPost {
		if inBody, err = valuesInBody(r); errors.As(err, new(*http.MaxBytesError)) {
			return nil, errTooLarge
		} else if err != nil {
			return nil, badInput("cannot read the body: %w", err)
		}
	}
	given := fields{}
	for _, values := range []url.Values{inAddress, inBody} {
		for _, written := range slices.Sorted(maps.Keys(values)) {
			name := strings.ToLower(strings.TrimSpace(written))
			if !slices.Contains(allowed, name) {
				return nil, badInput("unknown field %.40q: use %s", written, strings.Join(allowed, ", "))
			}
			for _, value := range values[written] {
				if earlier, twice := given[name]; twice && earlier != value {
					return nil, badInput("%s is given twice", name)
				}
				given[name] = value
			}
		}
	}
	return given, nil
}

func valuesInBody(r *http.Request) (url.Values, error) {
	content, err := io.ReadAll(plaintext.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	mediaType, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch text := bytes.TrimSpace(content); {
	case mediaType == "multipart/form-data":
		return valuesInParts(content, parameters["boundary"])
	// curl calls JSON a form unless it is told otherwise.
	case mediaType == "application/json" && len(text) > 0 || bytes.HasPrefix(text, []byte("{")):
		return valuesInJSON(text)
	default:
		return url.ParseQuery(string(text))
	}
}

func valuesInParts(content []byte, boundary string) (url.Values, error) {
	form, err := multipart.NewReader(bytes.NewReader(content), boundary).ReadForm(2 * maxInput)
	if err != nil {
		return nil, err
	}
	if len(form.File) > 0 {
		return nil, errors.Join(errors.New("it holds a file, where a field's text belongs"), form.RemoveAll())
	}
	return form.Value, nil
}

func valuesInJSON(text []byte) (url.Values, error) {
	var object map[string]*string
	if err := json.Unmarshal(text, &object); errors.As(err, new(*json.UnmarshalTypeError)) {
		return nil, errors.New(`it must be a JSON object of strings, as in {"fen": "..."}`)
	} else if err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	values := url.Values{}
	for name, value := range object {
		if value != nil {
			values.Set(name, *value)
		}
	}
	return values, nil
}

// target has the command line's defaults. An empty field counts as left out, but for fen, where it is a script's slip.
func (f fields) target() (_ solution.Target, err error) {
	variant, parse := board.Antichess, board.ParsePosition
	if f.has("variant") {
		parse = board.ParseFEN
		if variant, err = board.ParseVariant(f["variant"]); err != nil {
			return solution.Target{}, badInput("variant: %w", err)
		}
	}
	start := board.Start(variant)
	if fen, given := f["fen"]; given {
		if start, err = parse(variant, fen); err != nil {
			return solution.Target{}, badInput("fen: %w", err)
		}
	} else if _, given := f["moves"]; !given {
		return solution.Target{}, badInput("fen is missing: give a FEN, moves from the initial position, or both")
	}
	line, err := board.ParseLine(start, f["moves"])
	if err != nil {
		return solution.Target{}, badInput("moves: %w", err)
	}
	end := line.End()
	winner := end.Turn()
	if f.has("winner") {
		if winner, err = board.ParseColor(f["winner"]); err != nil {
			return solution.Target{}, badInput("winner: %w", err)
		}
	}
	return solution.Target{Line: line, Winner: winner, Solution: f["solution"]}, nil
}

func (f fields) has(name string) bool { return strings.TrimSpace(f[name]) != "" }

// targetOf reads a call's fields. A named solution supplies those that are left out.
func (s *service) targetOf(r *http.Request, allowed []string) (solution.Target, error) {
	given, err := fieldsOf(r, allowed)
	if err != nil {
		return solution.Target{}, err
	}
	if given.has("solution") {
		sol, err := s.workbench.Solutions.SolutionNamed(r.Context(), given["solution"])
		if errors.Is(err, solution.ErrNotFound) {
			return solution.Target{}, badInput("%w", err)
		} else if err != nil {
			return solution.Target{}, err
		}
		given.fillFrom(sol)
	}
	return given.target()
}

func (f fields) fillFrom(solution record.Solution) {
	start := solution.Root.Start
	f["winner"] = cmp.Or(strings.TrimSpace(f["winner"]), solution.Winner.String())
	f["variant"] = cmp.Or(strings.TrimSpace(f["variant"]), start.Variant().String())
	if _, given := f["fen"]; given {
		return
	}
	f["fen"] = start.FEN()
	if _, given := f["moves"]; !given {
		f["moves"] = solution.Root.UCI()
	}
}
