// Package nnue is the prover's evaluator: a small integer net that estimates, for all the moves of a position at once,
// what it will cost to prove and to refute the win after each. It plays hardly a move, so it is far cheaper than a look
// at each child.
//
// An estimate only orders the search: a bad one costs time and cannot make a result wrong.
package nnue
