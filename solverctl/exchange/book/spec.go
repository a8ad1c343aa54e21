package book

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"gopkg.in/ini.v1"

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

type setting struct{ key, value string }

func (s setting) fault(err error) error { return fmt.Errorf("%.60s: %w", s.key, err) }

// ReadSpec reads the text of a .spec file. Its error names the key.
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
	// Qt writes backslashes into keys, and nothing that would need the format's other features.
	options := ini.LoadOptions{Insensitive: true, AllowShadows: true, IgnoreContinuation: true, IgnoreInlineComment: true, KeyValueDelimiters: "="}
	file, err := ini.LoadSources(options, bytes.ReplaceAll(text, []byte("\r"), []byte("\n")))
	if err != nil {
		return nil, fmt.Errorf("a line is not of the form [section] or key=value: %.80q", strings.TrimSpace(err.Error()))
	}
	meta := settings{}
	for _, key := range file.Section("meta").Keys() {
		found := setting{strings.ReplaceAll(key.Name(), "/", `\`), key.Value()}
		if earlier, repeated := meta[found.key]; len(key.ValueWithShadows()) > 1 || repeated && earlier != found {
			return nil, found.fault(errors.New("it is given twice, with different values"))
		}
		meta[found.key] = found
	}
	return meta, nil
}
