package train

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"

	"github.com/natefinch/atomic"
)

// loadCheckpoint leaves the trainer as it is when there is no such file.
func loadCheckpoint(path string, trainer *Trainer) error {
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(saved)).Decode(&trainer.Weights)
}

func saveCheckpoint(path string, trainer *Trainer) error {
	if path == "" {
		return nil
	}
	var saved bytes.Buffer
	if err := gob.NewEncoder(&saved).Encode(&trainer.Weights); err != nil {
		return err
	}
	return atomic.WriteFile(path, &saved)
}
