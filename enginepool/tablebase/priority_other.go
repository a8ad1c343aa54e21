//go:build !linux && !windows && !darwin

package tablebase

// lowerThreadPriority does nothing where a priority belongs to the whole process.
func lowerThreadPriority() {}
