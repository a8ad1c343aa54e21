package db

// A Tx reaches each group of tables through a type of its own.
type (
	// FactTables hold wins, the edges between them, and the sources of unproven ones. Only package facts writes them.
	FactTables struct{ *Tx }
	// BoundTables hold lower bounds and refutations. Only package facts writes them.
	BoundTables struct{ *Tx }
	// SolutionTables hold solutions with their pins, sizes and times.
	SolutionTables struct{ *Tx }
	// DecisionTables hold people's decisions.
	DecisionTables struct{ *Tx }
	// ReviewTables hold the review queue and its suggestions.
	ReviewTables struct{ *Tx }
	// RequestTables hold people's requests for analysis.
	RequestTables struct{ *Tx }
	// SearchTables hold what only orders the work: open positions, tries at shortening and engine analyses.
	SearchTables struct{ *Tx }
	// TeamTables hold tokens, credits and receipts.
	TeamTables struct{ *Tx }
)

// Facts gives the FactTables.
func (t *Tx) Facts() FactTables { return FactTables{t} }

// Bounds gives the BoundTables.
func (t *Tx) Bounds() BoundTables { return BoundTables{t} }

// Solutions gives the SolutionTables.
func (t *Tx) Solutions() SolutionTables { return SolutionTables{t} }

// Decisions gives the DecisionTables.
func (t *Tx) Decisions() DecisionTables { return DecisionTables{t} }

// Reviews gives the ReviewTables.
func (t *Tx) Reviews() ReviewTables { return ReviewTables{t} }

// Requests gives the RequestTables.
func (t *Tx) Requests() RequestTables { return RequestTables{t} }

// Search gives the SearchTables.
func (t *Tx) Search() SearchTables { return SearchTables{t} }

// Team gives the TeamTables.
func (t *Tx) Team() TeamTables { return TeamTables{t} }
