package model

import (
	"errors"
	"os/exec"
)

func startTethered(*exec.Cmd, string) (kill func(), err error) {
	return nil, errors.New("Errand does not start llama.cpp on Windows. Start llama-server yourself, and give its address")
}
