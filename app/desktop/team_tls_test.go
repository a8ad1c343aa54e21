package desktop

import (
	"regexp"
	"testing"

	"lastpiece/app/desktop/dialog"
	"lastpiece/enginepool/remote"
)

func TestAnInvitationToAnOpenAddressJoinsOverTLS(t *testing.T) {
	u := launch(t, t.TempDir())
	dialog.Share(u.dialogs, u.Sharing)
	u.fill(":0", "Ada")
	u.confirm("Start sharing")
	u.until("the server listens", func() bool { return u.Sharing.Team != nil })
	u.confirm("Invite")
	u.untilDialogSays("Send Ada")
	parts := regexp.MustCompile(`^lastpiece worker tls://[1-9][0-9.]+(:\d+/\w{32}) --token (\w+)$`).FindStringSubmatch(u.app.Clipboard().Content())
	if parts == nil {
		t.Fatalf("the clipboard holds %q", u.app.Clipboard().Content())
	}
	worker, err := remote.Dial(remote.ClientConfig{
		URL: "tls://127.0.0.1" + parts[1], Token: parts[2], Note: func(string) {},
		Machine: func() remote.Machine { return remote.Machine{Platform: remote.Platform, Threads: 1} },
	})
	if err != nil {
		t.Fatal(err)
	}
	defer worker.Close()
	if name, err := worker.Join(t.Context()); name != "Ada" {
		t.Errorf("joined as %q: %v", name, err)
	}
}
