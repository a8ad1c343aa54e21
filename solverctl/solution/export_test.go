package solution

import (
	"testing"
)

var ExactStatus = (*Service).exactStatus

// TakeFilesForLarge holds until the test ends.
func TakeFilesForLarge(t *testing.T) {
	usual := mostWalkedFacts
	mostWalkedFacts = 0
	t.Cleanup(func() { mostWalkedFacts = usual })
}
