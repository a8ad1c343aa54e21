package book

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"lastpiece/board"
	"lastpiece/board/plaintext"
)

// The limits of a .spec file. The record has five skipped branches.
const (
	maxSpecBytes = 1 << 20
	maxSkips     = 1000
	maxWinIn     = 1000
)

// A Spec describes a solution. Its winner is the side to move after the opening.
type Spec struct {
	Opening board.Line
	// Branch is the opening and the moves, if any, to which the work was confined.
	Branch board.Line
	Skips  []Skip
}

// A Skip is a branch that was left unsolved.
type Skip struct {
	// Line starts with the opening.
	Line board.Line
	// Plies is the length that is assumed from there, or 0 for an assumed draw.
	Plies board.Plies
}

// settings are the values of the section "meta", by their keys in lower case.
type settings map[string]setting

type setting struct {
	value string
	line  int
}

func (s setting) fault(err error) error { return fmt.Errorf("line %d: %w", s.line, err) }

// ReadSpec reads the text of a .spec file. Its error names the line.
func ReadSpec(r io.Reader) (Spec, error) {
	meta, err := readMeta(r)
	if err != nil {
		return Spec{}, err
	}
	if meta["opening"].value == "" {
		return Spec{}, errors.New(`there is no "opening" in a section [meta], so this is not a solution's .spec file`)
	}
	var spec Spec
	if spec.Opening, err = meta["opening"].movesAfter(board.Line{Start: board.Start(board.Antichess)}); err != nil {
		return Spec{}, err
	}
	if spec.Branch, err = meta["branch"].movesAfter(spec.Opening); err != nil {
		return Spec{}, err
	}
	size := meta[`branches_to_skip\size`]
	count, err := size.number(maxSkips)
	if err != nil {
		return Spec{}, err
	}
	for item := 1; item <= count; item++ {
		prefix := fmt.Sprintf(`branches_to_skip\%d\`, item)
		branch, winIn := meta[prefix+"branch"], meta[prefix+"win_in"]
		if branch.value == "" || winIn.value == "" {
			return Spec{}, size.fault(fmt.Errorf(`skipped branch %d of %d lacks its "branch" or its "win_in"`, item, count))
		}
		skip, err := readSkip(spec.Opening, branch, winIn)
		if err != nil {
			return Spec{}, err
		}
		spec.Skips = append(spec.Skips, skip)
	}
	return spec, nil
}

func readSkip(opening board.Line, branch, winIn setting) (skip Skip, err error) {
	if skip.Line, err = branch.movesAfter(opening); err != nil {
		return Skip{}, err
	}
	// The file counts the winner's moves from the start of the game.
	total, err := winIn.number(maxWinIn)
	if total > 0 {
		skip.Plies = board.Plies(2 * max(total-len(skip.Line.Moves)/2, 1))
	}
	return skip, err
}

func (s setting) movesAfter(line board.Line) (board.Line, error) {
	more, err := parseMoves(line.End(), s.value)
	if err == nil && len(line.Moves)+len(more.Moves) > board.MaxLinePlies {
		err = fmt.Errorf("the line is longer than the limit of %d plies", board.MaxLinePlies)
	}
	if err != nil {
		return board.Line{}, s.fault(err)
	}
	return line.Then(more.Moves...), nil
}

func (s setting) number(most int) (int, error) {
	if s.value == "" {
		return 0, nil
	}
	number, err := strconv.Atoi(s.value)
	if err != nil || number < 0 || number > most {
		return 0, s.fault(fmt.Errorf("expected a number from 0 to %d, found %.20q", most, s.value))
	}
	return number, nil
}

func readMeta(r io.Reader) (settings, error) {
	text, err := io.ReadAll(io.LimitReader(plaintext.NewReader(r), maxSpecBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxSpecBytes {
		return nil, fmt.Errorf("larger than the limit of %d MiB", maxSpecBytes>>20)
	}
	meta, inMeta := settings{}, false
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		line = strings.TrimSpace(line)
		if section, opens := strings.CutPrefix(line, "["); opens {
			inMeta = strings.EqualFold(strings.Trim(section, "] \t"), "meta")
			continue
		}
		if !inMeta || line == "" || line[0] == ';' || line[0] == '#' {
			continue
		}
		key, value, isSetting := strings.Cut(line, "=")
		key = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "/", `\`)
		found := setting{strings.Trim(value, "\" \t"), i + 1}
		if !isSetting {
			return nil, found.fault(fmt.Errorf("expected key=value, found %.40q", line))
		}
		if earlier, repeated := meta[key]; repeated && earlier.value != found.value {
			return nil, found.fault(fmt.Errorf("%.40q contradicts line %d", key, earlier.line))
		}
		meta[key] = found
	}
	return meta, nil
}
