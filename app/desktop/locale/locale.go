// Package locale, once imported, keeps Fyne from complaining of the locale C.UTF-8, which WSL and most servers have.
// Fyne would do so on standard error as the program starts, before every command.
//
// Go starts packages in the order of their paths, each as soon as its imports allow. With so few, this one precedes Fyne.
package locale

import (
	"os"
	"strings"
)

func init() {
	for _, name := range []string{"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"} {
		if locale := os.Getenv(name); strings.HasPrefix(locale, "C.") {
			_ = os.Setenv("LANGUAGE", "en")
		} else if locale != "" {
			return
		}
	}
}
