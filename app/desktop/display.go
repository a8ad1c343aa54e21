package desktop

import (
	"os"
	"runtime"
)

// HasDisplay reports whether a window can be opened. Fyne panics without a display, so ask before Run.
func HasDisplay() bool {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return true
	}
	// The window is an X11 client, and reaches a Wayland desktop through XWayland.
	return os.Getenv("DISPLAY") != ""
}
