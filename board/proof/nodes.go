package proof

// Nodes is an amount of search.
type Nodes uint64

// A Number is a proof or disproof number: how hard the prover thinks a search, on a scale of its own. The numbers of
// what must all be searched add up, and those of alternatives give their least.
type Number float32

// An Outlook is a mean over all the nodes of a search. It is higher where the winner's prospects are better.
type Outlook float32
