package pgn

import (
	"errors"
	"fmt"
	"strings"

	"lastpiece/board"
)

// A placedTag is a tag's value and its line.
type placedTag struct {
	value string
	line  int
}

// readTags fills in a game's tags, its first position, and the result that the tags give.
func (r *reader) readTags(game *Game) error {
	seen := map[string]placedTag{}
	for count, lastLine := 0, r.line; r.next == '['; r.skipBlanks() {
		name := strings.ToLower(leadingTagName(r.preview()))
		earlier, repeated := seen[name]
		if repeated && r.line > lastLine+1 {
			break // this game has no moves, and the tag opens the next
		}
		count++
		if count > maxTags {
			return r.errorf("more than the limit of %d tags", maxTags)
		}
		tag, err := r.readTag()
		if err != nil {
			r.spoil(r.line, err)
			r.takeLine()
		}
		lastLine = r.line
		seen[name] = placedTag{tag.Value, r.line}
		if !isDerivedTag(tag.Name) {
			game.Tags = append(game.Tags, tag)
		} else if repeated && earlier.value != tag.Value {
			r.spoil(r.line, fmt.Errorf("this %s tag contradicts the one on line %d", tag.Name, earlier.line))
		}
	}
	game.Result, _ = parseResult(strings.TrimSpace(seen["result"].value))
	game.Start = r.setUp(seen["variant"], seen["fen"], seen["setup"])
	return nil
}

// isDerivedTag reports whether a Game holds the tag's meaning in another field.
func isDerivedTag(name string) bool {
	switch strings.ToLower(name) {
	case "variant", "fen", "setup", "result":
		return true
	}
	return false
}

func leadingTagName(line string) string {
	name := strings.TrimLeft(line, "[ \t")
	return name[:len(name)-len(strings.TrimLeftFunc(name, isTagNameLetter))]
}

func (r *reader) readTag() (Tag, error) {
	isSpace := func(c rune) bool { return c != '\n' && isBlank(c) }
	r.take()
	r.takeWhile(isSpace)
	name := r.takeWhile(isTagNameLetter)
	r.takeWhile(isSpace)
	if name == "" || r.next != '"' {
		return Tag{}, errors.New(`a tag must read [Name "value"]`)
	}
	r.take()
	var value strings.Builder
	for r.next != end && r.next != '\n' {
		switch c := r.take(); {
		case c == '\\' && (r.next == '"' || r.next == '\\'):
			value.WriteRune(r.take())
		case c == '"':
			// Many programs leave quotes unescaped, so only one before the bracket ends the value.
			spaces := r.takeWhile(isSpace)
			if r.next == ']' {
				r.take()
				return Tag{name, oneLine(value.String())}, nil
			}
			value.WriteString(`"` + spaces)
		default:
			value.WriteRune(c)
		}
	}
	return Tag{}, fmt.Errorf(`the %.40s tag is not closed with "]`, name)
}

// setUp gives the first position, or spoils the game.
func (r *reader) setUp(variantTag, fenTag, setUpTag placedTag) board.Position {
	variant, name := r.untagged, strings.ToLower(strings.TrimSpace(variantTag.value))
	parse := board.ParseFEN
	switch name {
	case "":
		parse = board.ParsePosition
	case "antichess", "anti-chess", "suicide", "giveaway":
		variant = board.Antichess
	case "atomic":
		variant = board.Atomic
	default:
		r.spoil(variantTag.line, fmt.Errorf("the variant %.40q is %w", variantTag.value, ErrOtherVariant))
	}
	r.hasVariant = name != ""
	fields := strings.Fields(fenTag.value)
	if len(fields) == 0 {
		if strings.TrimSpace(setUpTag.value) == "1" {
			r.spoil(setUpTag.line, errors.New("the SetUp tag announces a position, and no FEN tag gives it"))
		}
		return board.Start(variant)
	}
	start, err := parse(variant, fenTag.value)
	if err != nil {
		r.spoil(fenTag.line, err)
	}
	// Programs write the rights into the initial position by habit. Anywhere else, giveaway means them.
	if name == "giveaway" && len(fields) > 2 && fields[2] != "-" && start != board.Start(variant) {
		r.spoil(fenTag.line, errors.New("this giveaway position has castling rights, and antichess has no castling"))
	}
	return start
}
