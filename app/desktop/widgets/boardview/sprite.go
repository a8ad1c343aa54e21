package boardview

import (
	"image"
	"strings"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"

	"lastpiece/assets"
	"lastpiece/board"
)

// maxSprites bounds the cache, which gains a set of pieces at every size that a resized window passes through.
const maxSprites = 96

type spriteKey struct {
	piece  board.Piece
	pixels int
}

// Fyne parses an SVG again whenever an image changes its drawing, which is too slow for stepping through a line.
var sprites = struct {
	sync.Mutex
	drawn map[spriteKey]*image.RGBA
}{drawn: map[spriteKey]*image.RGBA{}}

// NewTile is a piece on a light square.
func NewTile(piece board.Piece) fyne.CanvasObject {
	return container.NewStack(canvas.NewRectangle(lightSquare), newPieceImage(func() board.Piece { return piece }))
}

// newPieceImage is an image of whichever piece the function names when it is drawn, sharp at any size.
func newPieceImage(piece func() board.Piece) *canvas.Raster {
	return canvas.NewRaster(func(width, _ int) image.Image { return sprite(piece(), width) })
}

func sprite(piece board.Piece, pixels int) *image.RGBA {
	sprites.Lock()
	defer sprites.Unlock()
	key := spriteKey{piece, pixels}
	if drawn, ok := sprites.drawn[key]; ok {
		return drawn
	}
	if len(sprites.drawn) >= maxSprites {
		clear(sprites.drawn)
	}
	sprites.drawn[key] = rasterize(assets.PieceSVG(piece.Role.String(), piece.Color == board.Black), pixels)
	return sprites.drawn[key]
}

func rasterize(svg string, pixels int) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
	if svg == "" || pixels == 0 {
		return picture
	}
	drawing, err := oksvg.ReadIconStream(strings.NewReader(svg))
	if err != nil {
		fyne.LogError("Cannot draw a piece", err)
		return picture
	}
	drawing.SetTarget(0, 0, float64(pixels), float64(pixels))
	// oksvg scales the paths to the target but not their strokes.
	for i := range drawing.SVGPaths {
		drawing.SVGPaths[i].LineWidth *= float64(pixels) / drawing.ViewBox.W
	}
	drawing.Draw(rasterx.NewDasher(pixels, pixels, rasterx.NewScannerGV(pixels, pixels, picture, picture.Bounds())), 1)
	return picture
}
