package main

import (
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"time"

	"lastpiece/internal/xscreen"
	"lastpiece/solverctl/solution"
)

// Places in a window of 1280x720.
var (
	lastSolution = image.Pt(90, 218)
	ourGuides    = image.Pt(98, 628)
	whiteWins    = image.Pt(576, 371)
	createButton = image.Pt(670, 485)
	gameStrip    = image.Pt(1181, 423)
	engineToggle = image.Pt(780, 402)
	proverToggle = image.Pt(780, 553)
	nowhere      = image.Pt(700, 12)
)

const sampleGame = `[White "Ada"]
[Black "Ben"]
[Variant "Antichess"]

1. e3 b5 2. Bxb5 Bb7 3. Bxd7 Bxg2 4. Bxe8 Bxh1 5. Bxf7 Qxd2 6. Bxg8 Qxc2 7. Qxc2 Rxg8 8. Qxh7 Rh8 9. Qxh8 Bg2 10. Qxg7 Bxg7 *
`

func shoot(p *xscreen.Program, name string) {
	p.Point(nowhere)
	p.Save(filepath.Join(*folder, name+".png"), p.Still(), png.BestCompression)
}

func manualPictures() {
	// First launch.
	scene(func(t xscreen.Owner) {
		p := xscreen.Install(t, 1, "theme = 'dark'\n")
		p.Launch()
		p.Until("the last opening has been shortened", func() bool { return p.Summary("1.e3 g6").Spent > 3*time.Second })
		p.Click(lastSolution)
		target := solution.TargetOf(p.Summary("1.e3 g6").Solution)
		// Stop where the defender first has a real choice.
		for view := p.Look(target); len(view.Rows) > 0 && (view.Move != 0 || len(view.Rows) < 4); view = p.Look(target) {
			target = target.Then(view.Rows[0].Move)
			p.Press("Right")
			p.Still() // sizes are counted only where the board rests
		}
		shoot(p, "window")
		p.Press("ctrl+e")
		p.Write("1-e3-g6.pgn")
		shoot(p, "export")
		p.Press("Escape", "Home", "p")
		shoot(p, "practice")
		p.Press("Escape", "F7")
		p.Click(ourGuides)
		p.Still()
		p.Press("Right")
		shoot(p, "guides")
	})
	// A game.
	scene(func(t xscreen.Owner) {
		games := t.TempDir()
		check(os.WriteFile(filepath.Join(games, "game.pgn"), []byte(sampleGame), 0o600))
		p := xscreen.Install(t, 1, "theme = 'light'\nwelcomed = true\nexport_folder = '"+games+"'\n")
		p.Launch()
		p.Press("ctrl+r")
		p.PickOnlyFile()
		p.Still()
		p.Click(gameStrip)
		p.Still()
		shoot(p, "game")
	})
	// All the replies to 1.e3.
	scene(func(t xscreen.Owner) {
		p := xscreen.Install(t, 1, "theme = 'dark'\nwelcomed = true\n")
		p.Launch()
		p.Press("t", "ctrl+n")
		p.Write("1. e3")
		p.Still()
		p.Click(whiteWins)
		p.Click(createButton)
		started := time.Now()
		p.Until("the quick replies are won, and the others have a forecast", func() bool {
			return p.Summary("1.e3 for White").Closed >= 4 && time.Since(started) > 20*time.Second
		})
		shoot(p, "replies")
	})
	// A hard opening.
	scene(func(t xscreen.Owner) {
		p := xscreen.Install(t, 1, "theme = 'light'\nwelcomed = true\npatience = 300000\npreset = 'quick'\n")
		p.Launch()
		p.NewSolution("1. e3 b6")
		p.Until("positions wait for review", func() bool {
			reviews, err := p.Store.Review.Queue(t.Context())
			p.Check(err)
			return len(reviews) > 0
		})
		p.Still()
		p.Press("r", "a")
		p.Until("the engine has given its scores", func() bool {
			reviews, err := p.Store.Review.Queue(t.Context())
			p.Check(err)
			return len(reviews) > 0 && len(reviews[0].Scores) > 0
		})
		p.Press("F7", "2")
		shoot(p, "review")
		p.Press("3")
		p.Click(engineToggle)
		p.Click(proverToggle)
		shoot(p, "analysis")
	})
	// A proof from elsewhere.
	scene(func(t xscreen.Owner) {
		p := xscreen.Install(t, 1, "theme = 'dark'\nwelcomed = true\nexport_folder = '"+filepath.Dir(sampleProof(t))+"'\n")
		p.Launch()
		p.Press("ctrl+g")
		p.PickOnlyFile()
		p.Still()
		p.Press(slices.Repeat([]string{"space"}, 8)...)
		shoot(p, "proof")
	})
	// A better move.
	scene(func(t xscreen.Owner) {
		p := xscreen.Install(t, 1, "theme = 'dark'\nwelcomed = true\nshorten_after_solving = false\n")
		p.Launch()
		p.NewSolution("1. e3 g6")
		p.Until("it is proven", func() bool { return p.Summary("1.e3 g6").Result.State == solution.Proven })
		p.Still()
		p.Press("s")
		p.Until("the rivals have been sampled", func() bool {
			estimates, err := p.Store.OpenWork.Estimates(t.Context(), solution.TargetOf(p.Summary("1.e3 g6").Solution))
			p.Check(err)
			return len(estimates.Rivals) >= 4
		})
		shoot(p, "rivals")
	})
	// Shortening.
	scene(func(t xscreen.Owner) {
		p := xscreen.Install(t, 1, "theme = 'light'\nwelcomed = true\n")
		p.Launch()
		p.Press("4")
		p.NewSolution("1. e3 Na6")
		p.Until("it has been shortened for a while", func() bool {
			history, err := p.Store.Solutions.History(t.Context(), p.Summary("1.e3 Na6").ID)
			p.Check(err)
			return len(history) > 0 && time.Since(history[0].Time) > 10*time.Second
		})
		shoot(p, "shorten")
	})
}
