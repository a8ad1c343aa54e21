package remote

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOnlyWhatWasPublishedIsDownloaded(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{})
	worker, path := s.worker("ann"), filepath.Join(t.TempDir(), "program")
	publish := func(platform string, content []byte) Release {
		must(t, os.WriteFile(path, content, 0o600))
		release, err := Publish(s.config.Folder, EngineProgram, platform, path)
		must(t, err)
		return release
	}
	content := bytes.Repeat([]byte("new"), maxInline)
	old, current := publish(Platform, []byte("old")), publish(Platform, content)
	publish("another-platform", []byte("other"))
	if listed, err := worker.Releases(s.ctx); err != nil || !slices.Equal(listed, []Release{current}) {
		t.Errorf("the releases are %+v: %v", listed, err)
	}
	var got bytes.Buffer
	if err := worker.Download(s.ctx, current, &got); err != nil || !bytes.Equal(got.Bytes(), content) {
		t.Errorf("got %d bytes: %v", got.Len(), err)
	}
	for _, release := range []Release{old, {Program: "../../key", Size: 1}} {
		if worker.Download(s.ctx, release, io.Discard) == nil {
			t.Errorf("%+v can be downloaded", release)
		}
	}
	content[0]++
	must(t, os.WriteFile(filepath.Join(shelf(s.config.Folder, Platform), current.file()), content, 0o600))
	if err := worker.Download(s.ctx, current, io.Discard); err == nil || !strings.Contains(err.Error(), "SHA-256") {
		t.Errorf("a changed file: %v", err)
	}
	if _, err := Publish(s.config.Folder, EngineProgram, "../up-here", path); err == nil {
		t.Error("a path passes for a platform")
	}
}
