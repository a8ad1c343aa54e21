// Package board holds the rules and the notation of antichess and atomic chess, as Lichess plays them.
//
// A Position is a small comparable value: copy it to try a move. Listing, counting and playing moves allocate nothing.
// Positions come from Start, ParseFEN, Setup.Position or Unpack, which check them, and from playing legal moves.
// Repetition needs a history, so it is left to the caller; Outcome knows every other way for a game to end.
package board
