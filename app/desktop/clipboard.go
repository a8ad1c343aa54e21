package desktop

import (
	"errors"
	"net/url"
	"strings"

	"lastpiece/board"
	"lastpiece/board/pgn"
)

// maxPasted is several times a full Lichess study, of which only the first game is read.
const maxPasted = 32 << 20

func (w *window) paste() {
	line, err := readPasted(w.app.Clipboard().Content(), w.cursor.played())
	if err != nil {
		w.fail("Cannot paste: the clipboard should hold a FEN, moves or a PGN", err)
		return
	}
	w.setUp(line)
}

// setUp shows a line from outside. Unless it lies in a solution, a win is looked for for the side to move.
func (w *window) setUp(line board.Line) {
	end := line.End()
	c := cursor{line: line, ply: len(line.Moves), winner: end.Turn(), solution: w.cursor.solution}
	if c.inSolution() && startsWith(line, c.solution.Root) {
		c.winner = c.solution.Winner
	} else {
		c = c.adopted(w.solutions.all)
	}
	w.board.view.SetBottom(c.winner)
	w.visit(c)
}

// readPasted reads a PGN, a position or moves. Moves count from the start,
// from the line's start or from its end, whichever fits first.
func readPasted(text string, current board.Line) (board.Line, error) {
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
	for _, base := range []board.Line{prefix(current, 0), current} {
		if more, misfit := board.ParseLine(base.End(), text); misfit == nil {
			return base.Then(more.Moves...), nil
		}
	}
	return line, err
}

func (w *window) copyText(what, text string) {
	w.app.Clipboard().SetContent(text)
	w.status.say("Copied " + what + ".")
}

func (w *window) copyFEN() {
	position := w.cursor.position()
	w.copyText("the FEN", position.FEN())
}

func (w *window) copyMoves() { w.copyText("the moves", w.cursor.played().String()) }

func (w *window) copyPGN() {
	game := &pgn.Game{Start: w.cursor.line.Start}
	next := &game.Moves
	for _, move := range w.cursor.line.Moves {
		node := &pgn.Node{Move: move}
		*next, next = []*pgn.Node{node}, &node.Next
	}
	var text strings.Builder
	if err := pgn.Write(&text, game); err != nil {
		w.fail("Cannot copy the line", err)
		return
	}
	w.copyText("the line as PGN", text.String())
}

func lichessAddress(position board.Position, bottom board.Color) *url.URL {
	return &url.URL{
		Scheme: "https", Host: "lichess.org", RawQuery: "color=" + bottom.String(),
		Path: "/analysis/" + position.Variant().String() + "/" + strings.ReplaceAll(position.FEN(), " ", "_"),
	}
}

func (w *window) openOnLichess() {
	if err := w.app.OpenURL(lichessAddress(w.cursor.position(), w.board.view.Bottom())); err != nil {
		w.fail("Cannot start a browser. Copy the FEN from the Edit menu, and paste it on Lichess", err)
	}
}
