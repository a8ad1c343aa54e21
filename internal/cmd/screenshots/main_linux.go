// Command screenshots makes the pictures of the manual again. Run it in the project's root.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"slices"

	"lastpiece/internal/xscreen"
)

var folder = flag.String("o", "docs/images", "the `folder` to write into")

func main() {
	panels := flag.String("panels", "", "take a picture of every panel and dialog instead, in this `theme`: light or dark")
	scale := flag.Int("scale", 1, "the scale of those pictures")
	flag.Parse()
	check(os.MkdirAll(*folder, 0o755))
	if *panels != "" {
		everyPanel(*panels, *scale)
	} else {
		manualPictures()
	}
}

// A scene's folders and processes end with it, also on a failure.
func scene(play func(xscreen.Owner)) {
	ctx, cancel := context.WithCancel(context.Background())
	o := &owner{ctx: ctx}
	defer func() {
		cancel()
		for _, cleanup := range slices.Backward(o.cleanups) {
			cleanup()
		}
	}()
	play(o)
}

type owner struct {
	ctx      context.Context
	cleanups []func()
}

func (o *owner) Context() context.Context { return o.ctx }

func (o *owner) Cleanup(cleanup func()) { o.cleanups = append(o.cleanups, cleanup) }

func (o *owner) Fatal(args ...any) { log.Panic(args...) }

func (o *owner) TempDir() string {
	path, err := os.MkdirTemp("", "lastpiece")
	check(err)
	o.Cleanup(func() { _ = os.RemoveAll(path) })
	return path
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
