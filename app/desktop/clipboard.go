package desktop

import (
	"net/url"
	"strings"

	"lastpiece/app/desktop/model"
	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/solverctl/analysis"
)

func (w *window) paste() {
	pasted, err := model.ReadPasted(w.app.Clipboard().Content(), w.Nav.Cursor.Played())
	if err != nil {
		w.Notices.Fail("Cannot paste: the clipboard should hold a FEN, moves or a PGN", err)
		return
	}
	if pasted.Games != nil {
		w.Games.Take(pasted.Games)
		return
	}
	w.Nav.SetUp(pasted.Line)
}

func (w *window) copyFEN() {
	position := w.Nav.Cursor.Position()
	w.dialogs.CopyText("the FEN", position.FEN())
}

func (w *window) copyMoves() { w.dialogs.CopyText("the moves", w.Nav.Cursor.Played().String()) }

func (w *window) copyPGN() {
	game := &pgn.Game{Start: w.Nav.Cursor.Line.Start}
	analysis.AddLine(&game.Moves, w.Nav.Cursor.Line.Moves)
	w.dialogs.CopyGame("the line as PGN", game)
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
