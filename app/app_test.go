package app

import (
	"testing"

	"github.com/BurntSushi/toml"
)

func TestThePackagesHaveTheProgramsVersion(t *testing.T) {
	var metadata struct{ Details struct{ Version string } }
	if _, err := toml.DecodeFile("../FyneApp.toml", &metadata); err != nil || metadata.Details.Version != version {
		t.Errorf("FyneApp.toml has the version %q (%v), want %s", metadata.Details.Version, err, version)
	}
}
