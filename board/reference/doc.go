// Package reference is a second statement of the rules, against which every proof is replayed.
//
// It is written apart from package board, from which it takes only plain data: squares, roles, moves and the pieces of
// a first position. It keeps a piece for each square and asks, piece by piece, "is the target in its pattern, and is
// the way clear?". Keep it that plain, and never let it call board's move logic: a fault that both share goes unseen.
//
// Listing and playing moves allocate nothing.
package reference
