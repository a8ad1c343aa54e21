package e2e

import "testing"

func TestGenerateChoosesTablesForAPosition(t *testing.T) {
	u := newUser(t)
	const intoRookEnding = "7k/8/8/8/8/8/n7/R7 w"
	u.run("tablebase", "generate", "--for", "--fen", intoRookEnding, "--list").exits(done).prints("KvR")
	u.run("tablebase", "probe", rookAgainstKing).prints("unknown")
	u.run("tablebase", "generate", "--for", "--fen", intoRookEnding).exits(done).prints("Built")
	u.run("tablebase", "probe", rookAgainstKing).prints("loss 35")
	u.run("tablebase", "generate", "--fen", intoRookEnding).exits(wrongCall)
	u.run("tablebase", "generate", "--for", "KvR").exits(wrongCall)
}

func TestAtomicTablesAreBuiltCheckedAndProbed(t *testing.T) {
	u := newUser(t)
	const queenMates = "7k/8/8/8/8/8/8/K5Q1 w"
	u.run("tablebase", "generate", "--variant", "atomic", "--pieces", "3").exits(done).prints("6 tables")
	u.run("tablebase", "check", "--variant", "atomic").exits(done).prints("6 tables passed")
	u.run("tablebase", "probe", "--variant", "atomic", queenMates).exits(done).prints("win 1")
	u.run("tablebase", "probe", queenMates).exits(done).prints("unknown")
	u.run("tablebase", "generate", "--variant", "atomic", "QvK").exits(wrongCall)
}
