// Package priority lets background work give way to the rest of the program.
package priority
