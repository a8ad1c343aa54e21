package uci

import (
	"fmt"
	"slices"
	"strconv"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// The largest figures that an info line may hold. Stockfish stops at depth 246, and no position has 256 moves.
const (
	maxDepth = 1000
	maxMate  = 1000
	maxRank  = 256
	maxNodes = 1 << 56
)

// An info is what one "info" line says.
type info struct {
	depth Depth
	rank  int // the "multipv" field, from 1
	nodes proof.Nodes
	// scored is false for "mate 0", which engines print for a finished game and for a command they could not read.
	scored bool
	bound  bool
	score  Score
	moves  []board.Move // not checked against a position
}

// parseInfo reads the words that follow "info". As the protocol asks, it skips those that it does not know.
func parseInfo(words []string) (info, error) {
	parsed := info{rank: 1}
	if text := slices.Index(words, "string"); text >= 0 {
		words = words[:text]
	}
	for i, word := range words {
		if err := parsed.readField(word, words[i+1:]); err != nil {
			return info{}, err
		}
	}
	return parsed, nil
}

func (i *info) readField(name string, rest []string) (err error) {
	switch name {
	case "depth":
		i.depth, err = number[Depth](name, rest, 0, maxDepth)
	case "multipv":
		i.rank, err = number[int](name, rest, 1, maxRank)
	case "nodes":
		i.nodes, err = number[proof.Nodes](name, rest, 0, maxNodes)
	case "cp":
		var value Centipawns
		value, err = number[Centipawns](name, rest, -1<<31, 1<<31-1)
		i.score, i.scored = Score{Centipawns: max(-maxCentipawns, min(value, maxCentipawns))}, true
	case "mate":
		var value MateMoves
		value, err = number[MateMoves](name, rest, -maxMate, maxMate)
		i.score, i.scored = Score{Mate: value}, value != 0
	case "lowerbound", "upperbound":
		i.bound = true
	case "pv":
		i.moves = leadingMoves(rest)
	}
	return err
}

func number[N int | Depth | MateMoves | Centipawns | proof.Nodes](name string, rest []string, low, high int64) (N, error) {
	if len(rest) == 0 {
		return 0, fmt.Errorf("%s has no value", name)
	}
	value, err := strconv.ParseInt(rest[0], 10, 64)
	if err != nil || value < low || value > high {
		return 0, fmt.Errorf("%s %.20q is not a number from %d to %d", name, rest[0], low, high)
	}
	return N(value), nil
}

func leadingMoves(words []string) []board.Move {
	var moves []board.Move
	for _, word := range words {
		move, ok := board.ParseUCI(word)
		if !ok {
			break
		}
		moves = append(moves, move)
	}
	return moves
}
