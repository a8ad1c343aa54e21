package uci

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An option is a setting that an engine declares.
type option struct {
	name, kind string
	low, high  int
	choices    []string
}

// optionKey is a name as engines compare it.
func optionKey(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }

// parseOption reads the words that follow "option".
func parseOption(words []string) (option, bool) {
	kind := slices.Index(words, "type")
	if kind < 2 || kind == len(words)-1 || words[0] != "name" {
		return option{}, false
	}
	declared := option{name: strings.Join(words[1:kind], " "), kind: words[kind+1], low: -1 << 31, high: 1<<31 - 1}
	rest := " " + strings.Join(words[kind+2:], " ")
	declared.choices = strings.Split(rest, " var ")[1:]
	for field, limit := range map[string]*int{"min": &declared.low, "max": &declared.high} {
		if at := slices.Index(words[kind:len(words)-1], field); at >= 0 {
			if value, err := strconv.Atoi(words[kind+at+1]); err == nil {
				*limit = value
			}
		}
	}
	return declared, true
}

// accept gives a value as the engine spells it. Engines ignore a bad value in silence, so it is refused here.
func (o option) accept(value string) (string, error) {
	value = strings.TrimSpace(value)
	choices := o.choices
	switch o.kind {
	case "spin":
		if number, err := strconv.Atoi(value); err != nil || number < o.low || number > o.high {
			return "", fmt.Errorf("takes a number from %d to %d", o.low, o.high)
		}
		return value, nil
	case "check":
		choices = []string{"true", "false"}
	case "combo":
	default:
		return value, nil
	}
	at := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, value) })
	if at < 0 {
		return "", fmt.Errorf("takes one of: %.200s", strings.Join(choices, ", "))
	}
	return choices[at], nil
}
