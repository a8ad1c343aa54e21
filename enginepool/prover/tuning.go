package prover

import (
	"lastpiece/enginepool/prover/internal/guess"
	"os"
	"strconv"
)

func tune(name string, v effort) effort {
	if f, err := strconv.ParseFloat(os.Getenv(name), 32); err == nil {
		return effort(f)
	}
	return v
}

var (
	attackSlack     = tune("AS", 1.25)
	attackStep      = tune("STEP", 1)
	defenceSlack    = tune("DS", 2.5)
	patience        = guess.Nodes(tune("PAT", 64))
	sharedNodes     = guess.Nodes(tune("SH", 500))
	attackCrowding  = tune("AC", 0.25)
	defenceCrowding = tune("DC", 1000)
	refreshWork     = uint32(tune("RW", 200))
)
