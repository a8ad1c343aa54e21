package e2e

import "testing"

func TestATrainedNetIsResumedAndProves(t *testing.T) {
	type trained struct {
		Samples      int     `json:"samples"`
		Seconds      float64 `json:"seconds"`
		TotalSeconds float64 `json:"total_seconds"`
	}
	u := newUser(t)
	u.write("wins.txt", "e2e3 g7g6 d1h5 g6h5 g2g4\r\n")
	train := func() trained {
		return decode[trained](u.run("train", "--time", "1s", "-o", "my.net", "--lines", "wins.txt", "--json").exits(done))
	}
	if first, second := train(), train(); first.Samples == 0 || second.Samples <= first.Samples || second.TotalSeconds <= first.TotalSeconds {
		t.Errorf("%+v went on as %+v", first, second)
	}
	for _, command := range []string{"prove", "solve"} {
		u.json(command, []string{"--fen", "8/8/8/8/8/1p6/8/R7 w"}, "--net", "my.net").proven()
		u.run(command, "--variant", "atomic", "--moves", "e4 e5", "--net", "my.net").complains("the net is for antichess")
	}
	u.write("cut.net", u.read("my.net")[:5000])
	u.run("prove", "--net", "cut.net").complains("cut.net: the net is damaged")
	u.run("train", "--time", "1s", "-o", "other.net", "--lines", "my.net").complains("my.net: line 1")
}
