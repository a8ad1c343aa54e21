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
	attackSlack     = tune("AS", 2)
	defenceSlack    = tune("DS", 2)
	patience        = tune("PAT", 16)
	defenceMode     = tune("DM", 1)
	sharedEffort    = tune("SH", 200)
	attackCrowding  = tune("AC", 0.5)
	defenceCrowding = tune("DC", 1000)
	confidence      = int32(tune("CONF", 16))
)
