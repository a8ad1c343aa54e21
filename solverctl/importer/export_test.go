package importer

import "github.com/fsnotify/fsnotify"

const FirstBatch = firstBatch

var RootOf = rootOf

// Watch is what an inbox does with each of its folders.
func Watch(events *fsnotify.Watcher, folder string) error {
	return (&inbox{events: events}).watch(folder)
}
