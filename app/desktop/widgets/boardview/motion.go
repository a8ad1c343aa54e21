package boardview

import (
	"image"
	"image/color"
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"lastpiece/board"
)

const (
	slideTime = 140 * time.Millisecond
	blastTime = 380 * time.Millisecond
)

// A motion is the board's one running animation.
type motion struct {
	animation *fyne.Animation
	// arriving is the square whose piece is still on its way, or NoSquare.
	arriving board.Square
	blast    *canvas.Image
}

func newMotion() motion {
	blast := &canvas.Image{Image: fireball(), ScaleMode: canvas.ImageScaleFastest}
	blast.Hidden = true
	return motion{arriving: board.NoSquare, blast: blast}
}

func fireball() image.Image {
	const radius = 48
	picture := image.NewNRGBA(image.Rect(0, 0, 2*radius, 2*radius))
	for y := range 2 * radius {
		for x := range 2 * radius {
			heat := max(0, 1-math.Hypot(float64(x-radius), float64(y-radius))/radius)
			picture.SetNRGBA(x, y, color.NRGBA{255, uint8(60 + 195*heat), uint8(210 * heat * heat), uint8(255 * min(1, 2.2*heat))})
		}
	}
	return picture
}

// settle ends the running animation.
func (s *scene) settle() {
	if s.motion.animation != nil {
		s.motion.animation.Stop()
	}
	s.motion.animation, s.motion.arriving, s.motion.blast.Hidden = nil, board.NoSquare, true
}

func (s *scene) animate(length time.Duration, frame func(done float32)) {
	frame(0)
	s.Refresh()
	var animation *fyne.Animation
	animation = fyne.NewAnimation(length, func(done float32) {
		switch {
		case s.motion.animation != animation:
		case done < 1:
			frame(done)
		default:
			s.motion.animation = nil
			s.settle()
			s.Refresh()
		}
	})
	animation.Curve = fyne.AnimationEaseOut
	s.motion.animation = animation
	animation.Start()
}

func (s *scene) slide(from, to board.Square) {
	s.motion.arriving = to
	s.animate(slideTime, func(done float32) {
		g := s.grid()
		start, end := g.corner(from), g.corner(to)
		s.lifted.image.Move(start.AddXY((end.X-start.X)*done, (end.Y-start.Y)*done))
	})
}

func (s *scene) explode(centre board.Square) {
	s.motion.blast.Hidden = false
	s.animate(blastTime, func(done float32) {
		s.motion.blast.Translucency = float64(done * done)
		s.grid().place(s.motion.blast, centre, 1.2+2.2*done)
	})
}
