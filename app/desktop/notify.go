package desktop

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
)

// noticeAfter is how long a run must last for the user to have looked away from a window that is still in front.
const noticeAfter = 10 * time.Second

// inert replaces what a notice would not show as text, since a name may come from someone else's file. On Windows Fyne
// puts it between quotes in a PowerShell script, and escapes only ` and ". Linux desktops read markup in it.
var inert = strings.NewReplacer("$", "＄", "“", `"`, "”", `"`, "„", `"`, "<", "‹").Replace

// notify tells the desktop of a run that the user is probably not watching, and reports whether it did.
func (r *runner) notify(this *run, title, text string) bool {
	if this.unasked || this.interrupted || !r.w.behind && time.Since(this.started) < noticeAfter {
		return false
	}
	// Fyne waits for the desktop's answer, which may take half a minute.
	go r.w.app.SendNotification(fyne.NewNotification(inert(title), inert(text)))
	return true
}
