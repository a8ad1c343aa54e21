package prover

// prefetch starts loading a bucket into the cache.
//
//go:noescape
func prefetch(b *bucket)
