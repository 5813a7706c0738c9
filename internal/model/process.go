package model

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/words"
)

var errorLine = regexp.MustCompile(`(?im)^.*\berror\b.*$`)

// LlamaServer finds llama.cpp's server. A browser that is started from the desktop passes on only a short PATH.
func LlamaServer() (string, error) {
	if named := os.Getenv("ERRAND_LLAMA_SERVER"); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("ERRAND_LLAMA_SERVER names no program: %w", err)
		}
		return path, nil
	}
	user, _ := os.UserHomeDir()
	for _, dir := range []string{"", "/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin", filepath.Join(user, ".local", "bin")} {
		if path, err := exec.LookPath(filepath.Join(dir, llamaServer)); err == nil {
			return path, nil
		}
	}
	return "", errors.New("llama.cpp is not installed. Install it, or set ERRAND_LLAMA_SERVER to its llama-server. The side panel runs models without it")
}

// process is a llama-server of our own. It listens on a socket in a private folder, out of reach of web pages and other users.
type process struct {
	path, log string
	server    *Server
	kill      func()
	exited    chan struct{}
}

// start returns once the model is loaded. seat is closed when the process has ended.
func start(ctx context.Context, path, logPath string, seat io.Closer) (*process, error) {
	program, err := LlamaServer()
	if err != nil {
		return nil, err
	}
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	dir, err := os.MkdirTemp("", "errand-")
	if err != nil {
		return nil, err
	}
	socket := filepath.Join(dir, "m.sock")
	command := exec.Command(program, "--model", path, "--host", socket, "--ctx-size", strconv.Itoa(FileWindow), "--parallel", "1",
		"--flash-attn", "on", "--cache-ram", "0", "--jinja", "--no-slots", "--offline")
	// What the user has set for their own llama-server could add a key, a port or tools to this one.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "LLAMA_") })
	command.Stdout, command.Stderr = log, log
	p := &process{path: path, log: logPath, exited: make(chan struct{})}
	if p.kill, err = startTethered(command, dir); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	go func() {
		_ = command.Wait()
		p.kill()
		_ = seat.Close()
		close(p.exited)
	}()
	if err := p.awaitModel(ctx, socket); err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

func (p *process) awaitModel(ctx context.Context, socket string) error {
	client := newClient(&http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}})
	for ctx.Err() == nil {
		p.server = &Server{client: client, root: "http://localhost", base: "http://localhost/v1", model: llamaServer}
		if p.server.probe(ctx) == nil && p.server.kind == llamaServer {
			return nil
		}
		if p.hasExited(pollEvery / 4) {
			said, _ := os.ReadFile(p.log)
			return fmt.Errorf("llama-server ended, saying %q. The file may be damaged, or need a newer llama.cpp; see %s", words.Clip(string(errorLine.Find(said)), 200), p.log)
		}
	}
	return ctx.Err()
}

func (p *process) hasExited(within time.Duration) bool {
	select {
	case <-p.exited:
	case <-time.After(within):
	}
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *process) stop() {
	p.kill()
	<-p.exited
}
