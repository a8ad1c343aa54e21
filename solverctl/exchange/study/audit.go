package study

import (
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/solverctl/exchange/watkins"
)

// A chapter of an audit has so few lines that, with a remark on each, it stays within Lichess's limit of characters.
const auditLinesPerChapter = 400

// WriteAudit writes an audit as PGN: the longest line of each reply, then the lines that do not win.
// It writes every line, even if that takes more chapters than one Lichess study holds.
func WriteAudit(w io.Writer, name string, report *watkins.Report) (chapters int, err error) {
	study := auditStudy{title: clip("Audit of "+name, maxNameCharacters), winner: report.Winner}
	defended := report.Defended.End()
	for _, reply := range report.Replies {
		remark := fmt.Sprintf("The longest line after %s: #%d. Size: %s.",
			defended.NumberedSAN(reply.Move), defended.EndsOnMove(reply.Plies), humanize.Comma(int64(reply.Size)))
		if reply.Unchecked {
			remark += " Some endings are not played out."
		}
		study.add("Longest lines", reply.Longest, remark)
	}
	for _, draw := range report.Draws.Listed {
		study.add("50-move draws", draw.Line, fmt.Sprintf("Drawn: %s.", draw.Flaw))
	}
	for _, gap := range report.Gaps.Listed {
		study.add("Other flaws", gap.Line, fmt.Sprintf("Flaw: %s.", gap.Flaw))
	}
	if len(study.games) == 0 {
		study.add("Longest lines", report.Defended, "The proof ends here.")
	}
	for _, game := range study.games {
		if err := pgn.Write(w, game); err != nil {
			return 0, err
		}
	}
	return len(study.games), nil
}

type auditStudy struct {
	title  string
	winner board.Color
	games  []*pgn.Game
	// These describe the last chapter. part counts the chapters of its subject.
	subject            string
	part, lines, moves int
}

// add merges a line into the last chapter, or starts another.
func (s *auditStudy) add(subject string, line board.Line, remark string) {
	if subject != s.subject {
		s.subject, s.part = subject, 0
	}
	if s.part == 0 || s.lines == auditLinesPerChapter || s.moves+len(line.Moves) > LichessLimits.Moves {
		s.startChapter(line.Start)
	}
	s.lines++
	game := s.games[len(s.games)-1]
	next, comments := &game.Moves, &game.Comments
	for _, move := range line.Moves {
		i := slices.IndexFunc(*next, func(n *pgn.Node) bool { return n.Move == move })
		if i < 0 {
			i, *next = len(*next), append(*next, &pgn.Node{Move: move})
			s.moves++
		}
		node := (*next)[i]
		next, comments = &node.Next, &node.Comments
	}
	*comments = append(*comments, remark)
}

func (s *auditStudy) startChapter(start board.Position) {
	s.part, s.lines, s.moves = s.part+1, 0, 0
	name := s.subject
	if s.part > 1 {
		name = fmt.Sprintf("%s (%d)", name, s.part)
	}
	s.games = append(s.games, &pgn.Game{Start: start, Tags: []pgn.Tag{
		{Name: "Event", Value: s.title},
		{Name: "ChapterName", Value: name},
		{Name: "Annotator", Value: "Lastpiece"},
		{Name: "Orientation", Value: s.winner.String()},
	}})
}
