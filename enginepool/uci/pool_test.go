package uci_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"lastpiece/board"
	"lastpiece/enginepool/uci"
	"lastpiece/internal/atomicengine"
	"lastpiece/internal/fakeengine"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A rig is a pool with the messages that it has sent.
type rig struct {
	*uci.Pool
	lock     sync.Mutex
	messages string
}

func newRig(t *testing.T, config uci.Config) *rig {
	t.Helper()
	r := &rig{}
	config.Notify = func(message string) {
		r.lock.Lock()
		defer r.lock.Unlock()
		r.messages += message + "\n"
	}
	var err error
	if r.Pool, err = uci.NewPool(config); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

func (r *rig) search(ctx context.Context, request uci.Request) (name string, last uci.Report, err error) {
	err = r.Use(ctx, request.Position.Variant(), func(engine *uci.Engine) error {
		name = engine.Name()
		_, err := engine.Search(ctx, request, func(report uci.Report) bool { last = report; return true })
		return err
	})
	return name, last, err
}

func after(t *testing.T, moves string) uci.Request {
	t.Helper()
	line, err := board.ParseLine(board.Start(board.Antichess), moves)
	if err != nil {
		t.Fatal(err)
	}
	return uci.Request{Position: line.End(), Nodes: 5000}
}

func starts(t *testing.T, path string) int {
	return len(slices.DeleteFunc(fakeengine.Heard(t, path), func(command string) bool { return command != "start" }))
}

func waitFor(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestFaultyEnginesAreSetAside(t *testing.T) {
	for fault, want := range map[fakeengine.Fault]struct {
		starts  int
		message string
		silent  bool
	}{
		fakeengine.PlainChess:  {1, "counts 29 moves where there are 1", false},
		fakeengine.NoVariants:  {1, "does not play antichess", false},
		fakeengine.NoPerft:     {1, "counts no moves", false},
		fakeengine.Exits:       {3, "crashed", false},
		fakeengine.FloodsEarly: {3, "floods", false},
		fakeengine.Crashes:     {3, "crashed", false},
		fakeengine.Floods:      {3, "floods", false},
		fakeengine.LongLine:    {3, "a line of over", false},
		fakeengine.Garbles:     {3, "nonsense", false},
		fakeengine.Illegal:     {3, "illegal move a1h7", false},
		fakeengine.ChessMoves:  {3, "illegal move a2a3", false},
		fakeengine.MateZero:    {3, `illegal move "(none)"`, false},
		fakeengine.Mute:        {3, `did not answer "uci"`, true},
		fakeengine.Hangs:       {3, "stopped answering", true},
		fakeengine.Dawdles:     {3, "stopped answering", true},
	} {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			config := uci.Config{Engine: fakeengine.New(t, fault), Patience: time.Minute}
			if want.silent {
				config.Patience = 600 * time.Millisecond
			}
			pool := newRig(t, config)
			if _, _, err := pool.search(t.Context(), after(t, "e3 b5")); !errors.Is(err, uci.ErrNoEngine) {
				t.Fatalf("got %v", err)
			}
			// A loaded machine may kill a silent engine before it has logged its start.
			if got := starts(t, config.Engine); got > want.starts || got < want.starts && !want.silent {
				t.Errorf("started %d times, want %d", got, want.starts)
			}
			if !strings.Contains(pool.messages, want.message) || !strings.Contains(pool.messages, "set aside") {
				t.Errorf("messages: %s", pool.messages)
			}
			if pool.Available(board.Antichess) {
				t.Error("still available")
			}
		})
	}
}

func TestACrashedEngineIsRestartedAndThenReused(t *testing.T) {
	path := fakeengine.New(t, fakeengine.CrashesOnce)
	pool := newRig(t, uci.Config{Engine: path})
	if !pool.Available(board.Antichess) || starts(t, path) != 0 {
		t.Fatal("the engine should be available without having been started")
	}
	for range 3 {
		if _, report, err := pool.search(t.Context(), after(t, "e3 b5")); err != nil || report.Best().Moves[0].String() != "f1b5" {
			t.Fatalf("got %v, %v", report, err)
		}
	}
	if starts(t, path) != 2 || !strings.Contains(pool.messages, "restarted") {
		t.Errorf("%d starts; messages: %s", starts(t, path), pool.messages)
	}
}

func TestCancellingIsNoFault(t *testing.T) {
	path := fakeengine.New(t, fakeengine.Hangs)
	pool := newRig(t, uci.Config{Engine: path, Patience: time.Hour})
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	request := after(t, "")
	go func() { _, _, err := pool.search(ctx, request); ended <- err }()
	waitFor(t, "it searches", func() bool { return slices.Contains(fakeengine.Heard(t, path), "go nodes 5000") })
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) || pool.messages != "" {
		t.Errorf("got %v; messages: %s", err, pool.messages)
	}
}

func TestClosingEndsASearch(t *testing.T) {
	path := fakeengine.New(t, fakeengine.Hangs)
	pool := newRig(t, uci.Config{Engine: path, Patience: time.Hour})
	ended := make(chan error)
	request := after(t, "")
	go func() { _, _, err := pool.search(t.Context(), request); ended <- err }()
	waitFor(t, "it searches", func() bool { return slices.Contains(fakeengine.Heard(t, path), "go nodes 5000") })
	pool.Close()
	if err := <-ended; !errors.Is(err, uci.ErrNoEngine) || pool.messages != "" {
		t.Errorf("got %v; messages: %s", err, pool.messages)
	}
}

func TestTheFolderIsWatchedAndBadEnginesArePassedOver(t *testing.T) {
	fakeengine.Real(t)
	folder := filepath.Join(t.TempDir(), "my engines")
	pool := newRig(t, uci.Config{Folder: folder})
	if name, _, err := pool.search(t.Context(), after(t, "")); err != nil || !strings.Contains(name, "Fairy-Stockfish") {
		t.Fatalf("found %q, %v", name, err)
	}
	if err := os.WriteFile(filepath.Join(folder, "notes.txt"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	fakeengine.In(t, folder, fakeengine.PlainChess)
	fakeengine.In(t, folder, fakeengine.Sound)
	waitFor(t, "the new engine is used", func() bool {
		name, _, _ := pool.search(t.Context(), after(t, ""))
		return name == "Fake sound"
	})
	if strings.Count(pool.messages, "\n") != 1 || !strings.Contains(pool.messages, "plain-chess") {
		t.Errorf("messages: %s", pool.messages)
	}
}

func TestOnlyEnginesOnPathAreTried(t *testing.T) {
	stranger := fakeengine.New(t, fakeengine.Sound)
	folder := filepath.Dir(stranger)
	t.Setenv("PATH", folder)
	if name, _, _ := newRig(t, uci.Config{}).search(t.Context(), after(t, "")); name == "Fake sound" {
		t.Error("ran a program on PATH that is not named as an engine")
	}
	if err := os.Symlink(fakeengine.Real(t), filepath.Join(folder, "Fairy-Stockfish_x86-64.exe")); err != nil {
		t.Fatal(err)
	}
	pool := newRig(t, uci.Config{Options: map[string]string{"Colour": "red"}})
	if _, _, err := pool.search(t.Context(), after(t, "")); err != nil || !strings.Contains(pool.messages, "Fairy-Stockfish_x86-64") {
		t.Errorf("got %v; messages: %s", err, pool.messages)
	}
}

func TestNoEngine(t *testing.T) {
	pool := newRig(t, uci.Config{Engine: uci.None})
	if _, _, err := pool.search(t.Context(), after(t, "")); !errors.Is(err, uci.ErrNoEngine) || pool.Available(board.Antichess) {
		t.Errorf("got %v", err)
	}
}

func TestSettingsReachTheEngine(t *testing.T) {
	path, tables := fakeengine.New(t, fakeengine.Sound), t.TempDir()
	network := filepath.Join(tables, "atomic net.nnue")
	if err := os.WriteFile(network, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	pool := newRig(t, uci.Config{Engine: path, Hash: 1 << 40, NNUE: network, Tables: tables, Options: map[string]string{
		"skill  LEVEL": " 7", "Hash value 1": "2",
	}})
	start := board.Start(board.Atomic)
	moves := start.Moves()[:2]
	name, _, err := pool.search(t.Context(), uci.Request{Position: start, Lines: 5, Nodes: 9, Moves: moves})
	if err != nil || !strings.Contains(name, "atomic net.nnue") {
		t.Fatalf("got %q, %v", name, err)
	}
	heard := fakeengine.Heard(t, path)
	for _, want := range []string{
		"setoption name UCI_Variant value atomic", "setoption name Hash value 1024", "setoption name Skill Level value 7",
		"setoption name Use NNUE value true", "setoption name EvalFile value " + network, "setoption name SyzygyPath value " + tables,
		"setoption name MultiPV value 2", "go nodes 9 searchmoves " + board.Line{Moves: moves}.UCI(),
	} {
		if !slices.Contains(heard, want) {
			t.Errorf("%q is not among %q", want, heard)
		}
	}
	if strings.Contains(strings.Join(heard, "\n"), "Hash value 1 ") || !strings.Contains(pool.messages, `"Hash value 1"`) {
		t.Errorf("an unknown option should be named, and not sent; messages: %s", pool.messages)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	for want, config := range map[string]uci.Config{
		"line break":            {Options: map[string]string{"SyzygyPath": "x\nquit"}},
		"control character":     {Options: map[string]string{"Hash\rquit": "1"}},
		"limit":                 {Options: map[string]string{"SyzygyPath": strings.Repeat("x", 5000)}},
		"set by Lastpiece":      {Options: map[string]string{"uci_VARIANT": "chess"}},
		"NNUE file":             {NNUE: missing},
		"tables folder":         {Tables: missing},
		"holds a line break":    {NNUE: "net\nquit"},
		"cannot use the engine": {Engine: missing},
	} {
		if _, err := uci.NewPool(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRealEngine(t *testing.T) {
	pool := newRig(t, uci.Config{Engine: fakeengine.Real(t), Hash: 4 << 20})
	var searches sync.WaitGroup
	wide := after(t, "e3 g6")
	wide.Lines, wide.Moves = 3, wide.Position.Moves()[4:9]
	for range 2 {
		searches.Go(func() {
			_, report, err := pool.search(t.Context(), wide)
			if err != nil || len(report.Lines) != 3 || !slices.Contains(wide.Moves, report.Best().Moves[0]) || report.Nodes == 0 {
				t.Errorf("three lines among five moves: got %+v, %v", report, err)
			}
		})
	}
	searches.Wait()

	// The FEN's castling flags would crash the engine, and only promoting to a king is asked for.
	position, err := board.ParseFEN(board.Antichess, "r3k3/7P/8/8/8/8/8/4K2R w Kq - 0 1")
	if err != nil {
		t.Fatal(err)
	}
	king, _ := board.ParseUCI("h7h8k")
	if _, report, err := pool.search(t.Context(), uci.Request{Position: position, Nodes: 2000, Moves: []board.Move{king}}); err != nil ||
		report.Best().Moves[0] != king {
		t.Errorf("got %+v, %v", report, err)
	}
	if _, _, err := pool.search(t.Context(), uci.Request{Position: wide.Position, Moves: []board.Move{king}}); !errors.Is(err, uci.ErrBadRequest) {
		t.Errorf("an illegal move to search: got %v", err)
	}

	seen := 0
	if err := pool.Use(t.Context(), board.Antichess, func(engine *uci.Engine) error {
		_, err := engine.Search(t.Context(), uci.Request{Position: board.Start(board.Antichess)}, func(uci.Report) bool { seen++; return seen < 5 })
		return err
	}); err != nil || seen != 5 {
		t.Errorf("an endless search should end with the fifth report: saw %d, %v", seen, err)
	}
	if pool.messages != "" {
		t.Errorf("messages: %s", pool.messages)
	}
}

func TestANetworkThatTheEnginePassesOverIsReported(t *testing.T) {
	network := filepath.Join(t.TempDir(), "misnamed.nnue")
	if err := os.WriteFile(network, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	pool := newRig(t, uci.Config{Engine: atomicengine.Install(t), Hash: 4 << 20, NNUE: network})
	_, _, err := pool.search(t.Context(), uci.Request{Position: board.Start(board.Atomic), Nodes: 100})
	if err != nil || !strings.Contains(pool.messages, "without the network") {
		t.Errorf("got %v, and the messages %q", err, pool.messages)
	}
}
