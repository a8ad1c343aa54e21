package model

import (
	"errors"
	"strings"

	"lastpiece/board"
	"lastpiece/board/pgn"
)

// maxPasted is several times a full Lichess study, of which only the first game is read.
const maxPasted = 32 << 20

// ReadPasted reads a PGN, a position or moves. Moves count from the start,
// from the line's start or from its end, whichever fits first.
func ReadPasted(text string, current board.Line) (board.Line, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	variant := current.Start.Variant()
	likePGN := strings.ContainsAny(text, "[{(")
	switch {
	case text == "":
		return board.Line{}, errors.New("it holds no text")
	case len(text) > maxPasted:
		return board.Line{}, errors.New("it holds more than 32 MiB of text")
	case strings.Contains(strings.Fields(text)[0], "/") && (!likePGN || !strings.ContainsAny(text, "\r\n")):
		start, err := board.ParsePosition(variant, text)
		return board.Line{Start: start}, err
	case likePGN:
		for game, err := range pgn.Games(strings.NewReader(text), variant) {
			if err != nil {
				return board.Line{}, err
			}
			return game.MainLine(), nil
		}
		return board.Line{}, pgn.ErrNotPGN
	}
	line, err := board.ParseLine(board.Start(variant), text)
	if err == nil {
		return line, nil
	}
	for _, base := range []board.Line{board.Prefix(current, 0), current} {
		if more, misfit := board.ParseLine(base.End(), text); misfit == nil {
			return base.Then(more.Moves...), nil
		}
	}
	return line, err
}
