package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"errand/e2e/rig"
)

// application is a folder of bench/apps, whose README describes the format.
type application struct {
	HeldOut bool `json:"held_out"`
	Login   struct {
		Path  string
		Steps []referenceStep
	}
	Tasks []appTask

	// dir holds its packages and data.
	name, dir, address string
}

type appTask struct {
	ID, Request, Start, Check, URL string
	SignedIn                       bool `json:"signed_in"`
	Solution                       []referenceStep
}

// chosenApplications applies --only and --held-out.
func chosenApplications() (apps []*application, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	paths, _ := filepath.Glob(rig.Path("bench", "apps", "*", "tasks.json"))
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(path))
		app := &application{name: name, dir: filepath.Join(cache, "errand-bench", name)}
		content, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(content, app)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		app.Tasks = slices.DeleteFunc(app.Tasks, func(task appTask) bool { return !isChosen(name + "/" + task.ID) })
		if len(app.Tasks) > 0 && (*heldOut || !app.HeldOut) {
			apps = append(apps, app)
		}
	}
	if len(apps) == 0 {
		return nil, fmt.Errorf("no task matches %q. Tasks are named APP/ID, and those held out need --held-out", *only)
	}
	return apps, nil
}

func (a *application) command(ctx context.Context, verb string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, rig.Path("bench", "apps", a.name, "app"), append([]string{verb, a.dir}, args...)...)
	command.Stdout, command.Stderr, command.SysProcAttr = os.Stderr, os.Stderr, &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}

// whileServing installs the application, and serves it on a free port for as long as work runs.
func (a *application) whileServing(ctx context.Context, work func() error) error {
	if err := os.MkdirAll(a.dir, 0o755); err != nil {
		return err
	}
	// Two runs at once would reset each other's data.
	lock := flock.New(a.dir + ".lock")
	defer lock.Close()
	if locked, _ := lock.TryLock(); !locked {
		fmt.Fprintln(os.Stderr, "waiting for another run that uses", a.dir)
		if _, err := lock.TryLockContext(ctx, time.Second); err != nil {
			return err
		}
	}
	if err := a.command(ctx, "install").Run(); err != nil {
		return fmt.Errorf("installing %s: %w", a.name, err)
	}
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	at := free.Addr().(*net.TCPAddr)
	a.address, _ = "http://"+at.String(), free.Close()

	log, err := os.Create(filepath.Join(a.dir, "server.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	serving, stop := context.WithCancel(ctx)
	defer stop()
	server := a.command(serving, "serve", strconv.Itoa(at.Port))
	server.Stdout, server.Stderr = log, log
	if err := server.Start(); err != nil {
		return err
	}
	defer func() { stop(); _ = server.Wait() }()
	err = rig.Eventually(func() error {
		connection, err := net.DialTCP("tcp", nil, at)
		if err != nil {
			return err
		}
		return connection.Close()
	})
	if err != nil {
		return fmt.Errorf("%s did not start (%w): see %s", a.name, err, log.Name())
	}
	return work()
}

// check says why the application's data does not satisfy an expression, and is empty if it does.
func (a *application) check(ctx context.Context, expression string) (unmet string, err error) {
	var output bytes.Buffer
	command := a.command(ctx, "check", expression)
	command.Stdout, command.Stderr = &output, &output
	err = command.Run()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return strings.TrimSpace("the check fails. " + output.String()), ctx.Err()
	}
	return "", err
}
