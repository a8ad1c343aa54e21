//go:build !linux && !darwin && !freebsd && !windows

package diskspace

import "errors"

// Free is not known on this system.
func Free(string) (uint64, error) { return 0, errors.ErrUnsupported }
