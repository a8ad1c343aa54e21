package model

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSettingsEditedByHand(t *testing.T) {
	path := filepath.Join(t.TempDir(), SettingsFile)
	if err := os.WriteFile(path, []byte("\ufefftheme = 'Dark' \r\n\r\nscale = 200\r\nwidth = -5\r\nthreads = 3\r\nmemory = 1\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if s, err := loadSettings(path); err != nil || s.Theme != Dark || s.Scale != 0 || s.Width != defaultWidth || s.Threads != 3 || s.Memory != 0 || !s.ShortenAfter {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestOversizedSettingsAreRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), SettingsFile)
	if err := os.WriteFile(path, []byte(strings.Repeat("\n", maxSettingsBytes+1)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := loadSettings(path); err == nil || !strings.Contains(err.Error(), "larger than 16 MiB") {
		t.Errorf("got %v", err)
	}
}
