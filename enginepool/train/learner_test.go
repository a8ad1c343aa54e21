package train

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool/internal/games"
	"lastpiece/enginepool/nnue"
)

// randomSample labels every second move.
func randomSample(random *rand.Rand, variant board.Variant) sample {
	s := sample{position: games.Random(random, variant, board.Plies(random.IntN(30))), winner: board.Color(random.IntN(2)), left: nnue.Unbounded}
	s.position, s.moves = s.position.Key().Position(), s.position.Moves()
	s.best, s.outcomes = uint8(random.IntN(len(s.moves))), make([]outcome, len(s.moves))
	for i := 0; i < len(s.moves); i += 2 {
		s.outcomes[i] = outcome{proof: labelOf(20 * random.Float32()), disproof: labelOf(20 * random.Float32()), length: labelOf(6 * random.Float32())}
	}
	return s
}

func TestVectorCodeAgreesWithItsPortableVersion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var vector [12]block
	for i := range vector {
		for j := range vector[i] {
			vector[i][j] = float32(random.IntN(9) - 4*flag(i != 10))
		}
	}
	portable, rows, scales := vector, []row{3, 0, 3}, []float32{2, -1, 0.5}
	size := &adamStep{0.9, 0.1, 0.99, 0.01, 1e-9, 0.01, 0.95, 0.5}
	v, p := &vector, &portable
	gather(&v[4], v[:4], rows, scales)
	gatherPortably(&p[4], p[:4], rows, scales)
	scatter(v[:4], rows, scales, &v[5])
	scatterPortably(p[:4], rows, scales, &p[5])
	dots(v[6][:], v[:4], rows, &v[5])
	dotsPortably(p[6][:], p[:4], rows, &p[5])
	keepWhere(&v[7], &v[0], &v[7])
	keepWherePortably(&p[7], &p[0], &p[7])
	blend(v[:2], v[2:4], 0.25, 3)
	blendPortably(p[:2], p[2:4], 0.25, 3)
	adam(v[8:9], v[9:10], v[10:11], v[11:], size)
	adamPortably(p[8:9], p[9:10], p[10:11], p[11:], size)
	for i := range v {
		for j := range v[i] {
			if math.Abs(float64(v[i][j]-p[i][j])) > 1e-4 {
				t.Fatalf("block %d, float %d: %v, and portably %v", i, j, v[i][j], p[i][j])
			}
		}
	}
}

// A small step along the gradient of one group of weights must move the outputs as the gradient says.
func TestTheGradientAgreesWithFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	l := &learner{weights: randomWeights(random)}
	for range 2 {
		l.sample = randomSample(random, board.Antichess)
		l.judge(false)
		side := flag(l.inputs.Defending)
		for i := range l.weights.Heads[side].Direct[1] {
			l.weights.Heads[side].Direct[1][i][i%nnue.Narrow] = 0.3
		}
		groups := func(w *nnue.Weights) map[string][]block {
			h := &w.Heads[side]
			return map[string][]block{"position": w.Position[1][:], "dense": h.Dense[:], "moves": h.Moves[:], "direct": h.Direct[0][:], "output": h.Output[:]}
		}
		l.gradient = nnue.Weights{}
		l.judge(false)
		l.learn()
		before := append([]movePass(nil), l.passes...)
		for name, gradient := range groups(&l.gradient) {
			var square, moved float64
			for i := range gradient {
				for _, g := range &gradient[i] {
					square += float64(g * g)
				}
			}
			step := float32(0.002 / math.Sqrt(square))
			blend(groups(l.weights)[name], gradient, 1, step)
			l.judge(false)
			blend(groups(l.weights)[name], gradient, 1, -step)
			for i := range before {
				for k, slope := range &before[i].slopes {
					moved += float64(slope * (l.passes[i].outputs[k] - before[i].outputs[k]))
				}
			}
			if ratio := moved / (float64(step) * square); !(ratio > 0.93 && ratio < 1.07) {
				t.Errorf("%s: the loss moved %.3f times as far as the gradient says", name, ratio)
			}
		}
	}
}

func TestTheRoundedNetKnowsWhatTheTrainerLearned(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	s := sample{position: board.Start(board.Antichess), left: nnue.Unbounded, best: 7}
	s.moves = s.position.Moves()
	s.outcomes = make([]outcome, len(s.moves))
	s.outcomes[3] = outcome{proof: labelOf(10), disproof: labelOf(4), length: labelOf(5)}
	learned := new(trainer)
	learned.startFrom(randomWeights(random))
	l := &learner{weights: &learned.weights, sample: s}
	for range 250 {
		l.judge(false)
		l.learn()
		learned.step([]*learner{l})
	}
	var keys nnue.HistoryKeys
	new(nnue.History).Find(&keys, s.situation())
	e := nnue.Evaluator{Net: learned.weights.Net(board.Antichess), Unlifted: true}
	estimates := e.Evaluate(s.situation(), s.moves, &keys)
	if got := estimates[3]; got.Proof.Nodes() < 800 || got.Proof.Nodes() > 1300 || got.Plies < 28 || got.Plies > 37 {
		t.Errorf("a proof of 1024 nodes and 32 plies is estimated at %v and %v", got.Proof.Nodes(), got.Plies)
	}
	if estimates[s.best].Penalty != 1 || estimates[3].Penalty <= 1 {
		t.Errorf("the best move has the penalty %v, and another %v", estimates[s.best].Penalty, estimates[3].Penalty)
	}
}

func TestSamplesComeBackFromTheirBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	var written shard
	var want []sample
	for i := range 50 {
		want = append(want, randomSample(random, board.Variant(i%2)))
		want[i].outcomes[0].history = nnue.MoveHistory{nnue.Refuted, nnue.Proven(9), nnue.Open(40)}
		written.add(&want[i])
	}
	read, err := shardOf(written.data)
	if err != nil || len(read.starts) != len(want) {
		t.Fatal(err)
	}
	for i := range want {
		var got sample
		if err := read.read(i, &got); err != nil || !reflect.DeepEqual(got, want[i]) {
			t.Fatalf("%+v came back as %+v, %v", want[i], got, err)
		}
	}
}

func FuzzShard(f *testing.F) {
	var seed shard
	seed.add(new(randomSample(rand.New(rand.NewPCG(5, 5)), board.Antichess)))
	f.Add(seed.data)
	f.Fuzz(func(t *testing.T, data []byte) {
		h, err := shardOf(data)
		for i := 0; err == nil && i < len(h.starts); i++ {
			var s sample
			if h.read(i, &s) == nil && (len(s.moves) == 0 || s.best != noBest && int(s.best) >= len(s.moves)) {
				t.Fatalf("the best of %d moves is number %d", len(s.moves), s.best)
			}
		}
	})
}
