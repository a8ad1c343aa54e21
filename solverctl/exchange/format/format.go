// Package format names the kinds of file, and tells which a file is.
package format

// A Format is a kind of file.
type Format string

// The formats that are both written and read.
const (
	Certificate Format = "certificate"
	Study       Format = "pgn"
	Book        Format = "book"
	Watkins     Format = "watkins"
	// Guide is an exported guide. Other lines of moves pass for a Study.
	Guide Format = "guide"
)

// The formats that only Import tells apart.
const (
	SolutionFolder Format = "folder"
	Database       Format = "database"
)
