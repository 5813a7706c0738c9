// Package panelhost lets tests and benchmarks call the models that the side panel runs.
package panelhost

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"errand/e2e/rig"
	"errand/internal/install"
	"errand/internal/model"
	"errand/internal/modelchoice"
	"errand/internal/protocol"
	"errand/internal/wire"
	"errand/manifest"
)

// Host stands where the native host does, so that a test can call the models of the real panel one prompt at a time.
type Host struct {
	Chrome     *rig.Chrome
	Panel      *rig.Page
	conn       *wire.Conn
	home, task string
	pipes      [2]*os.File
}

// Start installs the extension in a folder, and opens its panel with a task that never ends.
func Start(ctx context.Context, home string, flags ...string) (h *Host, err error) {
	h = &Host{home: home}
	profile := filepath.Join(home, "profile")
	setup := exec.Command(rig.Path("bin", "errand"), "setup", "--user-data-dir", profile)
	setup.Env = append(os.Environ(), "ERRAND_HOME="+home)
	if said, err := setup.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("setup: %w: %s", err, said)
	}
	tasks, err := h.listen(ctx)
	if err != nil {
		return nil, err
	}
	if h.Chrome, err = rig.StartChrome(profile, nil, append(flags, "--load-extension="+install.ExtensionIn(home))...); err != nil {
		return nil, err
	}
	if err = h.openPanel(tasks); err != nil {
		h.Close()
	}
	return h, err
}

// listen replaces the installed host with a script that joins Chrome to this process.
func (h *Host) listen(ctx context.Context) (tasks chan string, err error) {
	for i, name := range []string{"from-chrome", "to-chrome"} {
		path := filepath.Join(h.home, "bin", name)
		if err = syscall.Mkfifo(path, 0o600); err == nil {
			h.pipes[i], err = os.OpenFile(path, os.O_RDWR, 0)
		}
		if err != nil {
			return nil, err
		}
	}
	h.conn, tasks = wire.New(h.pipes[0], h.pipes[1]), make(chan string, 1)
	wire.Handle(h.conn, protocol.MethodHello, func(_ context.Context, hello protocol.Hello, _ func(any)) (protocol.Hello, error) { return hello, nil })
	wire.Handle(h.conn, protocol.MethodRun, func(ctx context.Context, run protocol.Run, _ func(any)) (any, error) {
		tasks <- run.Task
		<-ctx.Done()
		return nil, ctx.Err()
	})
	go func() { _ = h.conn.Serve(ctx) }()
	program := filepath.Join(h.home, "bin", "errand")
	return tasks, errors.Join(os.Remove(program), os.WriteFile(program, []byte("#!/bin/sh\ncat to-chrome &\ncat >from-chrome\n"), 0o700))
}

func (h *Host) openPanel(tasks chan string) (err error) {
	if h.Panel, err = h.Chrome.NewTab(""); err != nil {
		return err
	}
	err = rig.Eventually(func() error {
		if len(h.Chrome.Targets("service_worker", manifest.ExtensionID())) == 0 {
			return errors.New("the extension did not load")
		}
		return nil
	})
	err = errors.Join(err, h.Panel.Open(manifest.Origin()+"panel.html"), h.Panel.Until(`(field => (field?.focus(), field))(document.querySelector("textarea"))`),
		h.Panel.Call("Input.insertText", map[string]string{"text": "wait"}, nil),
		h.Panel.Call("Input.dispatchKeyEvent", map[string]any{"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13}, nil))
	if err != nil {
		return err
	}
	return rig.Eventually(func() error {
		select {
		case h.task = <-tasks:
			return nil
		default:
			return errors.New("the panel started no task")
		}
	})
}

// Nano is whatever answers the panel's Prompt API.
func (h *Host) Nano() *model.InPanel { return &model.InPanel{Conn: h.conn, Task: h.task} }

// Wllama is a GGUF file in the panel.
func (h *Host) Wllama(file string) (*model.InPanel, error) {
	link, err := modelchoice.Lend(install.ExtensionIn(h.home), file)
	return &model.InPanel{Conn: h.conn, Task: h.task, Tokens: model.FileWindow, Weights: link, Title: "wllama"}, err
}

// Close ends the browser.
func (h *Host) Close() {
	h.Chrome.Close()
	_ = errors.Join(h.pipes[0].Close(), h.pipes[1].Close())
}
