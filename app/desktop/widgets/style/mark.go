package style

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Marks differ in shape, so that none rests on its colour alone.
var (
	Proven  = mark("proven", theme.ColorNameSuccess, "M9.5 18.5L3.5 12.5L5.8 10.2L9.5 13.9L18.4 5L20.7 7.3Z")
	Best    = mark("best", theme.ColorNameSuccess, "M12 2.5L14.9 8.7L21.6 9.5L16.6 14.1L17.9 20.8L12 17.5L6.1 20.8L7.4 14.1L2.4 9.5L9.1 8.7Z")
	Claimed = mark("claimed", theme.ColorNameWarning, "M12 3L21 12L12 21L3 12ZM12 6.5V17.5L17.5 12Z")
	Assumed = mark("assumed", theme.ColorNameWarning, "M12 3L21 12L12 21L3 12ZM12 6.5L6.5 12L12 17.5L17.5 12Z")
	Open    = mark("open", Muted, "M12 4.5A7.5 7.5 0 0 1 12 19.5A7.5 7.5 0 0 1 12 4.5ZM12 6.7A5.3 5.3 0 0 0 12 17.3A5.3 5.3 0 0 0 12 6.7Z")
	Refuted = mark("refuted", theme.ColorNameError, "M6.8 4.7L12 9.9L17.2 4.7L19.3 6.8L14.1 12L19.3 17.2L17.2 19.3L12 14.1L6.8 19.3L4.7 17.2L9.9 12L4.7 6.8Z")
	Drawn   = mark("drawn", theme.ColorNameForeground, "M5 7.5H19V10.5H5ZM5 13.5H19V16.5H5Z")
	Running = mark("running", theme.ColorNamePrimary, "M7 4.5L19.5 12L7 19.5Z")
	Note    = mark("note", theme.ColorNamePrimary, "M3 4H21V17H11L6 21.5V17H3Z")
	Queued  = mark("queued", Muted, "M6 4H18V7L13.5 12L18 17V20H6V17L10.5 12L6 7Z")
	Back    = mark("back", theme.ColorNameForeground, "M16 6L7 12L16 18Z")
	Forward = mark("forward", theme.ColorNameForeground, "M8 6L17 12L8 18Z")
	Pointer = mark("pointer", theme.ColorNameForeground, "M6 2L19 14H13L16 21L13 22L10 15.5L6 19Z")
	Flip    = mark("flip", theme.ColorNameForeground, "M8 3L13 8.5H9.2V16H6.8V8.5H3ZM16 21L11 15.5H14.8V8H17.2V15.5H21Z")
	Shorten = mark("shorten", theme.ColorNameForeground, "M2 10.8H6V6.5L11.3 12L6 17.5V13.2H2ZM22 10.8H18V6.5L12.7 12L18 17.5V13.2H22Z")
)

// Sides stand for White and Black, in either theme. They are square, since a white disc on white is the ring of Open.
var Sides = [2]fyne.Resource{square("white", "#ffffff"), square("black", "#000000")}

func square(name, fill string) fyne.Resource {
	svg := `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect x="5" y="5" width="14" height="14" fill="` + fill + `" stroke="#8c8882" stroke-width="1.5"/></svg>`
	return fyne.NewStaticResource(name+".svg", []byte(svg))
}

func mark(name string, ink fyne.ThemeColorName, path string) fyne.Resource {
	svg := `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="` + path + `"/></svg>`
	return theme.NewColoredResource(fyne.NewStaticResource(name+".svg", []byte(svg)), ink)
}
