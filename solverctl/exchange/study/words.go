package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lastpiece/board"
	"lastpiece/board/pgn"
)

// A scribe words a divided tree. chapters.go reserves room for these words: change the two together.
type scribe struct {
	tree     *studyTree
	chapters []chapter
	name     string
	summary  Summary
	// leadsIn holds the nodes through which the chapter at hand gets to its own.
	leadsIn map[*studyNode]bool
}

// An import knows our studies by these.
const (
	annotator        = "Lastpiece"
	mainLineSentence = "The main line is the longest defence."
)

// studyOf counts from 1.
func (s *scribe) studyOf(index chapterIndex) int { return int(index)/s.tree.limits.Chapters + 1 }

// reference names a chapter to the reader of another.
func (s *scribe) reference(to, from chapterIndex) string {
	chapter := fmt.Sprintf("chapter %d", int(to)%s.tree.limits.Chapters+1)
	if s.studyOf(to) != s.studyOf(from) {
		return fmt.Sprintf("study %d, %s", s.studyOf(to), chapter)
	}
	return chapter
}

func (s *scribe) game(index chapterIndex) *pgn.Game {
	start, event := s.chapters[index].start, s.title()
	if s.summary.Studies > 1 {
		event += fmt.Sprintf(" (%d of %d)", s.studyOf(index), s.summary.Studies)
	}
	s.leadsIn = map[*studyNode]bool{}
	for _, branch := range s.chapters[index].branches {
		for _, n := range branch.path() {
			s.leadsIn[n] = true
		}
	}
	game := &pgn.Game{
		Tags: []pgn.Tag{
			{Name: "Event", Value: event},
			{Name: "ChapterName", Value: s.chapterName(index)},
			{Name: "Annotator", Value: annotator},
			{Name: "Orientation", Value: s.tree.solution.Winner().String()},
		},
		Start: start.position,
		Moves: s.movesAfter(start, index),
	}
	if index == 0 {
		game.Comments = []string{strings.Join(slices.Concat(s.introduction(), s.remarks(start, index)), " ")}
	}
	return game
}

func (s *scribe) title() string {
	variant := s.tree.root.position.Variant()
	return clip(cmp.Or(strings.TrimSpace(s.name), movetext(s.tree.root.path()), variant.Title()+" position"), maxNameCharacters)
}

func (s *scribe) introduction() []string {
	root, winner := s.tree.root, s.tree.solution.Winner().Title()
	if len(root.options) == 0 {
		return []string{winner + " wins."}
	}
	sentences := []string{
		fmt.Sprintf("%s: %s wins by move %d against every defence.", pgn.Prose(s.title()), winner, s.headline()),
		mainLineSentence,
		"The number after a winning move is the most moves that the win can take, counting that one.",
	}
	if len(s.tree.open) > 0 {
		open := make([]string, len(s.tree.open))
		for i, move := range s.tree.open {
			open[i] = root.position.SAN(move)
		}
		sentences[0] = fmt.Sprintf("%s: unfinished. %s wins by move %d against the defences shown. Still open: %s.",
			pgn.Prose(s.title()), winner, s.headline(), strings.Join(open, ", "))
	}
	if omissions := s.summary.Omissions(); omissions != "" {
		sentences = append(sentences, omissions)
	}
	return sentences
}

func (s *scribe) headline() board.MoveNumber {
	root := s.tree.root
	if len(root.options) == 0 {
		return root.position.EndsOnMove(0)
	}
	return root.position.EndsOnMove(root.options[0].plies)
}

// chapterName is the defences that set a chapter apart from the main line.
func (s *scribe) chapterName(index chapterIndex) string {
	if index == 0 {
		suffix := fmt.Sprintf(": %s wins, #%d", s.tree.solution.Winner().Title(), s.headline())
		if len(s.tree.open) > 0 {
			suffix = ": unfinished"
		}
		return clip(s.title(), maxNameCharacters-len(suffix)) + suffix
	}
	branches := s.chapters[index].branches
	var turnings, subjects []string
	for _, n := range branches[0].parent.path() {
		if n.parent.next[0] != n {
			turnings = append(turnings, n.numbered())
		}
	}
	for _, branch := range branches {
		subjects = append(subjects, branch.numbered())
	}
	if len(subjects) > 3 {
		subjects = append(subjects[:2], fmt.Sprintf("%d more", len(subjects)-2))
	}
	name := []rune(strings.Join(append(turnings, strings.Join(subjects, ", ")), " › "))
	if excess := len(name) - maxNameCharacters; excess > 0 {
		return "…" + string(name[excess+1:])
	}
	return string(name)
}

func (s *scribe) movesAfter(n *studyNode, index chapterIndex) []*pgn.Node {
	var moves []*pgn.Node
	for _, child := range s.tree.children(n) {
		if child.chapter != index && !s.leadsIn[child] {
			continue
		}
		move := &pgn.Node{Move: child.move, Next: s.movesAfter(child, index)}
		sentences := s.remarks(child, index)
		if child.wins > 0 && len(sentences) == 0 {
			sentences = []string{fmt.Sprintf("#%d", child.wins.Moves())}
		} else if child.wins > 0 {
			sentences = slices.Insert(sentences, 0, fmt.Sprintf("#%d.", child.wins.Moves()))
		}
		if len(sentences) > 0 {
			move.Comments = []string{strings.Join(sentences, " ")}
		}
		moves = append(moves, move)
	}
	return moves
}

// remarks say where to find the moves after a node that its own chapter does not show.
func (s *scribe) remarks(n *studyNode, index chapterIndex) (sentences []string) {
	if n.chapter != index {
		return nil
	}
	if n.transposition != nil && n.transposition.chapter == index {
		sentences = append(sentences, fmt.Sprintf("Transposes to %s.", n.route))
	} else if n.transposition != nil {
		sentences = append(sentences, fmt.Sprintf("Transposes to %s (%s).", n.route, s.reference(n.transposition.chapter, index)))
	}
	for _, child := range s.tree.children(n) {
		if child.chapter != index {
			sentences = append(sentences, fmt.Sprintf("%s: %s.", child.numbered(), s.reference(child.chapter, index)))
		}
	}
	switch cut := s.tree.cut(n); {
	case len(cut) == 0:
	case n.depth == s.tree.horizon && n.wins > 0:
		sentences = append(sentences, "Cut here.")
	case n.depth == s.tree.horizon || n.trimmed:
		sentences = append(sentences, fmt.Sprintf("Cut here: %s, #%d.", n.position.SAN(cut[0].move), cut[0].plies.Moves()))
	case len(cut) == 1:
		sentences = append(sentences, fmt.Sprintf("Cut: %s, #%d.", n.position.SAN(cut[0].move), (cut[0].plies-1).Moves()))
	default:
		sentences = append(sentences, fmt.Sprintf("Cut: %d more defences, none longer than #%d.", len(cut), (cut[0].plies-1).Moves()))
	}
	return sentences
}

// path is the moves from the top to a node.
func (n *studyNode) path() (path []*studyNode) {
	for ; n.parent != nil; n = n.parent {
		path = append(path, n)
	}
	slices.Reverse(path)
	return path
}

func clip(text string, characters int) string {
	if runes := []rune(text); len(runes) > characters {
		return string(runes[:characters-1]) + "…"
	}
	return text
}
