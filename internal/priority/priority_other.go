//go:build !linux && !windows && !darwin

package priority

// LowerThread does nothing where a priority belongs to the whole process.
func LowerThread() {}
