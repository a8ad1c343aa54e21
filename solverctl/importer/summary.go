package importer

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/solution"
)

// Imported says what an import did.
type Imported struct {
	File   string
	Format format.Format
	// New, Better and Known count the file's positions that are proven now: those that had no proof, those whose
	// proof got shorter, and the rest. Table positions do not count.
	New, Better, Known board.Positions
	// Assumed counts the lengths that were newly taken on the file's word.
	Assumed board.Positions
	// Unproven counts the file's positions whose move is not proven, for a flaw or an unfinished line below them.
	Unproven board.Positions
	// Decisions counts the new ones, notes included, and Clashes those of them that went to review.
	Decisions, Clashes int64
	// Taken lists those decisions. ID names the import for Undo, and is zero if there are none.
	Taken []record.Decision
	ID    record.ImportID
	// Suggestions counts the decisions that went to review and were not taken.
	Suggestions int64
	// Rejected counts the flaws that were left out, and Reasons gives the first few, each with its place.
	Rejected int64
	Reasons  []string
	// Solutions are those that the file speaks of, and the others that it has changed.
	Solutions []ImportedSolution
	// Games are the plain games of a PGN file.
	Games []ImportedGame
	// LeftOut are the games of a PGN file that could not be read.
	LeftOut []LeftOutGame
}

// A LeftOutGame is a game that an import passed over. Game and Line count from 1.
type LeftOutGame struct {
	Game, Line int
	Reason     string
}

// An ImportedSolution is a solution with where its root stood before the import, and stands after it.
type ImportedSolution struct {
	Target solution.Target
	// Started says that the import started the solution.
	Started       bool
	Before, After solution.Result
	// Part is nil unless the file begins somewhere below the root.
	Part *ImportedPart
}

// An ImportedPart is where a file begins, and how that position stands after the import.
type ImportedPart struct {
	Line  board.Line
	After solution.Result
}

// listedReasons keeps the summary of a file full of flaws readable.
const listedReasons = 20

func (i *Imported) reject(format string, args ...any) {
	i.Rejected++
	if len(i.Reasons) < listedReasons {
		i.Reasons = append(i.Reasons, fmt.Sprintf(format, args...))
	}
}

// String sums the import up in one line, such as "120 new positions, 3 better, 1 rejected".
func (i Imported) String() string {
	var parts []string
	for _, part := range []struct {
		count            int64
		singular, plural string
	}{
		{int64(i.New), "new position", ""}, {int64(i.Better), "better", "better"}, {int64(i.Known), "already known", "already known"},
		{int64(i.Assumed), "assumed length", ""}, {int64(i.Unproven), "not proven", "not proven"},
		{i.Decisions, "new decision", ""}, {i.Clashes, "clash for review", "clashes for review"},
		{i.Suggestions, "suggestion for review", "suggestions for review"},
		{i.Rejected, "rejected", "rejected"}, {int64(len(i.Games)), "game", ""},
		{int64(len(i.LeftOut)), "game left out", "games left out"},
	} {
		if part.count > 0 {
			parts = append(parts, humanize.Comma(part.count)+" "+english.PluralWord(int(part.count), part.singular, part.plural))
		}
	}
	if len(parts) == 0 {
		return "nothing new"
	}
	return strings.Join(parts, ", ")
}

// Details are the lines that go below String: one for each solution, reason and game.
func (i Imported) Details() (lines []string) {
	for _, solution := range i.Solutions {
		lines = append(lines, solution.String())
	}
	for _, reason := range i.Reasons {
		lines = append(lines, "Rejected: "+reason)
	}
	if more := i.Rejected - int64(len(i.Reasons)); more > 0 {
		lines = append(lines, fmt.Sprintf("Rejected: %s more", humanize.Comma(more)))
	}
	for _, game := range i.LeftOut {
		lines = append(lines, fmt.Sprintf("Left out: game %d, line %d: %s", game.Game, game.Line, game.Reason))
	}
	for _, game := range i.Games {
		lines = append(lines, game.String())
	}
	return lines
}

func (s ImportedSolution) stands(r solution.Result) string { return standsAt(s.Target.Line, r) }

func standsAt(line board.Line, r solution.Result) string {
	return strings.TrimSpace(r.State.String() + " " + r.Headline(line.End()))
}

// String is as in "1.e3 g6: proven #19, was open".
func (s ImportedSolution) String() string {
	text := s.Target.Solution + ": " + s.stands(s.After)
	switch {
	case s.Started:
		text += ", a new solution"
	case s.stands(s.Before) != s.stands(s.After):
		text += ", was " + s.stands(s.Before)
	default:
		text += ", as before"
	}
	if s.Part != nil {
		end := s.Part.Line.End()
		text += fmt.Sprintf("; its branch %s is %s", solution.DefaultName(solution.Target{Line: s.Part.Line, Winner: end.Turn()}), standsAt(s.Part.Line, s.Part.After))
	}
	return text
}
