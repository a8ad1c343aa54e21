package api

import (
	"context"
	"net/http"
	"slices"

	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl"
	"lastpiece/solverctl/advice"
)

type briefingJSON struct {
	wire.Result
	PliesExact bool         `json:"plies_exact"`
	Variant    string       `json:"variant"`
	FEN        string       `json:"fen"`
	Solution   string       `json:"solution,omitempty"`
	Verdict    string       `json:"verdict"`
	Gate       *string      `json:"gate"`
	Score      *scoreJSON   `json:"score"`
	Opponent   *wire.Result `json:"opponent,omitempty"`
	Replies    []replyJSON  `json:"replies"`
}

type replyJSON struct {
	wire.Reply
	Score *scoreJSON `json:"score,omitempty"`
}

type scoreJSON struct {
	Text       string          `json:"text"`
	Centipawns *uci.Centipawns `json:"cp,omitempty"`
	Mate       uci.MateMoves   `json:"mate,omitempty"`
	Depth      uci.Depth       `json:"depth"`
}

func (s *service) query(r *http.Request) (body, error) {
	target, err := s.targetOf(r, queryFields)
	if err != nil {
		return body{}, err
	}
	revision, err := s.workbench.Revision(r.Context(), target.Line.End())
	if err != nil {
		return body{}, err
	}
	return s.answers.recall(question{r.URL.RawQuery, revision}, s.now(), func() (body, error) {
		// Others may be waiting for the same answer.
		briefing, err := s.workbench.Query(context.WithoutCancel(r.Context()), target)
		if err != nil {
			return body{}, err
		}
		return asJSON(briefingAsJSON(target.Line.End(), briefing))
	})
}

func briefingAsJSON(position board.Position, briefing solverctl.Briefing) briefingJSON {
	shown := briefingJSON{
		Result: wire.ResultOf(position, briefing.Result), PliesExact: briefing.PliesExact,
		Variant: position.Variant().String(), FEN: position.FEN(), Solution: briefing.Solution,
		Verdict: "unknown", Replies: make([]replyJSON, len(briefing.Rows)),
	}
	if briefing.Verdict != board.Ongoing {
		shown.Verdict = briefing.Verdict.String()
	}
	if briefing.State.Closed() {
		shown.Gate = new(briefing.Gate.String())
	}
	if briefing.Opponent != nil {
		shown.Opponent = new(wire.ResultOf(position, *briefing.Opponent))
		if !briefing.State.Closed() {
			shown.Gate = new(briefing.Opponent.Gate.String())
		}
	}
	candidates := briefing.Advice.Candidates
	if len(candidates) > 0 {
		shown.Score = scoreOf(candidates[0])
	}
	for i, row := range briefing.Rows {
		shown.Replies[i].Reply = wire.ReplyOf(row)
		if scored := slices.IndexFunc(candidates, func(c advice.Candidate) bool { return c.Move == row.Move }); scored >= 0 {
			shown.Replies[i].Score = scoreOf(candidates[scored])
		}
	}
	return shown
}

func scoreOf(candidate advice.Candidate) *scoreJSON {
	score := &scoreJSON{Text: candidate.ScoreText(), Mate: candidate.Score.Mate, Depth: candidate.Depth}
	if score.Mate == 0 {
		score.Centipawns = &candidate.Score.Centipawns
	}
	return score
}
