package prover

import (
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
	attackSlack     = tune("AS", 1.4)
	defenceSlack    = tune("DS", 3)
	patience        = tune("PAT", 200)
	defenceMode     = tune("DM", 0)
	sharedEffort    = tune("SH", 200)
	attackCrowding  = tune("AC", 0.5)
	defenceCrowding = tune("DC", 1000)
	confidence      = int32(tune("CONF", 14))
)

var Stats [16]int

func b2i(b bool) int {
	if b {
		return 1
	}
	return 0
}

var eager, look, mix = tune("EAGER", 0), tune("LOOK", 0), tune("MIX", 0)
