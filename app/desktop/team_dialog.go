package desktop

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/desktop/style"
	"lastpiece/app/phrase"
	"lastpiece/solverctl"
)

// A teamDialog starts and ends the sharing, and lists the people who may lend machines.
type teamDialog struct {
	*sharing
	address, name          *field
	toggle, invite, revoke *widget.Button
	people                 *sheet.Sheet
	message                *widget.Label

	credits  []solverctl.Credit
	selected string
	feed     feed
}

func (h *sharing) showDialog() {
	w := h.w
	if w.session.bench == nil {
		w.status.say("Open a database first.")
		return
	}
	d := &teamDialog{
		sharing: h, message: paragraph(""),
		address: w.newField(w.settings.WorkerAddress, solverctl.DefaultWorkerAddress), name: w.newField("", "a person's name"),
	}
	d.toggle, d.invite, d.revoke = primaryButton("", d.startOrStop), widget.NewButton("Invite", d.makeToken), widget.NewButton("Revoke", d.revokeToken)
	d.address.OnSubmitted, d.name.OnSubmitted = func(string) { d.startOrStop() }, func(string) { d.makeToken() }
	d.people = sheet.New("Nobody is invited yet. Start sharing, and invite someone.", sheet.Column{Title: "Person"}, sheet.Column{Title: "Machines", Width: 80, Right: true},
		sheet.Column{Title: "Nodes", Width: 80, Right: true}, sheet.Column{Title: "Accepted", Width: 80, Right: true}, sheet.Column{Title: "Rejected", Width: 80, Right: true})
	d.people.OnTap = func(row int) {
		d.selected = d.credits[row].Name
		d.draw()
	}
	about := style.NewHint("Every result is checked before it counts. Only this machine can reach 127.0.0.1. "+
		"To let others in, listen on :4222, and the connection is encrypted.", fyne.TextAlignLeading)
	form := widget.NewForm(
		widget.NewFormItem("Listen on", container.NewBorder(nil, nil, nil, atLeast(120, 0, d.toggle), d.address)),
		widget.NewFormItem("Person", container.NewBorder(nil, nil, nil, atLeast(120, 0, d.invite), d.name)))
	h.dialog = d
	d.reload()
	box := w.present("Share with workers", "Close", container.NewVBox(about, form, atLeast(620, 170, d.people), atLeast(0, 72, d.message)), d.revoke)
	box.SetOnClosed(func() { h.dialog = nil })
	if h.team == nil {
		w.focusFirst([]*field{d.address})
	} else {
		w.focusFirst([]*field{d.name})
	}
}

func (d *teamDialog) startOrStop() {
	if d.stop != nil {
		d.stop()
		return
	}
	d.w.settings.WorkerAddress = strings.TrimSpace(d.address.Text)
	d.w.keepSettings()
	d.w.focusFirst([]*field{d.name})
	d.start()
}

func (d *teamDialog) makeToken() {
	if d.team == nil {
		return
	}
	name, url := strings.TrimSpace(d.name.Text), d.team.URL()
	change(d.w, "Nobody was invited", func(ctx context.Context, bench *solverctl.Workbench) (string, error) {
		return bench.Invite(ctx, name)
	}, func(token string) {
		command := fmt.Sprintf("lastpiece worker %s --token %s", url, token)
		d.w.app.Clipboard().SetContent(command)
		d.name.SetText("")
		d.message.SetText("Send " + name + " this command, which is on the clipboard now and is not shown again:\n" + command +
			"\nOn Windows its first word is lastpiece-headless.")
	})
}

func (d *teamDialog) revokeToken() {
	name := d.selected
	change(d.w, "The token was not revoked", func(ctx context.Context, bench *solverctl.Workbench) (nothing, error) {
		return nothing{}, bench.Revoke(ctx, name)
	}, func(nothing) { d.message.SetText(name + " can no longer join. Their proofs and their credit stay.") })
}

func (d *teamDialog) reload() {
	d.draw()
	load(d.w, &d.feed, "", func(ctx context.Context, bench *solverctl.Workbench) ([]solverctl.Credit, error) {
		return bench.Credits(ctx)
	}, func(credits []solverctl.Credit) {
		d.credits = credits
		d.draw()
	})
}

func (d *teamDialog) draw() {
	label := "Start sharing"
	if d.stop != nil {
		label = "Stop sharing"
	}
	if d.toggle.Text != label {
		d.toggle.SetText(label)
	}
	emphasise(d.toggle, d.stop == nil)
	enable(d.address, d.stop == nil)
	enable(d.invite, d.team != nil)
	machines := map[string]int64{}
	for _, worker := range d.workers() {
		machines[worker.Name]++
	}
	rows, revocable := make([]sheet.Row, len(d.credits)), false
	for i, credit := range d.credits {
		name := plain(credit.Name)
		if credit.Revoked {
			name = muted(credit.Name + " (revoked)")
		}
		rows[i] = sheet.Row{Selected: credit.Name == d.selected, Cells: []sheet.Cell{
			name, plain(phrase.Number(machines[credit.Name])), plain(cmp.Or(phrase.Nodes(credit.Nodes), "0")),
			plain(phrase.Number(credit.Accepted)), plain(phrase.Number(credit.Rejected)),
		}}
		revocable = revocable || rows[i].Selected && !credit.Revoked
	}
	d.people.SetRows(rows)
	enable(d.revoke, revocable)
}
