// Package xscreen drives the real window with mouse and keys, on an X server of its own. It needs Xvfb and xdotool.
package xscreen

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// An Owner is a test, or a program that acts like one: it owns the folders and processes, and ends on a failure.
type Owner interface {
	Context() context.Context
	TempDir() string
	Cleanup(func())
	Fatal(args ...any)
}

// A screen is an X server that keeps its pixels in a file.
type screen struct {
	T       Owner
	display string
	file    string
	// Scale is the screen's size as a multiple of 1280x720, and the window's scale on it.
	Scale int
}

func newScreen(t Owner, scale int) *screen {
	folder := t.TempDir()
	// Without -r, a key would repeat if a busy machine held xdotool up between pressing and releasing it.
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", 1280*scale, 720*scale),
		"-fbdir", folder, "-nolisten", "tcp", "-noreset", "-nocursor", "-r")
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) }
	output, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // it ends by our signal
	number, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal("Xvfb did not start: ", err)
	}
	return &screen{t, ":" + strings.TrimSpace(number), filepath.Join(folder, "Xvfb_screen0"), scale}
}

func (s *screen) try(arguments ...string) (string, error) {
	command := exec.CommandContext(s.T.Context(), "xdotool", arguments...)
	command.Env = append(os.Environ(), "DISPLAY="+s.display)
	output, err := command.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func (s *screen) do(arguments ...string) {
	if output, err := s.try(arguments...); err != nil {
		s.T.Fatal(fmt.Sprintf("xdotool %v: %v: %s", arguments, err, output))
	}
}

func (s *screen) Press(keys ...string) { s.do(append([]string{"key", "--delay", "30"}, keys...)...) }

func (s *screen) Write(text string) { s.do("type", "--delay", "5", "--", text) }

func (s *screen) Point(at image.Point) { s.do("mousemove", fmt.Sprint(at.X), fmt.Sprint(at.Y)) }

// Menu opens a menu with the keyboard, and goes down to an item. Both count from 1, and separators do not count.
func (s *screen) Menu(title, item int) {
	s.Press(slices.Concat([]string{"Alt_L"}, slices.Repeat([]string{"Right"}, title-1), slices.Repeat([]string{"Down"}, item))...)
}

func (s *screen) Click(at image.Point) {
	s.Point(at)
	s.do("click", "1")
}

func (s *screen) Picture() *image.RGBA {
	return s.PictureOf(image.Rect(0, 0, 1280*s.Scale, 720*s.Scale))
}

// PictureOf reads an area from the server's file, which is in the format of xwd.
func (s *screen) PictureOf(area image.Rectangle) *image.RGBA {
	dump, err := os.ReadFile(s.file)
	if err != nil {
		s.T.Fatal(err)
	}
	const headerSize, lineSize, colors, colorSize = 0, 12, 19, 12
	field := func(index int) int { return int(binary.BigEndian.Uint32(dump[4*index:])) }
	pixels := dump[field(headerSize)+field(colors)*colorSize:]
	picture := image.NewRGBA(area)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			pixel := pixels[y*field(lineSize)+4*x:]
			picture.SetRGBA(x, y, color.RGBA{pixel[2], pixel[1], pixel[0], 255})
		}
	}
	return picture
}

// Still is the screen once it has stopped changing, or after a while if it never does.
func (s *screen) Still() *image.RGBA {
	last := s.Picture()
	for range 4 {
		time.Sleep(time.Duration(s.Scale) * 600 * time.Millisecond)
		next := s.Picture()
		if bytes.Equal(next.Pix, last.Pix) {
			break
		}
		last = next
	}
	return last
}

// boardArea finds the board by the colour of its light squares, which reach all four edges. It is empty without one.
func (s *screen) boardArea() (area image.Rectangle) {
	picture := s.Picture()
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if picture.RGBAAt(x, y) == (color.RGBA{240, 217, 181, 255}) {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area
}
