package model

import (
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/analysis"
)

func gameOf(t *testing.T, text string) *pgn.Game {
	t.Helper()
	games, err := analysis.ReadGames(strings.NewReader(text), board.Antichess)
	workbenchtest.Must(t, err)
	return games[0].Game
}

func wantExport(t *testing.T, list *MoveList, want string) {
	t.Helper()
	var text strings.Builder
	workbenchtest.Must(t, pgn.Write(&text, list.Copy()))
	_, moves, _ := strings.Cut(text.String(), "\n\n")
	if got := strings.Join(strings.Fields(moves), " "); got != want || !board.SameLine(gameOf(t, text.String()).MainLine(), list.MainLine()) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMovesPlayedOnFromAGamesEndAreExportedAsAVariation(t *testing.T) {
	list := moveListOf(gameOf(t, "1. e3 e6 *"))
	list.add(workbenchtest.Opening(t, "e3 e6 a3 Bxa3").Line)
	list.add(workbenchtest.Opening(t, "e3 e6 h3").Line)
	wantExport(t, list, "1. e3 e6 ( 1... e6 2. a3 ( 2. h3 ) 2... Bxa3 ) *")
}

func TestTheBetterLineFollowsTheLatestProof(t *testing.T) {
	list := moveListOf(gameOf(t, "1. e3 e6 *"))
	line := func(moves string) board.Line { return workbenchtest.Opening(t, moves).Line }
	list.suggest(2, line("e3 h6 a3"))
	list.suggest(2, line("e3 g6 a4"))
	wantExport(t, list, "1. e3 e6 ( 1... g6 2. a4 ) *")

	list.add(line("e3 g6"))
	list.suggest(2, line("e3 c6 a3"))
	wantExport(t, list, "1. e3 e6 ( 1... c6 2. a3 ) ( 1... g6 ) *")

	list.remove(line("e3 c6"))
	list.suggest(2, line("e3 c6 a3"))
	wantExport(t, list, "1. e3 e6 ( 1... g6 ) *")
}
