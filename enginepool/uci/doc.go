// Package uci runs UCI engines, such as Fairy-Stockfish, as a pool of child processes.
//
// Nothing starts until an engine is asked for. An engine is used for a variant only after it has counted the moves of
// a test position rightly. One that crashes, hangs, floods or prints nonsense is restarted, and then set aside with a
// message. No engine outlives this process, however it ends.
//
// Every move in a report is legal by our own rules. A score is only the engine's word.
package uci
