//go:build unix

package install

import (
	"os/exec"
	"syscall"
)

// ownProcessGroup keeps the terminal's Ctrl+C from reaching a program.
func ownProcessGroup(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
