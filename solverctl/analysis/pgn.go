package analysis

import (
	"fmt"
	"io"
	"slices"

	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/solverctl/exchange"
)

// maxGames are held in memory, and at a few seconds each take half a day.
const maxGames = 10_000

var errTooManyGames = fmt.Errorf("more than the limit of %d games", maxGames)

// A Game is one of a file's. It has either its moves or a Fault.
type Game struct {
	// Number counts from 1.
	Number int
	*pgn.Game
	Fault *pgn.GameError
}

// ReadGames reads all the games of a PGN text. It fails if none can be read.
func ReadGames(text io.Reader, untagged board.Variant) (games []Game, _ error) {
	add := func(game *pgn.Game, fault *pgn.GameError) error {
		if len(games) == maxGames {
			return errTooManyGames
		}
		games = append(games, Game{len(games) + 1, game, fault})
		return nil
	}
	for game, err := range pgn.Readable(pgn.Games(text, untagged), func(fault *pgn.GameError) error { return add(nil, fault) }) {
		if err == nil {
			err = add(game, nil)
		}
		if err != nil {
			return nil, err
		}
	}
	return games, nil
}

// LoadGames is ReadGames for a file, which may be gzipped.
func LoadGames(path string, untagged board.Variant) (games []Game, _ error) {
	text, err := exchange.OpenText(path)
	if err == nil {
		defer func() { _ = text.Close() }()
		games, err = ReadGames(text, untagged)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, exchange.WithoutPath(err))
	}
	return games, nil
}

// SaveGames writes a file whole or not at all.
func SaveGames(path string, games []*pgn.Game) error {
	return exchange.WriteOutput(path, func(file io.Writer) error {
		for _, game := range games {
			if err := pgn.Write(file, game); err != nil {
				return err
			}
		}
		return nil
	})
}

// BlunderNAG is the glyph "??". Those up to lastMoveNAG judge a move.
const BlunderNAG, lastMoveNAG pgn.NAG = 4, 6

// Annotate marks the blunders in the game that was reviewed, each with the better line as a variation, and says
// where its outcome is first proven. Doing so twice adds nothing.
func (r Review) Annotate(game *pgn.Game) {
	choices := &game.Moves
	for i := range r.Line.Moves {
		node := (*choices)[0]
		var comment string
		if blunder, marked := r.BlunderAt(i + 1); marked {
			node.NAGs = append(slices.DeleteFunc(node.NAGs, func(nag pgn.NAG) bool { return nag <= lastMoveNAG }), BlunderNAG)
			comment = blunder.Remark()
			AddLine(choices, blunder.Line)
		} else if r.Verdicts[i].Open() && !r.Verdicts[i+1].Open() {
			comment = "Proven from here: " + r.Verdicts[i+1].Words() + "."
		}
		if comment != "" && !slices.Contains(node.Comments, comment) {
			node.Comments = append(node.Comments, comment)
		}
		choices = &node.Next
	}
}

// AddLine adds to a tree the moves of a line that it lacks, and gives the choices at the line's end.
func AddLine(choices *[]*pgn.Node, moves []board.Move) *[]*pgn.Node {
	for _, move := range moves {
		at := slices.IndexFunc(*choices, func(n *pgn.Node) bool { return n.Move == move })
		if at < 0 {
			at, *choices = len(*choices), append(*choices, &pgn.Node{Move: move})
		}
		choices = &(*choices)[at].Next
	}
	return choices
}

// Words is "White wins", "Black wins", "draw" or "open".
func (v Verdict) Words() string {
	if winner, won := v.Winner(); won {
		return winner.Title() + " wins"
	} else if v.Open() {
		return "open"
	}
	return "draw"
}

// Remark is as in "Loses a won game. g6 wins."
func (b Blunder) Remark() string {
	mover, better := b.Position.Turn(), b.Position.SAN(b.Better.Move)
	switch {
	case b.Better.Wins(mover) && b.Played.Wins(mover.Other()):
		return "Loses a won game. " + better + " wins."
	case b.Better.Wins(mover):
		return "Throws the win away. " + better + " wins."
	case b.Better.Open():
		return "Loses. " + better + " at least draws."
	}
	return "Loses. " + better + " draws."
}
