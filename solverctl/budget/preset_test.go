package budget

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, folder, name string) Preset {
	t.Helper()
	preset, err := Load(folder, name)
	if err == nil {
		err = preset.check()
	}
	if err != nil {
		t.Fatal(err)
	}
	return preset
}

func TestBuiltInPresetsRise(t *testing.T) {
	quick, standard, record := load(t, "", "quick"), load(t, t.TempDir(), ""), load(t, "", " Record")
	if standard != Default() || quick.Nodes >= standard.Nodes || standard.Nodes >= record.Nodes {
		t.Errorf("%+v\n%+v\n%+v", quick, standard, record)
	}
}

func TestUsersFilesChangeOnlyTheirKeys(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "quick.toml", "\ufeff# mine\r\n\r\n nodes = 7_000 \r\nextension = 3\r\n")
	path := write(t, folder, "Night.toml", "wide_lines = 9")
	quick, night := load(t, "", "quick"), Default()
	quick.Nodes, quick.Extension, night.WideLines = 7000, 3, 9
	for name, want := range map[string]Preset{"quick": quick, "night": night, path: night} {
		if got := load(t, folder, name); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
	if got := Names(folder); !slices.Equal(got, []string{"Night", "quick", "record", "standard"}) {
		t.Errorf("names: %q", got)
	}
}

func TestBadPresetsNameTheirFault(t *testing.T) {
	folder := t.TempDir()
	for text, want := range map[string]string{
		"\nnodes = lots":           "line 2",
		"nodes = \"5\"":            "nodes",
		"nodez = 5000":             `"nodez" is not a key`,
		"nodes = -5":               "nodes",
		"extension = nan":          "extension must be from 1 to 100",
		"wide_lines = 0":           "wide_lines must be from 1 to 256",
		strings.Repeat("#", 1<<17): "limit",
	} {
		write(t, folder, "standard.toml", text)
		if _, err := Load(folder, ""); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "standard.toml") {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
	for name, want := range map[string]string{"fast": "quick, record, standard", "missing.toml": "missing.toml"} {
		if _, err := Load(folder, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestAPresetsTextReadsBack(t *testing.T) {
	record := load(t, "", "record")
	text, err := record.Text()
	if err != nil {
		t.Fatal(err)
	}
	if got := load(t, "", write(t, t.TempDir(), "copy.toml", text)); got != record || !strings.Contains(text, "# The usual effort") {
		t.Errorf("got %+v from\n%s", got, text)
	}
}
