package plaintext_test

import (
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"lastpiece/board/plaintext"
)

func FuzzLines(f *testing.F) {
	for _, seed := range []string{"a\rb\r", "a\r\n\r\nb\r\n", "\r\r\n\n", "a\n\nb", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || len(text) > 1000 {
			return
		}
		var got, want []string
		for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
			want = append(want, strings.TrimSuffix(line, "\n"))
		}
		lines := plaintext.Lines(iotest.OneByteReader(strings.NewReader("\ufeff" + text)))
		for lines.Scan() {
			got = append(got, lines.Text())
		}
		if !slices.Equal(got, want) || lines.Err() != nil {
			t.Errorf("got %q, %v; want %q", got, lines.Err(), want)
		}
	})
}
