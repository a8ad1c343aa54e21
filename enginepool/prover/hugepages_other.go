//go:build !linux

package prover

func preferHugePages([]byte) {}
