package proof

// Nodes is an amount of search.
type Nodes uint64
