// Package e2e drives the real window with mouse and keys, on an X server of its own. It has only tests.
//
// They need Linux, Xvfb and xdotool. They build the program, unless LASTPIECE_BIN names one. From the project's root,
//
//	go test ./app/desktop/e2e -run Screenshots -images docs/images
//
// makes the pictures in the README and the guide again. With -run Panels -panels DIR it takes one of every panel.
package e2e
