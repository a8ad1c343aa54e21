package model

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStageThatIsAnnouncedOnceIsShown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shown []string
		take, stop := relayLatest(func(text string) { shown = append(shown, text) })
		take("checking: 7 positions")
		take("making a backup")
		time.Sleep(time.Minute)
		stop()
		if synctest.Wait(); !slices.Equal(shown, []string{"making a backup"}) {
			t.Errorf("got %q", shown)
		}
	})
}
