package remote

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
)

func TestResultsSurviveTheTrip(t *testing.T) {
	task := someTask()
	position := task.Line.End()
	for seed := range uint64(20) {
		sent := Result{
			Verdict: enginepool.Won, Nodes: proof.Nodes(seed), Strategy: randomStrategy(seed, int(seed*seed)),
			Candidates: []enginepool.Candidate{{Move: position.Moves()[seed], Proof: maxEstimate}},
		}
		data := encoded(t, sent)
		if got, err := decodeResult(data, task); err != nil || !reflect.DeepEqual(got, sent) {
			t.Errorf("seed %d: %v", seed, err)
		}
		if _, err := decodeResult(data[:len(data)-1], task); !isFault(err) {
			t.Errorf("seed %d without its last byte: %v", seed, err)
		}
	}
	if got, err := decodeResult(encoded(t, Result{Nodes: 1 << 63}), task); err != nil || got.Nodes != 2*task.Budget {
		t.Errorf("a boast is credited as %d nodes: %v", got.Nodes, err)
	}
}

func TestMalformedResultsAreFaults(t *testing.T) {
	task, start := someTask(), board.Start(board.Antichess)
	position := task.Line.End()
	legal, illegal := position.Moves()[0], start.Moves()[0]
	analysis := func(name string, line db.EngineLine) Result {
		return Result{Analysis: &db.Analysis{Engine: name, Findings: db.Findings{Lines: []db.EngineLine{line}}}}
	}
	for name, c := range map[string]struct {
		result Result
		engine bool
	}{
		"unknown verdict":      {result: Result{Verdict: 9}},
		"strategy without win": {result: Result{Strategy: randomStrategy(0, 1)}},
		"illegal move":         {result: Result{Verdict: enginepool.Won, Strategy: proof.Strategy{position.Key(): illegal}}},
		"stray bit in a move":  {result: Result{Verdict: enginepool.Won, Strategy: proof.Strategy{position.Key(): legal | 1<<15}}},
		"illegal candidate":    {result: Result{Candidates: []enginepool.Candidate{{Move: illegal}}}},
		"huge estimate":        {result: Result{Candidates: []enginepool.Candidate{{Move: legal, Proof: 1 << 63}}}},
		"many candidates":      {result: Result{Candidates: slices.Repeat([]enginepool.Candidate{{Move: legal}}, 99)}},
		"unasked analysis":     {result: analysis("engine", db.EngineLine{})},
		"unasked proof":        {Result{Verdict: enginepool.Won}, true},
		"illegal mate line":    {analysis("engine", db.EngineLine{Moves: []board.Move{legal, legal}, Mate: 1}), true},
		"huge mate":            {analysis("engine", db.EngineLine{Moves: []board.Move{legal}, Mate: -1 << 15}), true},
		"escape in the name":   {analysis("\x1b[2J", db.EngineLine{}), true},
	} {
		task.Engine = c.engine
		if _, err := decodeResult(encoded(t, c.result), task); !isFault(err) {
			t.Errorf("%s: %v", name, err)
		}
	}
	for name, data := range map[string][]byte{
		"empty": nil, "long summary": append(bytes.Repeat([]byte{' '}, maxSummary), "{}\n"...), "oversized": make([]byte, maxResult+1),
	} {
		if _, err := decodeResult(data, task); !isFault(err) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzResult(f *testing.F) {
	f.Add(encoded(f, Result{Verdict: enginepool.Won, Strategy: randomStrategy(1, 3)}), false)
	f.Add(encoded(f, Result{Analysis: &db.Analysis{Engine: "engine"}}), true)
	f.Fuzz(func(t *testing.T, data []byte, engine bool) {
		task := someTask()
		task.Engine = engine
		result, err := decodeResult(data, task)
		if err != nil && !isFault(err) {
			t.Fatal(err)
		} else if err == nil {
			_, err = decodeResult(encoded(t, result), task)
			must(t, err)
		}
	})
}

func FuzzTask(f *testing.F) {
	seed, err := json.Marshal(someTask())
	must(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		var task, again Task
		if json.Unmarshal(data, &task) != nil {
			return
		}
		written, err := json.Marshal(task)
		must(t, err)
		must(t, json.Unmarshal(written, &again))
		if again.Line.End() != task.Line.End() || again.Budget != task.Budget {
			t.Errorf("%+v came back as %+v", task, again)
		}
	})
}
