package pgn

import (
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
		if count++; count > maxTags {
			return r.errorf("more than the limit of %d tags", maxTags)
		}
		tag, err := r.readTag()
		if err != nil {
			return err
		}
		lastLine = r.line
		seen[name] = placedTag{tag.Value, r.line}
		if !isDerivedTag(tag.Name) {
			game.Tags = append(game.Tags, tag)
		} else if repeated && earlier.value != tag.Value {
			return r.errorf("this %s tag contradicts the one on line %d", tag.Name, earlier.line)
		}
	}
	game.Result, _ = parseResult(strings.TrimSpace(seen["result"].value))
	return r.setUp(game, seen["variant"], seen["fen"])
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
		return Tag{}, r.errorf(`a tag must read [Name "value"]`)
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
	return Tag{}, r.errorf(`the %.40s tag is not closed with "]`, name)
}

func (r *reader) setUp(game *Game, variantTag, fenTag placedTag) error {
	variant := r.untagged
	switch strings.ToLower(strings.TrimSpace(variantTag.value)) {
	case "":
	case "antichess", "anti-chess", "suicide", "giveaway":
		variant = board.Antichess
	case "atomic":
		variant = board.Atomic
	default:
		return r.atLine(variantTag.line, fmt.Errorf("the variant %.40q is %w", variantTag.value, ErrOtherVariant))
	}
	if strings.TrimSpace(fenTag.value) == "" {
		game.Start = board.Start(variant)
		return nil
	}
	var err error
	if game.Start, err = board.ParseFEN(variant, fenTag.value); err != nil {
		return r.atLine(fenTag.line, err)
	}
	return nil
}
