package board

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
)

// ErrLinkToGame is the error for a link that does not spell a position out. Lastpiece fetches nothing.
var ErrLinkToGame = errors.New("only a link to Lichess's analysis board or editor holds a position: " +
	"for a game or a study, download its PGN and import that")

// IsLink reports whether text begins with a web address.
func IsLink(text string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	return strings.Contains(first, ".") && (strings.Contains(first, "://") || strings.Contains(strings.ToLower(first), "lichess.org/"))
}

// readLink gives the variant and the FEN in a link to Lichess's analysis board or editor. Either may be empty.
func readLink(text string) (variant, fen string, err error) {
	_, local, _ := strings.Cut(strings.TrimFunc(text, func(r rune) bool { return isBlank(r) || isQuote(r) || r == '>' }), ".org/")
	address, err := url.Parse("/" + local)
	if err != nil {
		return "", "", errors.New("the link is damaged")
	}
	page, fen, _ := strings.Cut(strings.Trim(address.Path, "/"), "/")
	// A variant's name is told from a FEN's first rank by what is left: eight ranks, or nothing.
	if name, rest, _ := strings.Cut(fen, "/"); rest == "" || strings.Count(rest, "/") >= 7 {
		variant, fen = name, rest
	}
	if !strings.Contains(strings.ToLower(text), "lichess.org/") || page != "analysis" && page != "editor" || strings.HasPrefix(address.Path, "/analysis/pgn") {
		return "", "", ErrLinkToGame
	}
	query, err := url.ParseQuery(address.RawQuery)
	if err != nil {
		return "", "", errors.New("the link is damaged")
	}
	if named := query.Get("variant"); variant != "" && named != "" && named != variant || fen != "" && query.Has("fen") {
		return "", "", errors.New("the link names two variants or two positions")
	}
	return cmp.Or(variant, query.Get("variant")), cmp.Or(fen, query.Get("fen")), nil
}
