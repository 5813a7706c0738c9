package rig

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// ErrNoTestModel means that scripts/install-test-model has not been run.
var ErrNoTestModel = errors.New("no model server is installed: run scripts/install-test-model")

// StartModel serves the test model with "llama-server" or "ollama", and returns its /v1 address.
func StartModel(server string) (address string, stop func(), err error) {
	cache, _ := os.UserHomeDir()
	dir := cmp.Or(os.Getenv("ERRAND_TEST_MODELS"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(cache, ".cache")), "errand-test"))
	if _, err := os.Stat(filepath.Join(dir, "model.gguf")); err != nil {
		return "", nil, ErrNoTestModel
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	host := listener.Addr().String()
	_, port, _ := net.SplitHostPort(host)
	_ = listener.Close()
	args := []string{"serve"}
	if server == "llama-server" {
		args = []string{"--model", filepath.Join(dir, "model.gguf"), "--port", port, "--ctx-size", "2048", "--parallel", "1", "--flash-attn", "on"}
	}
	command := exec.Command(filepath.Join(dir, server, "bin", server), args...)
	command.Env = append(os.Environ(), "OLLAMA_HOST="+host, "OLLAMA_MODELS="+filepath.Join(dir, "models"), "OLLAMA_NO_CLOUD=1", "HOME="+dir)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return "", nil, err
	}
	address = "http://" + host + "/v1"
	stop = func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = command.Wait()
	}
	err = Eventually(func() error {
		response, err := http.Get(address + "/models")
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("%s answers %s", server, response.Status)
		}
		return nil
	})
	if err != nil {
		stop()
	}
	return address, stop, err
}
