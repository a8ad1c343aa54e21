package board

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A record is what a FEN or a line of EPD states, still as text. What it leaves out is empty.
type record struct {
	fields  [6]string
	variant string
}

// epdFields is how many of a FEN's fields stand before EPD's operations.
const epdFields = 4

var (
	// untilSemicolon passes over a semicolon in a quoted operand.
	untilSemicolon = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\s"[^"]*"|[^;])+`) })
	// usualOpcodes need no semicolon to be told from a mistyped field.
	usualOpcodes = []string{"am", "bm", "c0", "dm", "fmvn", "hmvc", "id", "pv", "variant"}
)

// read splits text into fields, and takes from the operations after them what bears on the game.
func (r *record) read(text string) error {
	parts, closed := []string{text}, strings.Contains(text, ";")
	if closed {
		parts = untilSemicolon().FindAllString(strings.TrimSpace(text), -1)
	}
	for i, part := range parts {
		operation := strings.FieldsFunc(part, func(c rune) bool { return isBlank(c) || isQuote(c) || c == '_' })
		for field := 0; i == 0 && len(operation) > 0; field++ {
			word := operation[0]
			if field >= epdFields && (closed && isOpcode(word) || slices.Contains(usualOpcodes, word)) {
				break
			}
			if field >= epdFields && strings.Contains(word, "+") {
				return fmt.Errorf("%s counts checks, and three-check is not a variant that Lastpiece plays", quote(word))
			}
			if field == len(r.fields) {
				return fmt.Errorf("%s follows the sixth and last field", quote(word))
			}
			r.fields[field], operation = word, operation[1:]
		}
		if len(operation) > 0 {
			if err := r.apply(operation[0], strings.Join(operation[1:], " ")); err != nil {
				return err
			}
		}
	}
	return nil
}

func isOpcode(word string) bool { return unicode.IsLetter(rune(word[0])) }

func (r *record) apply(opcode, operands string) error {
	stated := map[string]*string{"hmvc": &r.fields[4], "fmvn": &r.fields[5], "variant": &r.variant}[strings.ToLower(opcode)]
	switch {
	case !isOpcode(opcode) || r.fields[epdFields-1] == "":
		return fmt.Errorf("%s is not an EPD operation after four fields", quote(opcode))
	case strings.EqualFold(opcode, "moves"):
		return fmt.Errorf("moves follow the position: give %s apart from it", quote(operands))
	case stated == nil:
	case *stated != "" && *stated != operands:
		return fmt.Errorf("%s is %s, which contradicts %s before it", opcode, quote(operands), quote(*stated))
	default:
		*stated = operands
	}
	return nil
}
