// Package solutions carries our guides to 1.e3 in the program, so that the window has them wherever it is installed.
package solutions

import "embed"

// Guides has a file e3-REPLY.txt.gz for each reply that we have proven. None is read until a user asks for it.
//
//go:embed e3-*.txt.gz
var Guides embed.FS
