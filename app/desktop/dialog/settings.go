package dialog

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
	"lastpiece/app/options"
	"lastpiece/solverctl/budget"
	"lastpiece/solverctl/job"
)

// A settingsForm is the controls of the settings dialog. An empty entry stands for its default.
type settingsForm struct {
	shade widgets.Choice[model.Shade]
	scale widgets.Choice[float32]

	threads, memory, patience   *widgets.Field
	engine, engineOptions, nnue *widgets.Field
	tables, inbox               *widgets.Field
	preset                      *widget.Select
	build                       *widget.Check
}

func newSettingsForm(h *Host) *settingsForm {
	s, defaults := h.Prefs.Settings, h.Prefs.Options.Defaults
	f := &settingsForm{
		shade:    widgets.NewChoice(s.Theme, shadeName, model.System, model.Light, model.Dark),
		scale:    widgets.NewChoice(cmp.Or(s.Scale, 1), scaleName, 0.8, 1, 1.25, 1.5, 2),
		threads:  h.newField("", fmt.Sprintf("every core (%d)", defaults.Threads)),
		memory:   h.newField("", humanize.IBytes(uint64(job.DefaultMemory))),
		patience: h.newField(display.Nodes(s.Patience), display.Nodes(job.DefaultPatience)+" nodes without progress"),
		engine:   h.newField(s.Engine, "auto (or none, or the file of a UCI engine)"),
		nnue:     h.newField(s.NNUE, "none"),
		tables:   h.newField(s.Tablebase, "in the data folder (or none, or another folder)"),
		inbox:    h.newField(s.Inbox, "in the data folder (or none, or another folder)"),
		preset:   &widget.Select{Options: job.Presets(defaults.PresetFolder), Selected: cmp.Or(s.Preset, budget.Standard)},
		build:    &widget.Check{Text: "Build missing tables in the background", Checked: s.BuildTables},
	}
	if s.Threads > 0 {
		f.threads.Text = strconv.Itoa(s.Threads)
	}
	if s.Memory > 0 {
		f.memory.Text = humanize.IBytes(uint64(s.Memory))
	}
	var options []string
	for _, name := range slices.Sorted(maps.Keys(s.EngineOptions)) {
		options = append(options, name+"="+s.EngineOptions[name])
	}
	f.engineOptions = h.newField(strings.Join(options, ", "), "Name=value, Name=value")
	return f
}

func shadeName(shade model.Shade) string {
	return strings.TrimSuffix(display.Sentence(string(shade)), ".")
}

func scaleName(scale float32) string { return fmt.Sprintf("%.0f%%", 100*scale) }

func Settings(h *Host) {
	defaults := h.Prefs.Options.Defaults
	f := newSettingsForm(h)
	dataFolder := filepath.Dir(h.Prefs.Options.DefaultDatabase)
	browse := func(entry *widgets.Field, pick func(string, func(string))) fyne.CanvasObject {
		return container.NewBorder(nil, nil, nil, widget.NewButton("Choose…", func() { pick(dataFolder, entry.SetText) }), entry)
	}
	content := container.NewVBox(widgets.AtLeast(600, 0, widget.NewForm(
		widget.NewFormItem("Theme", f.shade.Radio), widget.NewFormItem("Scale", f.scale.Radio),
		widget.NewFormItem("Threads", f.threads), widget.NewFormItem("Memory", f.memory),
		widget.NewFormItem("Review after", f.patience),
		widget.NewFormItem("Engine", browse(f.engine, h.PickFile)), widget.NewFormItem("Engine options", f.engineOptions),
		widget.NewFormItem("NNUE file", browse(f.nnue, h.PickFile)), widget.NewFormItem("Time budget", f.preset),
		widget.NewFormItem("Endgame tables", browse(f.tables, h.PickFolder)), widget.NewFormItem("", f.build),
		widget.NewFormItem("Inbox", browse(f.inbox, h.PickFolder)))))
	if o := h.Prefs.Options; o.Threads != 0 || o.Memory != 0 || o.Engine != "" || o.Tablebase != "" {
		content.Add(style.NewHint("What the command line gave outranks these settings until the next launch.", fyne.TextAlignLeading))
	}
	h.form("Settings", "Save", content, func() error {
		next := h.Prefs.Settings
		err := f.read(&next)
		if err == nil {
			err = next.RunOptions(model.Options{Defaults: defaults}).CheckEngine()
		}
		if err == nil {
			h.Prefs.Apply(next)
		}
		return err
	})
}

// read checks what the user typed, and writes it into the settings.
func (f *settingsForm) read(s *model.Settings) (err error) {
	if s.Threads, err = readAmount("threads", f.threads, options.ParseThreads); err != nil {
		return err
	}
	if s.Memory, err = readAmount("memory", f.memory, options.ParseMemory); err != nil {
		return err
	}
	if s.Patience, err = readAmount("review after", f.patience, options.ParsePatience); err != nil {
		return err
	}
	if s.EngineOptions, err = readEngineOptions(f.engineOptions.Text); err != nil {
		return err
	}
	s.Engine, s.NNUE, s.Tablebase = wordOrPath(f.engine.Text), cleanPath(f.nnue.Text), wordOrPath(f.tables.Text)
	s.Theme, s.Preset, s.BuildTables, s.Inbox = f.shade.Value(), f.preset.Selected, f.build.Checked, wordOrPath(f.inbox.Text)
	if s.Preset == budget.Standard {
		s.Preset = ""
	}
	// A scale that was never chosen stays with the desktop's.
	if s.Scale != 0 || f.scale.Value() != 1 {
		s.Scale = f.scale.Value()
	}
	return nil
}

// readAmount gives zero for an empty field.
func readAmount[Amount ~int | ~int64 | ~uint64](name string, entry *widgets.Field, parse func(string) (Amount, error)) (amount Amount, err error) {
	if text := strings.TrimSpace(entry.Text); text != "" {
		if amount, err = parse(text); err != nil {
			return 0, fmt.Errorf("%s: %w", name, err)
		}
	}
	return amount, nil
}

func readEngineOptions(text string) (read map[string]string, err error) {
	for option := range strings.SplitSeq(text, ",") {
		if option = strings.TrimSpace(option); option == "" {
			continue
		}
		if read, err = options.AddEngineOption(read, option); err != nil {
			return nil, fmt.Errorf("engine options: %q: %w", option, err)
		}
	}
	return read, nil
}

func wordOrPath(text string) string {
	text = cleanPath(text)
	if word := strings.ToLower(text); word == model.AutoEngine || word == model.None {
		return word
	}
	return text
}
