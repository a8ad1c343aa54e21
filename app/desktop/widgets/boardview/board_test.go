package boardview

import (
	"image"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"lastpiece/board"
)

type table struct {
	*Board
	played []string
}

func newTable(t *testing.T, variant board.Variant, fen string) *table {
	t.Helper()
	test.NewTempApp(t)
	position, err := board.ParseFEN(variant, fen)
	if err != nil {
		t.Fatal(err)
	}
	b := &table{Board: New()}
	b.OnMove = func(move board.Move) { b.played = append(b.played, move.String()) }
	b.Resize(fyne.NewSize(500, 403))
	b.SetPosition(position, board.NoMove)
	return b
}

func (b *table) event(name string, button desktop.MouseButton) *desktop.MouseEvent {
	square, _ := board.ParseSquare(name)
	return &desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: b.Centre(square)}, Button: button}
}

func (b *table) click(names ...string) {
	for _, name := range names {
		b.MouseDown(b.event(name, desktop.MouseButtonPrimary))
		b.MouseUp(b.event(name, desktop.MouseButtonPrimary))
	}
}

// drag sends what Fyne sends, in its order.
func (b *table) drag(from, to string) {
	end := b.event(to, desktop.MouseButtonPrimary)
	b.MouseDown(b.event(from, desktop.MouseButtonPrimary))
	b.Dragged(&fyne.DragEvent{PointEvent: end.PointEvent})
	b.MouseUp(end)
	b.DragEnd()
}

func TestOnlyLegalMovesAreReported(t *testing.T) {
	const (
		forced    = "8/8/8/3p4/4P3/8/8/R7 w"
		promoting = "7r/P7/8/8/8/8/8/8 w"
	)
	for name, c := range map[string]struct {
		variant board.Variant
		fen     string
		act     func(*table)
		want    []string
	}{
		"two clicks":            {board.Antichess, forced, func(b *table) { b.click("e4", "d5") }, []string{"e4d5"}},
		"a drag":                {board.Antichess, forced, func(b *table) { b.drag("e4", "d5") }, []string{"e4d5"}},
		"flipped":               {board.Antichess, forced, func(b *table) { b.Flip(); b.drag("e4", "d5") }, []string{"e4d5"}},
		"another piece first":   {board.Antichess, forced, func(b *table) { b.click("a1", "e4", "d5") }, []string{"e4d5"}},
		"a capture is forced":   {board.Antichess, forced, func(b *table) { b.click("e4", "e5"); b.drag("a1", "a2") }, nil},
		"a second click drops":  {board.Antichess, forced, func(b *table) { b.click("e4", "e4", "d5") }, nil},
		"the other side":        {board.Antichess, forced, func(b *table) { b.drag("d5", "e4") }, nil},
		"promotion to queen":    {board.Antichess, promoting, func(b *table) { b.click("a7", "a8", "a8") }, []string{"a7a8q"}},
		"promotion to king":     {board.Antichess, promoting, func(b *table) { b.drag("a7", "a8"); b.click("a4") }, []string{"a7a8k"}},
		"Black's promotion":     {board.Antichess, "7R/8/8/8/8/8/p7/8 b", func(b *table) { b.click("a2", "a1", "a5") }, []string{"a2a1k"}},
		"promotion called off":  {board.Antichess, promoting, func(b *table) { b.click("a7", "a8", "e4", "a8") }, nil},
		"no king in atomic":     {board.Atomic, "7k/P7/8/8/8/8/8/7K w", func(b *table) { b.click("a7", "a8", "a4") }, nil},
		"castling by the rook":  {board.Atomic, "4k3/8/8/8/8/8/8/R3K2R w KQ", func(b *table) { b.drag("e1", "a1") }, []string{"e1c1"}},
		"a drawn game is still": {board.Antichess, "7r/8/8/8/8/8/8/R7 w - - 100 80", func(b *table) { b.drag("a1", "a2") }, nil},
	} {
		b := newTable(t, c.variant, c.fen)
		c.act(b)
		if !slices.Equal(b.played, c.want) {
			t.Errorf("%s: played %v, want %v", name, b.played, c.want)
		}
	}
}

func TestTheRightButtonDrawsAndRubsOut(t *testing.T) {
	b := newTable(t, board.Antichess, "7r/8/8/8/8/8/8/R7 w")
	draw := func(from, to string) {
		b.MouseDown(b.event(from, desktop.MouseButtonSecondary))
		b.MouseUp(b.event(to, desktop.MouseButtonSecondary))
	}
	inked := func(x, y int) bool {
		_, _, _, alpha := b.scene.arrowLayer.Generator(400, 400).At(x, y).RGBA()
		return alpha > 0
	}
	draw("a1", "a4")
	draw("h8", "h8")
	if !inked(25, 300) || !inked(352, 25) || inked(375, 25) || inked(200, 200) {
		t.Error("the arrow and the ring are not where they were drawn")
	}
	draw("a1", "a4")
	if inked(25, 300) || !inked(352, 25) {
		t.Error("drawing the arrow again did not rub out just that")
	}
	b.click("e4")
	if inked(352, 25) {
		t.Error("a click did not rub out the ring")
	}
}

func TestSquaresAreWholePixels(t *testing.T) {
	for _, scale := range []float32{1, 1.25, 1.5, 2} {
		g := newGrid(fyne.NewSize(517, 611), scale, board.White)
		if pixels := g.cell * scale; pixels-float32(int(pixels+0.001)) > 0.001 || 8*g.cell > 517 || 8*g.cell < 509 {
			t.Errorf("at scale %v a square is %v pixels", scale, pixels)
		}
	}
}

func TestEveryPieceHasADrawingOfItsOwn(t *testing.T) {
	var drawn []*image.RGBA
	for _, side := range []board.Color{board.White, board.Black} {
		for role := board.Pawn; role <= board.King; role++ {
			picture := sprite(board.Piece{Role: role, Color: side}, 64)
			base := picture.RGBAAt(28, 53)
			if base.A != 255 || (base.R > 128) != (side == board.White) {
				t.Errorf("the base of the %s %s is %v", side, role, base)
			}
			if slices.ContainsFunc(drawn, func(other *image.RGBA) bool { return slices.Equal(other.Pix, picture.Pix) }) {
				t.Errorf("the %s %s looks like another piece", side, role)
			}
			drawn = append(drawn, picture)
		}
	}
}
