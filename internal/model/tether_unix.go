//go:build unix

package model

import (
	"os/exec"
	"sync"
	"syscall"
)

// startTethered starts a command that cannot outlive this process, however that ends.
// A shell in the command's process group reads a pipe that only we hold. When it closes, the shell removes dir and kills the group.
// Linux's parent-death signal would not serve macOS, nor reach a program behind a wrapper script.
func startTethered(command *exec.Cmd, dir string) (kill func(), err error) {
	guard := exec.Command("/bin/sh", "-c", `trap '' HUP INT TERM; read -r _; /bin/rm -rf "$0"; kill -s KILL 0`, dir)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		return nil, err
	}
	cut := sync.OnceFunc(func() {
		_ = pipe.Close()
		_ = guard.Wait()
	})
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := command.Start(); err != nil {
		cut()
		return nil, err
	}
	// In case the shell was killed by someone else.
	return func() { cut(); _ = command.Process.Kill() }, nil
}
