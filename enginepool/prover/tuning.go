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
	attackSlack     = tune("AS", 1.25)
	defenceSlack    = tune("DS", 2.5)
	patience        = tune("PAT", 200)
	sharedEffort    = tune("SH", 200)
	attackCrowding  = tune("AC", 0.5)
	defenceCrowding = tune("DC", 1000)
	confidence      = [2]int32{int32(tune("CONF", 10)), int32(tune("DCONF", tune("CONF", 10)))}
)

var attackStep = tune("STEP", 1)
var useRecent, refreshWork = tune("REC", 1), tune("RW", 200)
