package advice

import (
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/uci"
)

// maxCompletions bounds the searches that go into completing one line. An honest engine needs one or two.
const maxCompletions = 8

// completeMate continues a mating line that the engine's hash table cut short, for at most the usual effort again.
func (s *search) completeMate(ctx context.Context) error {
	if len(s.lines) == 0 {
		return nil
	}
	best := &s.lines[0]
	score := scoreOf(*best)
	if !s.preset.Trusts(score, uci.Depth(best.Depth)) {
		return nil
	}
	limit := s.state.Spent + s.preset.Nodes
	for range maxCompletions {
		played := replay(s.position, best.Moves, s.endgames)
		left := score.Plies() - board.Plies(len(played.moves))
		if !played.isCut || left <= 0 || s.state.Spent >= limit {
			break
		}
		rest, err := s.continuation(ctx, played.end, left, limit-s.state.Spent)
		if err != nil || len(rest) == 0 {
			return err
		}
		best.Moves = slices.Concat(played.moves, rest)
	}
	return nil
}

// continuation asks for a line on which the winner wins within left plies. It is empty if the engine sees none.
func (s *search) continuation(ctx context.Context, from board.Position, left board.Plies, effort proof.Nodes) ([]board.Move, error) {
	var rest []board.Move
	winnerMoves := from.Turn() == s.position.Turn()
	spent, err := s.engine.Search(ctx, uci.Request{Position: from, Nodes: effort, Threads: s.threads}, func(report uci.Report) bool {
		line := report.Best()
		// Engines round a defender's 19 plies to #-9 or to #-10. The replay of the whole line is what counts.
		if line.Score.Mate == 0 || line.Score.Wins() != winnerMoves || line.Score.Plies() > left+2 {
			return true
		}
		rest = line.Moves
		// A shallow search takes its mate from the hash table and has little of the line. The next depth has more.
		return replay(from, rest, s.endgames).isCut && board.Plies(line.Depth) < left
	})
	s.reach(s.state.Spent + spent)
	return rest, err
}

// claim holds a candidate's mate to its line, at the position's clock.
func (a *Adviser) claim(position board.Position, best Candidate) *Claim {
	if !a.config.Preset.Trusts(best.Score, best.Depth) {
		return nil
	}
	played := replay(position, best.Line, a.config.Endgames)
	if played.value.Result != enginepool.EndingWin || played.value.Plies > best.Score.Plies() {
		return nil
	}
	return &Claim{proof.Win{Move: best.Move, Plies: played.value.Plies, DTZ: played.dtz}, played.moves}
}
