//go:build !amd64

package prover

func prefetch(*bucket) {}
