package facts

// The tests plant what no gate would let in.
var (
	AddBound = (*Ledger).addBound
	AddWin   = (*Ledger).addWin
	SetWins  = (*Ledger).setWins
)
