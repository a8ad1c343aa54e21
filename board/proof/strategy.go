package proof

import "lastpiece/board"

// A Strategy gives the winner's move in each position that it can reach, down to finished games,
// won table positions, and positions with a Known win that is safe at the clock at which they are reached.
type Strategy map[board.Key]board.Move
