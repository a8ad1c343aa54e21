package display

import (
	"fmt"

	"lastpiece/board"
	"lastpiece/solverctl/openwork"
)

// Forecast is the work left as the time of one core, as in "3 min to 2 h" or "≥ 3 min". It is empty for none.
func Forecast(forecast openwork.Forecast) string {
	if forecast.Most == 0 {
		return WorkLeft(forecast.Least)
	}
	least, most := Work(forecast.Least), Work(forecast.Most)
	if least == most {
		return most
	}
	return least + " to " + most
}

// Rival gives a rival's length, as in "about #36", and how far it has got, as in "4 of 21 defences".
func Rival(position board.Position, rival openwork.Rival) (length, closed string) {
	if rival.Plies > 0 {
		length = fmt.Sprintf("about #%d", position.EndsOnMove(rival.Plies))
	}
	return length, fmt.Sprintf("%d of %s", rival.Closed, Counted(rival.Defences, "defence"))
}
