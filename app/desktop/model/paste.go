package model

import (
	"errors"
	"strings"

	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/solverctl/analysis"
)

const (
	// maxPasted is several times a full Lichess study.
	maxPasted = 32 << 20
	// gamePlies is the length from which bare moves are taken for a game, and not for an opening to solve.
	gamePlies = 10
)

// Pasted is either a line to set up, or games to review.
type Pasted struct {
	Line  board.Line
	Games []analysis.Game
}

// ReadPasted reads a PGN, a position or moves. Moves count from the start,
// from the line's start or from its end, whichever fits first.
func ReadPasted(text string, current board.Line) (Pasted, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	variant := current.Start.Variant()
	likePGN := strings.ContainsAny(text, "[{(")
	switch {
	case text == "":
		return Pasted{}, errors.New("it holds no text")
	case len(text) > maxPasted:
		return Pasted{}, errors.New("it holds more than 32 MiB of text")
	case strings.Contains(strings.Fields(text)[0], "/") && (!likePGN || !strings.ContainsAny(text, "\r\n")):
		start, err := board.ParsePosition(variant, text)
		return Pasted{Line: board.Line{Start: start}}, err
	case likePGN:
		games, err := analysis.ReadGames(strings.NewReader(text), variant)
		return Pasted{Games: games}, err
	}
	line, err := board.ParseLine(board.Start(variant), text)
	if err == nil && len(line.Moves) >= gamePlies {
		game := &pgn.Game{Start: line.Start}
		analysis.AddLine(&game.Moves, line.Moves)
		return Pasted{Games: []analysis.Game{{Number: 1, Game: game}}}, nil
	} else if err == nil {
		return Pasted{Line: line}, nil
	}
	for _, base := range []board.Line{board.Prefix(current, 0), current} {
		if more, misfit := board.ParseLine(base.End(), text); misfit == nil {
			return Pasted{Line: base.Then(more.Moves...)}, nil
		}
	}
	return Pasted{}, err
}
