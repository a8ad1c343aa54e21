// Lastpiece proves antichess and atomic positions won, and makes the win as short as it can.
package main

import (
	"os"

	"lastpiece/app"
)

func main() {
	os.Exit(int(app.Run(os.Args[1:])))
}
