// Package db keeps facts about positions, and people's decisions, in one SQLite file. It holds the project's only SQL.
//
// It promises that a transaction is stored whole or not at all, also if the process is killed; that a file that is not
// ours, or is from a newer release, is refused unchanged; and that a decision is never changed or removed. Any number
// of processes may read and write at once. Which facts are true, and which of two is better, is for the caller to say.
//
// All access is through a Tx. Its methods return no errors: the first failure is kept, later calls do nothing and find
// nothing, and View or Update returns it, having stored nothing.
package db
