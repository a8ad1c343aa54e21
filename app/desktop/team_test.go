package desktop

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
)

func TestSharingInvitingAndRevoking(t *testing.T) {
	u := launch(t, t.TempDir())
	u.sharing.showDialog()
	u.fill("127.0.0.1:0", "Ada")
	u.confirm("Start sharing")
	u.until("the server listens", func() bool { return strings.Contains(u.status.run.String(), "shared with 0 machines") })
	u.confirm("Invite")
	people := u.sharing.dialog.people
	u.untilDialogSays("Send Ada")
	if command := u.app.Clipboard().Content(); !strings.HasPrefix(command, "lastpiece worker "+u.sharing.team.URL()+" --token ") {
		t.Errorf("the clipboard holds %q", command)
	}
	u.untilSheetHas(people, "Ada 0")
	people.OnTap(0)
	u.confirm("Revoke")
	u.untilSheetHas(people, "Ada (revoked)")
	u.confirm("Stop sharing")
	u.until("the server has ended", func() bool { return u.status.run.String() == "Idle · saved" })
	if u.press(fyne.KeyEscape); u.sharing.dialog != nil {
		t.Error("the dialog is still kept up to date")
	}
}
