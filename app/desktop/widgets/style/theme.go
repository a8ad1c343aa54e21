// Package style holds the window's light and dark themes, and its marks.
package style

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Colours that the themes add to Fyne's.
const (
	// Panel is the ground of a list or a table, set off from the window's.
	Panel fyne.ThemeColorName = "panel"
	// Muted is for text that matters less, and is still easy to read.
	Muted fyne.ThemeColorName = "muted"
	// Bar fills the bars that compare lengths.
	Bar fyne.ThemeColorName = "bar"
)

// Theme is the window's theme: light, dark, or with neither as the desktop is.
func Theme(light, dark bool) fyne.Theme { return windowTheme{theme.DefaultTheme(), light, dark} }

type windowTheme struct {
	fyne.Theme
	light, dark bool
}

func rgb(hex uint32) color.NRGBA { return veil(hex, 255) }

func veil(hex uint32, alpha uint8) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), alpha}
}

var palette = map[fyne.ThemeColorName]struct{ light, dark color.NRGBA }{
	theme.ColorNameBackground:          {rgb(0xedebe9), rgb(0x171614)},
	Panel:                              {rgb(0xffffff), rgb(0x262421)},
	theme.ColorNameForeground:          {rgb(0x2b2926), rgb(0xdedcd8)},
	Muted:                              {rgb(0x6b6762), rgb(0x9e9a94)},
	theme.ColorNamePlaceHolder:         {rgb(0x7c7872), rgb(0x8c8882)},
	theme.ColorNameDisabled:            {rgb(0xa19d97), rgb(0x6d6963)},
	theme.ColorNameButton:              {rgb(0xdfdcd8), rgb(0x383531)},
	theme.ColorNameDisabledButton:      {rgb(0xe7e5e2), rgb(0x211f1d)},
	theme.ColorNameHeaderBackground:    {rgb(0xf7f6f5), rgb(0x2f2d2a)},
	theme.ColorNameInputBackground:     {rgb(0xf5f4f2), rgb(0x1c1b19)},
	theme.ColorNameInputBorder:         {rgb(0xa8a39c), rgb(0x66615a)},
	theme.ColorNameMenuBackground:      {rgb(0xffffff), rgb(0x2f2d2a)},
	theme.ColorNameOverlayBackground:   {rgb(0xffffff), rgb(0x262421)},
	theme.ColorNameSeparator:           {rgb(0xdedbd7), rgb(0x3b3834)},
	theme.ColorNameShadow:              {veil(0x000000, 38), veil(0x000000, 110)},
	theme.ColorNameHover:               {veil(0x000000, 16), veil(0xffffff, 18)},
	theme.ColorNameScrollBar:           {veil(0x000000, 90), veil(0xffffff, 90)},
	theme.ColorNameScrollBarBackground: {veil(0x000000, 0), veil(0xffffff, 0)},
	theme.ColorNamePrimary:             {rgb(0x1b6cbf), rgb(0x4b9ceb)},
	theme.ColorNameHyperlink:           {rgb(0x1b6cbf), rgb(0x64abf0)},
	theme.ColorNameForegroundOnPrimary: {rgb(0xffffff), rgb(0x0d1620)},
	theme.ColorNameSelection:           {veil(0x1b78d0, 44), veil(0x3692e7, 66)},
	theme.ColorNameFocus:               {veil(0x1b78d0, 60), veil(0x3692e7, 80)},
	Bar:                                {veil(0x1b78d0, 130), veil(0x4b9ceb, 150)},
	theme.ColorNameSuccess:             {rgb(0x36791c), rgb(0x86bf50)},
	theme.ColorNameWarning:             {rgb(0xa35f00), rgb(0xe2a640)},
	theme.ColorNameError:               {rgb(0xbf2c2c), rgb(0xee7569)},
}

func (t windowTheme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	switch {
	case t.light:
		variant = theme.VariantLight
	case t.dark:
		variant = theme.VariantDark
	}
	pair, ours := palette[name]
	if !ours {
		return t.Theme.Color(name, variant)
	}
	chosen := pair.dark
	if variant == theme.VariantLight {
		chosen = pair.light
	}
	if name == theme.ColorNameForeground {
		return legibleInMenus(chosen)
	}
	return chosen
}

// legibleInMenus works round Fyne 2.7, which writes a menu's keys with the low byte of 95% of the foreground's 16-bit
// alpha: a fifth, for an opaque colour. This alpha looks opaque too, and gives two thirds.
func legibleInMenus(opaque color.NRGBA) color.Color {
	r, g, b, _ := opaque.RGBA()
	return color.RGBA64{R: uint16(r), G: uint16(g), B: uint16(b), A: 0xff70}
}

// sizes are tighter than Fyne's, so that a table of twenty moves and a tree fit a laptop's screen.
var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:            13,
	theme.SizeNameCaptionText:     11,
	theme.SizeNameSubHeadingText:  16,
	theme.SizeNameHeadingText:     20,
	theme.SizeNamePadding:         3,
	theme.SizeNameInnerPadding:    7,
	theme.SizeNameLineSpacing:     3,
	theme.SizeNameInlineIcon:      18,
	theme.SizeNameInputRadius:     4,
	theme.SizeNameScrollBar:       10,
	theme.SizeNameScrollBarSmall:  4,
	theme.SizeNameSelectionRadius: 3,
}

func (t windowTheme) Size(name fyne.ThemeSizeName) float32 {
	if size, ours := sizes[name]; ours {
		return size
	}
	return t.Theme.Size(name)
}
