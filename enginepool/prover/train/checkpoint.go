package main

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"

	"github.com/natefinch/atomic"

	"lastpiece/enginepool/prover/internal/guess"
)

// loadCheckpoint leaves the learner as it is when there is no such file.
func loadCheckpoint(path string, learner *guess.Learner) error {
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(saved)).Decode(learner)
}

func saveCheckpoint(path string, learner *guess.Learner) error {
	if path == "" {
		return nil
	}
	var saved bytes.Buffer
	if err := gob.NewEncoder(&saved).Encode(learner); err != nil {
		return err
	}
	return atomic.WriteFile(path, &saved)
}
