package e2e

import (
	"flag"
	"image"
	"image/png"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"lastpiece/solverctl"
)

var images = flag.String("images", "", "write the documentation's screenshots into this `folder`, named from the project's root")

// Places in a window of 1280x720.
var (
	lastSolution = image.Pt(90, 230)
	engineToggle = image.Pt(780, 402)
	proverToggle = image.Pt(780, 553)
	nowhere      = image.Pt(700, 12)
)

func fromRoot(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join("..", "..", "..", path)
}

func (p *program) shoot(name string) {
	p.point(nowhere)
	p.save(filepath.Join(fromRoot(*images), name+".png"), p.still(), png.BestCompression)
}

func TestScreenshots(t *testing.T) {
	if *images == "" {
		t.Skip("no -images folder was given")
	}
	t.Run("first launch", func(t *testing.T) {
		p := install(t, 1, "theme = 'dark'\n")
		p.launch()
		p.until("the last opening has been shortened", func() bool { return p.summary("1.e3 g6").Spent > 3*time.Second })
		p.click(lastSolution)
		target := solverctl.TargetOf(p.summary("1.e3 g6").Solution)
		// Stop where the defender first has a real choice.
		for view := p.look(target); len(view.Rows) > 0 && (view.Move != 0 || len(view.Rows) < 4); view = p.look(target) {
			target = target.Then(view.Rows[0].Move)
			p.press("Right")
			p.still() // sizes are counted only where the board rests
		}
		p.shoot("window")
		p.press("ctrl+e")
		p.write("1-e3-g6.pgn")
		p.shoot("export")
		p.press("Escape", "Home", "p")
		p.shoot("practice")
	})
	t.Run("a hard opening", func(t *testing.T) {
		p := install(t, 1, "theme = 'light'\nwelcomed = true\npatience = 300000\npreset = 'quick'\n")
		p.launch()
		p.newSolution("1. e3 b6")
		p.until("positions wait for review", func() bool {
			reviews, err := p.store.Reviews(t.Context())
			p.check(err)
			return len(reviews) > 0
		})
		p.still()
		p.press("r", "a")
		p.until("the engine has given its scores", func() bool {
			reviews, err := p.store.Reviews(t.Context())
			p.check(err)
			return len(reviews) > 0 && len(reviews[0].Scores) > 0
		})
		p.press("F7")
		p.shoot("review")
		p.press("3")
		p.click(engineToggle)
		p.click(proverToggle)
		p.shoot("analysis")
	})
	t.Run("a proof from elsewhere", func(t *testing.T) {
		p := install(t, 1, "theme = 'dark'\nwelcomed = true\nexport_folder = '"+filepath.Dir(sampleProof(t))+"'\n")
		p.launch()
		p.press("ctrl+g")
		p.pickOnlyFile()
		p.still()
		p.press(slices.Repeat([]string{"space"}, 8)...)
		p.shoot("proof")
	})
	t.Run("shortening", func(t *testing.T) {
		p := install(t, 1, "theme = 'light'\nwelcomed = true\n")
		p.launch()
		p.press("4")
		p.newSolution("1. e3 Na6")
		p.until("it has been shortened for a while", func() bool {
			history, err := p.store.History(t.Context(), p.summary("1.e3 Na6").ID)
			p.check(err)
			return len(history) > 0 && time.Since(history[0].Time) > 10*time.Second
		})
		p.shoot("shorten")
	})
}
