// Package e2e drives the real window with mouse and keys, on an X server of its own. It has only tests.
//
// They need Linux, Xvfb and xdotool. They build the program, unless LASTPIECE_BIN names one.
package e2e
