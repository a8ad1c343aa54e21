// Package watkins reads, audits and writes the proof files of Mark Watkins' solution of antichess.
//
// A file is a prolog of moves from the initial position and then a tree of 6-byte records, one for each move, in which
// a record may stand for another that reaches the same position. It holds no positions, lengths or checksum.
// docs/watkins.md gives the layout.
//
// A file is mapped, not loaded, and every index is checked when it is followed, so no file can make a call crash or
// loop. What is read is advice: it is a proof only after package verify has replayed it.
package watkins
