package desktop

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"lastpiece/app/desktop/dialog"
	"lastpiece/app/desktop/widgets/sheet"
)

func TestSharingInvitingAndRevoking(t *testing.T) {
	u := launch(t, t.TempDir())
	dialog.Share(u.dialogs, u.Sharing)
	u.fill("127.0.0.1:0", "Ada")
	u.confirm("Start sharing")
	u.until("the server listens", func() bool { return strings.Contains(u.status.Run.String(), "shared with 0 machines") })
	u.confirm("Invite")
	people := inDialog[*sheet.Sheet](u)[0]
	u.untilDialogSays("Send Ada")
	if command := u.app.Clipboard().Content(); !strings.HasPrefix(command, "lastpiece worker "+u.Sharing.Team.URL()+" --token ") {
		t.Errorf("the clipboard holds %q", command)
	}
	u.untilSheetHas(people, "Ada 0")
	people.OnTap(0)
	u.confirm("Revoke")
	u.untilSheetHas(people, "Ada (revoked)")
	u.confirm("Stop sharing")
	u.until("the server has ended", func() bool { return u.status.Run.String() == "Idle · saved" })
	u.press(fyne.KeyEscape)
	if u.Sharing.Watcher != nil {
		t.Error("the dialog is still kept up to date")
	}
}
