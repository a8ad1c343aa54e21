package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lastpiece/board/pgn"
	"lastpiece/solverctl/audit"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/solution"
)

// A Reading says what the games of a PGN file are taken for.
type Reading uint8

const (
	// ByTags takes a game for a study's chapter if its tags say so, or if it has no players but variations or comments.
	ByTags Reading = iota
	// AsStudy takes the winner's moves as overrides to try, and the comments as notes.
	AsStudy
	// AsGames only says where each game left the solution.
	AsGames
)

// maxGames bounds the summary, which has a line for each.
const maxGames = 1_000_000

var errTooManyGames = fmt.Errorf("more than the limit of %d games", maxGames)

func readPGN(ctx context.Context, im *run) error {
	text, err := exchange.OpenText(im.path)
	if err != nil {
		return err
	}
	defer func() { _ = text.Close() }()
	return im.Facts.Read(ctx, func(l *facts.Ledger) error {
		roots := solution.ByRoot(l)
		games, study, number := newGameReader(l, roots), newStudyReader(im, l, roots), 0
		leaveOut := func(fault *pgn.GameError) error {
			im.summary.LeftOut, number = append(im.summary.LeftOut, LeftOutGame{fault.Game, fault.Line, fault.Err.Error()}), fault.Game
			if number > maxGames {
				return errTooManyGames
			}
			return ctx.Err()
		}
		for game, err := range pgn.Readable(pgn.Games(text, im.options.Variant), leaveOut) {
			number++
			switch {
			case number == 1 && errors.Is(err, pgn.ErrNotPGN) && !strings.Contains(strings.ToLower(im.name), ".pgn"):
				return format.ErrUnknown
			case err != nil || ctx.Err() != nil:
				return errors.Join(err, ctx.Err())
			case number > maxGames:
				return errTooManyGames
			case im.options.Reading == AsGames || im.options.Reading == ByTags && !isChapter(game):
				im.summary.Games = append(im.summary.Games, games.follow(number, game))
			default:
				if err := study.take(number, game); err != nil {
					return fmt.Errorf("game %d: %w", number, err)
				}
			}
			l.Forget()
		}
		return study.stage(ctx)
	})
}

func isChapter(game *pgn.Game) bool {
	if game.Tag("ChapterName") != "" || game.Tag("StudyName") != "" || game.Tag("Orientation") != "" && playersOf(game) == "" ||
		strings.Contains(game.Tag("Site")+game.Tag("ChapterURL"), "/study/") {
		return true
	}
	return playersOf(game) == "" && game.Result == pgn.Unfinished && (len(game.Comments) > 0 || isAnnotated(game.Moves))
}

func isAnnotated(moves []*pgn.Node) bool {
	return len(moves) > 1 || slices.ContainsFunc(moves, func(n *pgn.Node) bool { return len(n.Comments) > 0 || isAnnotated(n.Next) })
}

// playersOf is as in "Ann - Bob", or empty if neither is known.
func playersOf(game *pgn.Game) string {
	white, black := strings.TrimSpace(game.Tag("White")), strings.TrimSpace(game.Tag("Black"))
	if strings.Trim(white+black, "?") == "" {
		return ""
	}
	return audit.PlainText(white + " - " + black)
}
