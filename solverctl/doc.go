// Package solverctl proves wins, keeps them, and lets a person steer. It is the one facade that the window and the
// commands call.
//
// To read it, start with loop.go, the loop, and gates.go, the five ways in which a win can close. A ledger
// (ledger.go, minimax.go, bounds.go) holds the rules by which facts are kept and reach their ancestors.
// docs/solving.md explains the whole.
package solverctl
