// Package diskspace says how much room a disk has left.
package diskspace
