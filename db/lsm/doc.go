// Package lsm is a log-structured merge tree whose parts are blobs in someone else's transaction.
//
// Positions fall all over the key space, so in a large B-tree each new one costs a page of its own, read and written.
// Here a transaction appends its records as one sorted run, and runs of like size are merged a step at a time. A filter
// spares most look-ups the runs that lack their key. Only a repair changes a blob other than the manifest, so all
// transactions share one cache.
//
//	manifest   the runs, the newest first
//	directory  a run's segments, with the last key of each
//	index      a segment's filter, and the last key of each of its blocks
//	block      records in key order
//
// docs/storage.md has the bytes.
package lsm
