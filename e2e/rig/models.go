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
	"strings"
	"sync"
	"syscall"
)

// ErrNoTestModel means that scripts/install-test-model has not been run.
var ErrNoTestModel = errors.New("no model server is installed: run scripts/install-test-model")

// TestModel is the folder that scripts/install-test-model fills.
type TestModel string

// FindTestModel returns ErrNoTestModel where it is not installed.
func FindTestModel() (TestModel, error) {
	cache, _ := os.UserHomeDir()
	m := TestModel(cmp.Or(os.Getenv("ERRAND_TEST_MODELS"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(cache, ".cache")), "errand-test")))
	if _, err := os.Stat(m.File()); err != nil {
		return "", ErrNoTestModel
	}
	return m, nil
}

// File is the model's GGUF file.
func (m TestModel) File() string { return filepath.Join(string(m), "model.gguf") }

// Program is the path of "llama-server" or "ollama".
func (m TestModel) Program(server string) string {
	return filepath.Join(string(m), server, "bin", server)
}

// StartModel serves the test model with "llama-server" or "ollama", and returns its /v1 address.
func StartModel(server string) (address string, stop func(), err error) {
	m, err := FindTestModel()
	if err != nil {
		return "", nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	_ = listener.Close()
	address = "http://" + listener.Addr().String() + "/v1"
	stop, err = m.Serve(server, address)
	return address, stop, err
}

// Serve starts a server at an address that StartModel once gave.
func (m TestModel) Serve(server, address string) (stop func(), err error) {
	dir, host := string(m), strings.TrimSuffix(strings.TrimPrefix(address, "http://"), "/v1")
	_, port, _ := net.SplitHostPort(host)
	args := []string{"serve"}
	if server == "llama-server" {
		args = []string{"--model", m.File(), "--port", port, "--ctx-size", "2048", "--parallel", "1", "--flash-attn", "on"}
	}
	command := exec.Command(m.Program(server), args...)
	command.Env = append(os.Environ(), "OLLAMA_HOST="+host, "OLLAMA_MODELS="+filepath.Join(dir, "models"), "OLLAMA_NO_CLOUD=1", "HOME="+dir)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return nil, err
	}
	stop = sync.OnceFunc(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = command.Wait()
	})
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
	return stop, err
}
