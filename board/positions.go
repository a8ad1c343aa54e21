package board

// Positions counts distinct positions. In the size of a solution, those are the ones with the winner to move.
type Positions int64
