package solution

import (
	"testing"
)

// TakeFilesForLarge holds until the test ends.
func TakeFilesForLarge(t *testing.T) {
	usual := mostWalkedFacts
	mostWalkedFacts = 0
	t.Cleanup(func() { mostWalkedFacts = usual })
}
