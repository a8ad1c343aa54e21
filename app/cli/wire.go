package cli

import "lastpiece/app/wire"

// The JSON that the commands share with the HTTP API.
type (
	resultJSON = wire.Result
	placeJSON  = wire.Place
)

var (
	resultAsJSON = wire.ResultOf
	placeAsJSON  = wire.PlaceOf
	uci          = wire.UCI
)
