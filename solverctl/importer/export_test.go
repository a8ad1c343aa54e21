package importer

import (
	"testing"

	"github.com/fsnotify/fsnotify"
)

// UseParts has files staged so many positions at a time, until the test ends.
func UseParts(t *testing.T, positions int) {
	usual := partPositions
	t.Cleanup(func() { partPositions = usual })
	partPositions = positions
}

const FirstBatch = firstBatch

var RootOf = rootOf

// Watch is what an inbox does with each of its folders.
func Watch(events *fsnotify.Watcher, folder string) error {
	return (&inbox{events: events}).watch(folder)
}
