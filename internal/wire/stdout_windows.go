package wire

import (
	"os"

	"golang.org/x/sys/windows"
)

// ClaimStdout returns the only handle on the real stdout, and sends later output to stderr.
func ClaimStdout() (*os.File, error) {
	private := os.Stdout
	os.Stdout = os.Stderr
	return private, windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Handle(os.Stderr.Fd()))
}
