// Package cacheline asks the processor to fetch memory before it is needed.
package cacheline
