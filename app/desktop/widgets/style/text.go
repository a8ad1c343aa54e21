package style

import (
	"sort"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// maxShownRunes is more than a screen's width holds. It keeps a line of thousands of moves cheap to measure.
const maxShownRunes = 400

// Fit shortens text to a width with an ellipsis. With keepEnd it drops the start, which suits a line of moves.
func Fit(text string, width, size float32, face fyne.TextStyle, keepEnd bool) string {
	runes := []rune(text)
	if len(runes) <= maxShownRunes && fyne.MeasureText(text, size, face).Width <= width {
		return text
	}
	cut := func(kept int) string {
		if keepEnd {
			return "…" + string(runes[len(runes)-kept:])
		}
		return string(runes[:kept]) + "…"
	}
	tooMany := sort.Search(min(len(runes), maxShownRunes), func(kept int) bool {
		return fyne.MeasureText(cut(kept), size, face).Width > width
	})
	if tooMany == 0 {
		return ""
	}
	return cut(tooMany - 1)
}

// A Hint is muted text, such as what an empty panel says.
type Hint struct {
	widget.RichText
	segment *widget.TextSegment
}

// NewHint is a hint that wraps.
func NewHint(text string, align fyne.TextAlign) *Hint {
	h := &Hint{segment: &widget.TextSegment{Text: text, Style: widget.RichTextStyle{ColorName: Muted, Alignment: align, SizeName: theme.SizeNameText}}}
	h.Segments, h.Wrapping = []widget.RichTextSegment{h.segment}, fyne.TextWrapWord
	h.Scroll = fyne.ScrollNone
	h.ExtendBaseWidget(h)
	return h
}

// SetText changes the text, and costs nothing when it is the same.
func (h *Hint) SetText(text string) {
	if text != h.segment.Text {
		h.segment.Text = text
		h.Refresh()
	}
}
