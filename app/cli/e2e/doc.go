// Package e2e has only tests. They build the headless program and use it as a script would, with the outside referee
// as the judge of what it writes. LASTPIECE_HEADLESS names a program to test instead, such as an installed one.
package e2e
