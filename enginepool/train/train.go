// Package train makes the prover's net from the prover's own searches.
//
// It works in rounds. Self-play with the latest net gives samples, the trainer learns from those of the recent rounds,
// and now and then the result plays a match against the net in the output file, which it replaces if it wins.
package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/nnue"
	"lastpiece/internal/wholefile"
)

// A Plan says what to train.
type Plan struct {
	Variant board.Variant
	// Output is the net's file. The rest of the work is kept in the folder of that name with ".work" added.
	Output string
	// From, when set, is the net that a new training starts from. Otherwise that is the output, or else random weights.
	From *nnue.Net
	// Lines are known wins, each for the side that makes its last move.
	Lines    []board.Line
	Endgames enginepool.Endgames
	Seed     uint64
	Threads  int
	// Memory limits the samples that are kept.
	Memory enginepool.Bytes
}

// Totals count all the runs of a training.
type Totals struct {
	Rounds, Games, Won, Samples int64
	Nodes                       proof.Nodes
	Elapsed                     time.Duration
}

// A Report says how a training stands.
type Report struct {
	Totals
	// ProofError and LengthError are the mean errors, in bits, on the samples of games that were held out.
	ProofError, LengthError float64
	// FirstChoice is the share of those samples' winning moves that the net ranks first, and LinesFirstChoice the same
	// for the lines that were held out.
	FirstChoice, LinesFirstChoice float64
	// Match is set if the round ended with one.
	Match *Match
	// Saved counts the times that this run wrote the output.
	Saved int
}

const (
	longestRound = 30 * time.Second
	// Self-play has playShare of a round, and the trainer the rest.
	playShare = 0.55
	// The trainer draws at most drawsPerSample for each new sample. Atomic's come slowly, and it would learn them by heart.
	drawsPerSample = 20
	// A match follows every matchRounds rounds, and has matchShare of their time.
	matchRounds, matchShare = 8, 0.05
	// linesOneIn is how rarely the trainer takes a sample from the lines. They are few, and it would learn them by heart.
	linesOneIn = 14
)

// A run is a training under way.
type run struct {
	*Plan
	*checkpoint
	folder                   folder
	learnedLines, otherLines lineSet
	// holder is the net in the output file, if there is one.
	holder  *nnue.Net
	randoms []*rand.Rand
	report  Report
}

// Run trains until ctx is done, and reports each round. If ctx has a deadline, a last match ends just before it.
func (p Plan) Run(ctx context.Context, watch func(Report)) (Report, error) {
	r := &run{Plan: &p, checkpoint: new(checkpoint), folder: folder{path: p.Output + ".work"}}
	unlock, err := r.folder.lock()
	if err != nil {
		return Report{}, err
	}
	defer unlock()
	if err := r.open(); err != nil {
		return Report{}, err
	}
	r.learnedLines, r.otherLines = splitLines(p.Lines)
	end, limited := ctx.Deadline()
	var unmatched time.Duration
	for last := false; !last && ctx.Err() == nil; {
		// Early rounds are short, since the net changes fast.
		started, round := time.Now(), min(time.Second+r.Elapsed/8, longestRound)
		if left := time.Until(end) - scaled(unmatched+round, matchShare); limited && left < round*3/2 {
			round, last = max(scaled(left, 0.9), 0), true
		}
		if err := r.playAndLearn(ctx, round); err != nil {
			return r.report, err
		}
		unmatched += round
		r.report.Match = nil
		if r.holder == nil || last || r.Rounds%matchRounds == 0 {
			if err := r.challenge(ctx, scaled(unmatched, matchShare)); err != nil {
				return r.report, err
			}
			unmatched = 0
		}
		r.Elapsed += time.Since(started)
		if err := r.save(); err != nil {
			return r.report, err
		}
		watch(r.report)
	}
	r.report.Totals = r.Totals
	return r.report, nil
}

func scaled(d time.Duration, share float64) time.Duration { return time.Duration(float64(d) * share) }

func (r *run) open() (err error) {
	if r.holder, err = nnue.Load(r.Output); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := cmp.Or(r.holder.Suits(r.Variant), r.From.Suits(r.Variant)); err != nil {
		return err
	}
	resumed, err := r.folder.load(r.checkpoint, r.Memory)
	switch first := cmp.Or(r.From, r.holder); {
	case err != nil:
		return err
	case resumed && r.variant != r.Variant:
		return fmt.Errorf("%s holds a training for %s", r.folder.path, r.variant)
	case resumed:
		r.folder.sweep()
	case first != nil:
		r.startFrom(first.Weights())
	default:
		r.startFrom(randomWeights(rand.New(rand.NewPCG(r.Seed, 0))))
	}
	r.variant = r.Variant
	if r.holder == nil && r.From != nil {
		// The result must be no worse than the net that it started from.
		r.holder = r.From
		if err := wholefile.Write(r.Output, wholefile.Bytes(r.From.Bytes())); err != nil {
			return err
		}
	}
	for thread := range uint64(max(r.Threads, 1)) {
		r.randoms = append(r.randoms, rand.New(rand.NewPCG(r.Seed, uint64(r.Rounds+1)<<16|thread)))
	}
	return nil
}

func (r *run) playAndLearn(ctx context.Context, round time.Duration) error {
	playing, cancel := context.WithTimeout(ctx, scaled(round, playShare))
	defer cancel()
	net, players := r.average.Net(r.Variant), make([]*player, len(r.randoms))
	err := onEach(r.randoms, func(i int, random *rand.Rand) error {
		players[i] = newPlayer(r.Plan, net, &r.learnedLines, random)
		return players[i].play(playing)
	})
	earlier := r.Samples
	if err = cmp.Or(err, r.keep(players)); err != nil {
		return err
	}
	learning, cancel := context.WithTimeout(ctx, scaled(round, 1-playShare))
	defer cancel()
	if draw := r.source(); draw != nil {
		return r.learn(learning, draw, drawsPerSample*(r.Samples-earlier), r.randoms)
	}
	return nil
}

// keep makes a round of the players' samples.
func (r *run) keep(players []*player) error {
	var learned, heldOut [][]byte
	for _, p := range players {
		learned, heldOut = append(learned, p.learned.data), append(heldOut, p.heldOut.data)
		r.Games, r.Won, r.Nodes = r.Games+p.games, r.Won+p.won, r.Nodes+p.nodes
	}
	learnedShard, err := shardOf(slices.Concat(learned...))
	heldOutShard, heldOutErr := shardOf(slices.Concat(heldOut...))
	if err := cmp.Or(err, heldOutErr); err != nil {
		return err
	}
	r.Rounds++
	r.Samples += int64(len(learnedShard.starts) + len(heldOutShard.starts))
	return r.folder.add(roundSamples{r.Rounds, learnedShard, heldOutShard}, r.Memory)
}

// source is nil if there are no samples yet.
func (r *run) source() source {
	var shards []*shard
	var ends []int
	total, lines := 0, &r.learnedLines.samples
	for _, round := range r.folder.rounds {
		total += len(round.learned.starts)
		shards, ends = append(shards, round.learned), append(ends, total)
	}
	if total == 0 {
		return nil
	}
	return func(random *rand.Rand, s *sample) (mirrored bool, err error) {
		from := lines
		if len(lines.starts) == 0 || random.IntN(linesOneIn) > 0 {
			index, _ := slices.BinarySearch(ends, 1+random.IntN(total))
			from = shards[index]
		}
		// Of two samples the one with more pieces is taken: every search passes through many endings.
		err = from.read(from.fuller(random.IntN(len(from.starts)), random.IntN(len(from.starts))), s)
		return s.position.Castling() == 0 && random.IntN(2) == 0, err
	}
}

// challenge writes the latest net to the output if there is none, or if it wins a match.
func (r *run) challenge(ctx context.Context, limit time.Duration) error {
	challenger := r.average.Net(r.Variant)
	if r.holder != nil {
		playing, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		match, err := r.playMatch(playing, challenger, r.holder, &r.otherLines, r.randoms)
		if err != nil || errors.Is(ctx.Err(), context.Canceled) {
			return err
		}
		if r.report.Match = &match; !match.Won() {
			return nil
		}
	}
	r.holder = challenger
	r.report.Saved++
	return wholefile.Write(r.Output, wholefile.Bytes(challenger.Bytes()))
}

// save measures the latest net, and writes it and the checkpoint.
func (r *run) save() error {
	var heldOut []*shard
	for _, round := range r.folder.rounds {
		heldOut = append(heldOut, round.heldOut)
	}
	games, err := r.measure(heldOut...)
	lines, linesErr := r.measure(&r.otherLines.samples)
	r.report.Totals, r.report.ProofError, r.report.LengthError = r.Totals, games.proof.value(), games.length.value()
	r.report.FirstChoice, r.report.LinesFirstChoice = games.firstChoice.value(), lines.firstChoice.value()
	latest := wholefile.Bytes(r.average.Net(r.Variant).Bytes())
	return errors.Join(err, linesErr, wholefile.Write(filepath.Join(r.folder.path, "latest.net"), latest), writeFile(r.folder.checkpointPath(), r.bytes()))
}

// onEach does some work on one thread for each source of chance.
func onEach(randoms []*rand.Rand, work func(thread int, random *rand.Rand) error) error {
	var threads errgroup.Group
	for i, random := range randoms {
		threads.Go(func() error { return work(i, random) })
	}
	return threads.Wait()
}
