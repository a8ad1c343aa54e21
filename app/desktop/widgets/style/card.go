package style

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Card sets content on a panel's ground.
func Card(content fyne.CanvasObject) fyne.CanvasObject {
	c := &card{content: content}
	c.ExtendBaseWidget(c)
	return c
}

type card struct {
	widget.BaseWidget
	content fyne.CanvasObject
}

func (c *card) CreateRenderer() fyne.WidgetRenderer {
	return &cardRenderer{&canvas.Rectangle{FillColor: theme.Color(Panel)}, c.content}
}

type cardRenderer struct {
	ground  *canvas.Rectangle
	content fyne.CanvasObject
}

func (r *cardRenderer) Destroy()                     {}
func (r *cardRenderer) MinSize() fyne.Size           { return r.content.MinSize() }
func (r *cardRenderer) Objects() []fyne.CanvasObject { return []fyne.CanvasObject{r.ground, r.content} }

func (r *cardRenderer) Layout(size fyne.Size) {
	r.ground.Resize(size)
	r.content.Resize(size)
}

func (r *cardRenderer) Refresh() {
	r.ground.FillColor = theme.Color(Panel)
	r.ground.Refresh()
	r.content.Refresh()
}
