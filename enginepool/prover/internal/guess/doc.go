// Package guess estimates, for every move of a position at once, what it will cost to prove and to refute
// the win behind it. Hardly a move is played to find out, which makes a guess far cheaper than a look at each child.
//
// A guess only orders the search: a bad one costs time and cannot make a result wrong.
package guess
