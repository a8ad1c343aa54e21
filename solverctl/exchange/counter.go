package exchange

import "lastpiece/board"

// Counter gives a function to call for each position of a pass. Now and then it tells progress, which may be nil.
func Counter(progress func(board.Positions)) (count func()) {
	const reportInterval = 1 << 10
	var passed board.Positions
	return func() {
		if passed++; progress != nil && passed%reportInterval == 0 {
			progress(passed)
		}
	}
}
