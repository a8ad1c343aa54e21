package dialog

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
	"lastpiece/solverctl"
	"lastpiece/solverctl/team"
)

// A teamDialog starts and ends the sharing, and lists the people who may lend machines.
type teamDialog struct {
	*Host
	*model.Sharing
	address, name          *widgets.Field
	toggle, invite, revoke *widget.Button
	people                 *sheet.Sheet
	message                *widget.Label

	credits  []team.Credit
	selected string
	feed     model.Loader
}

// Share opens a teamDialog.
func Share(h *Host, sharing *model.Sharing) {
	if !h.File.Ready() {
		return
	}
	d := &teamDialog{
		Host: h, Sharing: sharing, message: widgets.Paragraph(""),
		address: h.newField(h.Prefs.Settings.WorkerAddress, team.DefaultWorkerAddress), name: h.newField("", "a person's name"),
	}
	d.toggle, d.invite, d.revoke = widgets.PrimaryButton("", d.startOrStop), widget.NewButton("Invite", d.makeToken), widget.NewButton("Revoke", d.revokeToken)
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
		widget.NewFormItem("Listen on", container.NewBorder(nil, nil, nil, widgets.AtLeast(120, 0, d.toggle), d.address)),
		widget.NewFormItem("Person", container.NewBorder(nil, nil, nil, widgets.AtLeast(120, 0, d.invite), d.name)))
	sharing.Watcher = d.reload
	d.reload()
	box := h.Present("Share with workers", "Close", container.NewVBox(about, form, widgets.AtLeast(620, 170, d.people), widgets.AtLeast(0, 72, d.message)), d.revoke)
	box.SetOnClosed(func() { sharing.Watcher = nil })
	if sharing.Team == nil {
		h.focusFirst([]*widgets.Field{d.address})
	} else {
		h.focusFirst([]*widgets.Field{d.name})
	}
}

func (d *teamDialog) startOrStop() {
	if d.Stop != nil {
		d.Stop()
		return
	}
	d.Prefs.Settings.WorkerAddress = strings.TrimSpace(d.address.Text)
	d.Prefs.Keep()
	d.focusFirst([]*widgets.Field{d.name})
	d.Start()
}

func (d *teamDialog) makeToken() {
	if d.Team == nil {
		return
	}
	name, url := strings.TrimSpace(d.name.Text), d.Team.URL()
	model.Change(d.File, "Nobody was invited", func(ctx context.Context, bench *solverctl.Workbench) (string, error) {
		return bench.Team.Invite(ctx, name)
	}, func(token string) {
		command := fmt.Sprintf("lastpiece worker %s --token %s", url, token)
		fyne.CurrentApp().Clipboard().SetContent(command)
		d.name.SetText("")
		d.message.SetText("Send " + name + " this command, which is on the clipboard now and is not shown again:\n" + command +
			"\nOn Windows its first word is lastpiece-headless.")
	})
}

func (d *teamDialog) revokeToken() {
	name := d.selected
	model.Change(d.File, "The token was not revoked", func(ctx context.Context, bench *solverctl.Workbench) (model.Nothing, error) {
		return model.Nothing{}, bench.Team.Revoke(ctx, name)
	}, func(model.Nothing) {
		d.message.SetText(name + " can no longer join. Their proofs and their credit stay.")
	})
}

func (d *teamDialog) reload() {
	d.draw()
	model.Load(d.File, &d.feed, "", func(ctx context.Context, bench *solverctl.Workbench) ([]team.Credit, error) {
		return bench.Team.Credits(ctx)
	}, func(credits []team.Credit) {
		d.credits = credits
		d.draw()
	})
}

func (d *teamDialog) draw() {
	label := "Start sharing"
	if d.Stop != nil {
		label = "Stop sharing"
	}
	if d.toggle.Text != label {
		d.toggle.SetText(label)
	}
	widgets.Emphasise(d.toggle, d.Stop == nil)
	widgets.Enable(d.address, d.Stop == nil)
	widgets.Enable(d.invite, d.Team != nil)
	machines := map[string]int64{}
	for _, worker := range d.Workers() {
		machines[worker.Name]++
	}
	rows, revocable := make([]sheet.Row, len(d.credits)), false
	for i, credit := range d.credits {
		name := widgets.Plain(credit.Name)
		if credit.Revoked {
			name = widgets.Muted(credit.Name + " (revoked)")
		}
		rows[i] = sheet.Row{Selected: credit.Name == d.selected, Cells: []sheet.Cell{
			name, widgets.Plain(display.Number(machines[credit.Name])), widgets.Plain(cmp.Or(display.Nodes(credit.Nodes), "0")),
			widgets.Plain(display.Number(credit.Accepted)), widgets.Plain(display.Number(credit.Rejected)),
		}}
		revocable = revocable || rows[i].Selected && !credit.Revoked
	}
	d.people.SetRows(rows)
	widgets.Enable(d.revoke, revocable)
}
