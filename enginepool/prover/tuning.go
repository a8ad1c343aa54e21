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
	attackSlack     = tune("AS", 1.15)
	attackStep      = tune("STEP", 0.4)
	defenceSlack    = tune("DS", 2)
	patience        = guess.Nodes(tune("PAT", 1))
	sharedNodes     = guess.Nodes(tune("SH", 2000))
	attackCrowding  = tune("AC", 0.25)
	defenceCrowding = tune("DC", 1000)
	refreshWork     = uint32(tune("RW", 200))
)
