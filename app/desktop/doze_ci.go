//go:build ci

package desktop

import "time"

// Fyne's software driver has no loop to hold.

func waitForEvent(time.Duration) {}

func endWaitForEvent() {}
