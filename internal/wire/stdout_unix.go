//go:build unix

package wire

import (
	"os"

	"golang.org/x/sys/unix"
)

// ClaimStdout returns the only handle on the real stdout, and points descriptor 1 at stderr.
// Chrome would read one stray byte, from Go, C or a child process, as the length of a frame.
func ClaimStdout() (*os.File, error) {
	private, err := unix.FcntlInt(uintptr(unix.Stdout), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(private), "stdout"), unix.Dup2(unix.Stderr, unix.Stdout)
}
