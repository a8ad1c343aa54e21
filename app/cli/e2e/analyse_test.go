package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestAnalyseJudgesAPositionsMoves(t *testing.T) {
	u := newUser(t)
	type judged struct {
		Move   string  `json:"move"`
		SAN    string  `json:"san"`
		Winner *string `json:"winner"`
		Plies  *int    `json:"plies"`
	}
	got := decode[struct {
		Moves []judged `json:"moves"`
	}](u.json("analyse", []string{"--fen", "8/8/8/8/8/8/1r6/R7 w"}, "--threads", "1", "--time", "1m").exits(done))
	if first := got.Moves[0]; len(got.Moves) != 14 || first.Winner == nil || *first.Winner != "white" || *first.Plies != 2 {
		t.Errorf("got %+v", got)
	}
	u.run("analyse", "--winner", "white").exits(wrongCall).complains("both sides")
	u.run("analyse", "-o", "out.pgn").exits(wrongCall).complains("needs a FILE")
	u.run("analyse", "none.pgn").exits(failed).complains("none.pgn")
}

func TestAnalyseMarksTheGamesOfAFileAndGoesOnPastABadOne(t *testing.T) {
	u := newUser(t)
	const thrownAway = "[White \"Ann\"]\r\n[FEN \"8/8/8/8/8/8/1r6/R7 w - - 0 1\"]\r\n\r\n1. Ra8 Rb8 2. Rxb8 0-1\r\n\r\n"
	u.write("games.pgn", "\ufeff[Variant \"Horde\"]\r\n\r\n1. e4 *\r\n\r\n"+thrownAway)
	type game struct {
		Game     int  `json:"game"`
		OK       bool `json:"ok"`
		Blunders []struct {
			Ply    int    `json:"ply"`
			SAN    string `json:"san"`
			Better string `json:"better"`
		} `json:"blunders"`
	}
	var games []game
	for line := range strings.Lines(u.run("analyse", "games.pgn", "-o", "out.pgn", "--json", "--threads", "1").exits(done).output) {
		games = append(games, game{})
		if err := json.Unmarshal([]byte(line), &games[len(games)-1]); err != nil {
			t.Fatal(err)
		}
	}
	if len(games) != 2 || games[0].OK || games[1].Game != 2 || len(games[1].Blunders) != 1 {
		t.Fatalf("got %+v", games)
	}
	if blunder := games[1].Blunders[0]; blunder.Ply != 1 || blunder.SAN != "Ra8" || !slices.Contains([]string{"a1a2", "a1b1"}, blunder.Better) {
		t.Errorf("got %+v", blunder)
	}
	if annotated := u.read("out.pgn"); !strings.Contains(annotated, "1. Ra8 $4") || !strings.Contains(annotated, `[White "Ann"]`) {
		t.Errorf("the annotated game is\n%s", annotated)
	}
	u.run("analyse", "games.pgn", "-o", "./games.pgn").exits(wrongCall).complains("itself")
}
