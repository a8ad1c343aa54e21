package uci

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"lastpiece/board"
)

// errWrongGame marks an engine that works, but not for the variant in hand.
var errWrongGame = errors.New("does not play")

// variantNames are the values of UCI_Variant, the best first. Giveaway is antichess with castling, which we never grant.
var variantNames = map[board.Variant][]string{board.Antichess: {"antichess", "giveaway"}, board.Atomic: {"atomic"}}

// testPositions have another number of moves than they have in chess: a forced capture, and a king that may not take.
var testPositions = map[board.Variant]struct {
	command string
	moves   int
}{
	board.Antichess: {"position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1 moves e2e3 b7b5", 1},
	board.Atomic:    {"position fen 4k3/8/8/8/8/8/4p3/4K3 w - - 0 1", 2},
}

// An Engine is one running engine, set to one variant. Pool.Use lends it to one goroutine at a time.
type Engine struct {
	process *process
	program *program
	variant board.Variant
	name    string
	options map[string]option
	values  map[string]string
	// unusable is why the process must not be used again.
	unusable error
}

// Name is the engine's own name, with the user's settings if there are any.
func (e *Engine) Name() string { return e.name }

// greet learns the engine's name and options, sets it up and tests it.
func (e *Engine) greet(ctx context.Context, config Config, warn func(string)) error {
	e.options, e.values = map[string]option{}, map[string]string{}
	err := e.exchange(ctx, "uci", func(words []string) bool {
		if len(words) > 2 && words[0] == "id" && words[1] == "name" {
			e.name = printable(strings.Join(words[2:], " "))
		}
		if declared, ok := parseOption(words[1:]); ok && words[0] == "option" {
			e.options[optionKey(declared.name)] = declared
		}
		return words[0] == "uciok"
	})
	if err != nil {
		return err
	}
	e.name += config.label()
	if err := e.chooseVariant(); err != nil {
		return err
	}
	e.configure(config, warn)
	e.process.send("ucinewgame")
	if err := e.exchange(ctx, "isready", func(words []string) bool { return words[0] == "readyok" }); err != nil {
		return err
	}
	if err := e.testRules(ctx); err != nil || config.NNUE == "" {
		return err
	}
	return e.testNetwork(ctx, warn)
}

// testNetwork searches, since only then does Fairy-Stockfish say that it passed a network over, or exit at a bad one.
func (e *Engine) testNetwork(ctx context.Context, warn func(string)) error {
	return e.exchange(ctx, "go depth 1", func(words []string) bool {
		if strings.Contains(strings.Join(words, " "), "classical evaluation enabled") {
			warn(fmt.Sprintf("Engine %s plays %s without the network, whose name must start with the variant's.", e.program.path, e.variant))
		}
		return words[0] == "bestmove"
	})
}

func (e *Engine) chooseVariant() error {
	if _, declared := e.options["uci_variant"]; !declared {
		return nil // It may know this one game only, which the test will show.
	}
	for _, name := range variantNames[e.variant] {
		if e.set("UCI_Variant", name) == nil {
			return nil
		}
	}
	return fmt.Errorf("%w %s", errWrongGame, e.variant)
}

func (e *Engine) configure(config Config, warn func(string)) {
	e.setNear("Hash", int(config.Hash>>20))
	// These suit analysis, and an engine that lacks them needs no word about it.
	_ = e.set("UCI_AnalyseMode", "true")
	_ = e.set("Analysis Contempt", "Off")
	settings := map[string]string{}
	if config.NNUE != "" {
		_ = e.set("Use NNUE", "true")
		settings["EvalFile"] = config.NNUE
	}
	if config.Tables != "" {
		settings["SyzygyPath"] = config.Tables
	}
	maps.Copy(settings, config.Options)
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if err := e.set(name, settings[name]); err != nil {
			warn(fmt.Sprintf("Engine %s runs without the option %q, which %v.", e.program.path, name, err))
		}
	}
}

// set sends an option if the engine declared it and it has changed. The name that is sent is the engine's own.
func (e *Engine) set(name, value string) error {
	declared, ok := e.options[optionKey(name)]
	if !ok {
		return errors.New("it does not have")
	}
	value, err := declared.accept(value)
	if err != nil {
		return err
	}
	if old, sent := e.values[declared.name]; !sent || old != value {
		e.values[declared.name] = value
		e.process.send("setoption name " + declared.name + " value " + value)
	}
	return nil
}

// setNear sets a count as near to a value as the engine allows, and gives what holds now: 1 if there is no such option.
func (e *Engine) setNear(name string, value int) int {
	declared := e.options[optionKey(name)]
	value = max(1, declared.low, min(value, declared.high))
	if e.set(name, strconv.Itoa(value)) != nil {
		return 1
	}
	return value
}

// testRules is needed because an engine ignores a variant that it does not know, and plays chess.
func (e *Engine) testRules(ctx context.Context) error {
	test, counted := testPositions[e.variant], "no"
	e.process.send(test.command)
	err := e.exchange(ctx, "go perft 1", func(words []string) bool {
		if len(words) == 3 && words[0] == "Nodes" {
			counted = words[2]
			return true
		}
		// An engine without perft takes the command for a search.
		return words[0] == "bestmove" || slices.Contains(words, "pv")
	})
	if err == nil && counted != strconv.Itoa(test.moves) {
		err = fmt.Errorf("%w %s: \"go perft 1\" counts %.10s moves where there are %d",
			errWrongGame, e.variant, printable(counted), test.moves)
	}
	return err
}

// exchange sends a command, and passes on the words of each line that is not blank until one is the last.
func (e *Engine) exchange(ctx context.Context, command string, isLast func(words []string) bool) error {
	e.process.ask(command)
	timeout := time.NewTimer(e.process.patience)
	defer timeout.Stop()
	for {
		select {
		case line, open := <-e.process.lines:
			if err := e.process.admit(line, open); err != nil {
				return err
			}
			if words := strings.Fields(line); len(words) > 0 && isLast(words) {
				return nil
			}
		case <-timeout.C:
			return fmt.Errorf("did not answer %q", command)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// printable makes an engine's text safe and short enough to show.
func printable(text string) string {
	return fmt.Sprintf("%.100s", strings.Map(func(r rune) rune {
		if strconv.IsPrint(r) {
			return r
		}
		return -1
	}, text))
}
