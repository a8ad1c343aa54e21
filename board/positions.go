package board

// Positions counts distinct positions. In the size of a solution, those are the ones with the winner to move.
type Positions int64

// Counter gives a function to call for each position of a pass. Now and then it tells progress, which may be nil.
func Counter(progress func(Positions)) (count func()) {
	const reportInterval = 1 << 10
	var passed Positions
	return func() {
		if passed++; progress != nil && passed%reportInterval == 0 {
			progress(passed)
		}
	}
}
