package guess

import (
	"math/rand/v2"

	"lastpiece/board"
)

// A Course has a prover search with a net in training, and collects the lessons. It serves one thread.
type Course struct {
	Variant board.Variant
	Net     *Net
	Random  *rand.Rand
	Lessons []Lesson
}
