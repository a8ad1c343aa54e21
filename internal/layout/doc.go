// Package layout has only tests. They hold the source tree to the rules of docs/architecture.md.
package layout
