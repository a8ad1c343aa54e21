package desktop
import ("testing";"os";"image/png")
func TestZZ(t *testing.T) {
	u := launch(t, t.TempDir())
	u.sharing.showDialog()
	u.fill(":0", "Ada")
	u.confirm("Start sharing")
	u.until("x", func() bool { return u.sharing.team != nil })
	u.confirm("Invite")
	u.untilDialogSays("Send Ada")
	u.untilSheetHas(u.sharing.dialog.people, "Ada 0")
	f, _ := os.Create("/tmp/lp/sharing.png")
	png.Encode(f, u.frame.Canvas().Capture()); f.Close()
}
