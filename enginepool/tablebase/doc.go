// Package tablebase builds, checks and probes depth-to-win tables for antichess and atomic endings.
//
// A Set is a folder of tables. It promises that:
//   - a probe is exact at the position's clock, or says that it does not know;
//   - no byte of a file is used before its checksum has been seen to hold;
//   - a table is complete from the moment that it has its name.
//
// docs/storage.md describes the method and the file format.
package tablebase
