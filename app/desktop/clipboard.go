package desktop

import (
	"net/url"
	"strings"

	"lastpiece/app/desktop/model"
	"lastpiece/board"
	"lastpiece/board/pgn"
)

func (w *window) paste() {
	line, err := model.ReadPasted(w.app.Clipboard().Content(), w.Nav.Cursor.Played())
	if err != nil {
		w.Notices.Fail("Cannot paste: the clipboard should hold a FEN, moves or a PGN", err)
		return
	}
	w.Nav.SetUp(line)
}

func (w *window) copyFEN() {
	position := w.Nav.Cursor.Position()
	w.dialogs.CopyText("the FEN", position.FEN())
}

func (w *window) copyMoves() { w.dialogs.CopyText("the moves", w.Nav.Cursor.Played().String()) }

func (w *window) copyPGN() {
	game := &pgn.Game{Start: w.Nav.Cursor.Line.Start}
	next := &game.Moves
	for _, move := range w.Nav.Cursor.Line.Moves {
		node := &pgn.Node{Move: move}
		*next, next = []*pgn.Node{node}, &node.Next
	}
	var text strings.Builder
	if err := pgn.Write(&text, game); err != nil {
		w.Notices.Fail("Cannot copy the line", err)
		return
	}
	w.dialogs.CopyText("the line as PGN", text.String())
}

func lichessAddress(position board.Position, bottom board.Color) *url.URL {
	return &url.URL{
		Scheme: "https", Host: "lichess.org", RawQuery: "color=" + bottom.String(),
		Path: "/analysis/" + position.Variant().String() + "/" + strings.ReplaceAll(position.FEN(), " ", "_"),
	}
}

func (w *window) openOnLichess() {
	if err := w.app.OpenURL(lichessAddress(w.Nav.Cursor.Position(), w.Nav.Bottom)); err != nil {
		w.Notices.Fail("Cannot start a browser. Copy the FEN from the Edit menu, and paste it on Lichess", err)
	}
}
