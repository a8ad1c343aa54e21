package db

import "lastpiece/db/record"

// AddGuide has a solution remember the path of a guide that it has followed.
func (t SolutionTables) AddGuide(id record.SolutionID, path string) {
	t.exec("INSERT OR IGNORE INTO guides VALUES (?, ?)", id, path)
}

// Guides lists the paths that a solution remembers, the latest first.
func (t SolutionTables) Guides(id record.SolutionID) (paths []string) {
	var path string
	t.rows("SELECT path FROM guides WHERE solution = ? ORDER BY rowid DESC", params{id}, func() { paths = append(paths, path) }, &path)
	return paths
}

// ForgetGuides undoes AddGuide for all of a solution's.
func (t SolutionTables) ForgetGuides(id record.SolutionID) {
	t.exec("DELETE FROM guides WHERE solution = ?", id)
}
