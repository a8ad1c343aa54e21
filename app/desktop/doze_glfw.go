//go:build !ci

package desktop

import (
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// waitForEvent hands the events that end it to Fyne, as Fyne's own look for them does.
func waitForEvent(limit time.Duration) { glfw.WaitEventsTimeout(limit.Seconds()) }

func endWaitForEvent() { glfw.PostEmptyEvent() }
