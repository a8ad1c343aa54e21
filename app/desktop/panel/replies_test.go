package panel

import (
	"testing"

	"lastpiece/solverctl/openwork"
)

func TestWorkLeftIsBlankUntilItIsSomeSeconds(t *testing.T) {
	for forecast, want := range map[openwork.Forecast]string{{Least: 900}: "", {Least: 4e6}: "", {Least: 8e6}: "≥ 8 s", {Least: 8e6, Most: 2e7}: "8 s–20 s"} {
		if got := workLeft(forecast); got != want {
			t.Errorf("%+v reads %q", forecast, got)
		}
	}
}
