package guess

import "math/rand/v2"

// A Course has a prover search with a net in training, and collects the lessons. It serves one thread.
type Course struct {
	Net     *Net
	Random  *rand.Rand
	Lessons []Lesson
}
