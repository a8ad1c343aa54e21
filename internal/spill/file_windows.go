package spill

import (
	"os"

	"golang.org/x/sys/windows"
)

func createSelfDeleting(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}

// shed is left to Windows, which trims working sets by itself.
func shed([]byte) {}
