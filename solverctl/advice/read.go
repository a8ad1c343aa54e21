package advice

import (
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/uci"
)

// tableWin scores a line that reaches a won table position, less its length: above any evaluation, and below any mate,
// because the defender may leave the line before it gets there.
const tableWin uci.Centipawns = 20_000

// read turns an analysis into advice. It checks every line again, since the clock and the tables may differ from
// those under which it was stored.
func (a *Adviser) read(position board.Position, analysis db.Analysis, without []board.Move) Advice {
	advice := Advice{Engine: analysis.Engine, Nodes: proof.Nodes(analysis.Nodes), Depth: uci.Depth(analysis.Depth)}
	for _, point := range analysis.Findings.History {
		advice.History = append(advice.History, Point{uci.Depth(point.Depth), scoreOf(point)})
	}
	// A line left behind at a lesser depth may show a higher score than those that beat it later.
	ceiling := uci.Score{Mate: 1}
	ranks := map[board.Move]uci.Score{}
	for _, line := range analysis.Findings.Lines {
		played := replay(position, line.Moves, a.config.Endgames)
		if len(played.moves) == 0 || slices.Contains(without, line.Moves[0]) {
			continue
		}
		candidate := Candidate{
			Move: line.Moves[0], Score: scoreOf(line), Depth: uci.Depth(line.Depth), Nodes: proof.Nodes(line.Nodes),
			Line: uci.LegalPrefix(position, line.Moves),
		}
		if candidate.Score.Compare(ceiling) < 0 {
			ceiling = candidate.Score
		}
		ranks[candidate.Move] = ceiling
		if played.atTables {
			candidate.Table = played.value
			if score := rescored(candidate.Score, played.value); score != candidate.Score {
				candidate.Score, ranks[candidate.Move] = score, score
			}
		}
		advice.Candidates = append(advice.Candidates, candidate)
	}
	slices.SortStableFunc(advice.Candidates, func(x, y Candidate) int { return ranks[y.Move].Compare(ranks[x.Move]) })
	if len(advice.Candidates) > 0 {
		advice.Follow = advice.Candidates[0].Score.Compare(uci.Score{Centipawns: a.config.Preset.Follow}) >= 0
		advice.Claim = a.claim(position, advice.Candidates[0])
	}
	return advice
}

// rescored keeps a mate that the tables bear out, and otherwise takes their word.
func rescored(score uci.Score, table enginepool.Ending) uci.Score {
	won, lost := table.Result == enginepool.EndingWin, table.Result == enginepool.EndingLoss
	switch {
	case (won && score.Wins() || lost && score.Loses()) && table.Plies <= score.Plies():
		return score
	case won:
		return uci.Score{Centipawns: tableWin - uci.Centipawns(table.Plies)}
	case lost:
		return uci.Score{Centipawns: uci.Centipawns(table.Plies) - tableWin}
	default:
		return uci.Score{}
	}
}
