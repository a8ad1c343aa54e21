package solverctl

import (
	"context"
	"errors"

	"lastpiece/board"
)

func (s *shortener) shrink(context.Context, board.Plies) error { return errors.ErrUnsupported }
