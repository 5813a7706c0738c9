package install

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"errand/internal/browser"
	"errand/internal/embed"
	"errand/internal/home"
	"errand/internal/modelchoice"
	"errand/internal/profile"
	"errand/internal/protocol"
	"errand/internal/store"
	"errand/internal/wire"
	"errand/manifest"
)

const runSetup = "run `errand setup`"

// Check is the state of one part. Detail names the fix when it is not OK.
type Check struct {
	Part   string `json:"part"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

type doctor struct {
	userDataDir, data string
	settings          protocol.Settings
	// program is the host that a manifest names.
	program string
}

// Doctor checks each part in turn. It changes and downloads nothing.
func Doctor(ctx context.Context, userDataDir string) (checks []Check) {
	d := &doctor{userDataDir: userDataDir}
	for _, part := range []struct {
		name  string
		check func(context.Context) (string, error)
	}{
		{"data folder", d.dataFolder}, {"browser", d.browser}, {"extension", d.extension}, {"host manifest", d.manifests}, {"host", d.host},
		{"ONNX Runtime", d.runtime}, {"embedding model", d.embedding}, {"chat model", d.chat}, {"profile", profile.Protection},
	} {
		detail, err := part.check(ctx)
		if err != nil {
			detail = err.Error()
		}
		checks = append(checks, Check{part.name, err == nil, detail})
	}
	return checks
}

func (d *doctor) dataFolder(ctx context.Context) (_ string, err error) {
	if d.data, err = home.Data(); err != nil {
		return "", fmt.Errorf("%w: set ERRAND_HOME to a folder that you can write to", err)
	}
	opened, err := store.Open(ctx, d.data)
	if err != nil {
		return "", err
	}
	defer opened.Close()
	d.settings, err = opened.Settings(ctx)
	return d.data, err
}

func (*doctor) browser(ctx context.Context) (string, error) {
	_, version, err := browserVersion(ctx)
	return version, err
}

func browserVersion(ctx context.Context) (path, version string, err error) {
	if path, err = browser.Executable(); err != nil {
		return "", "", err
	}
	output, err := exec.CommandContext(ctx, path, "--version").Output()
	if err != nil {
		return "", "", fmt.Errorf("%s does not run (%w): reinstall it, or set ERRAND_BROWSER", path, err)
	}
	return path, string(bytes.TrimSpace(output)), nil
}

func (d *doctor) extension(context.Context) (string, error) {
	isCurrent := true
	err := eachExtensionFile(func(read func(string) ([]byte, error), name string) error {
		ours, err := read(name)
		theirs, _ := os.ReadFile(filepath.Join(ExtensionIn(d.data), name))
		isCurrent = isCurrent && bytes.Equal(ours, theirs)
		return err
	})
	if err == nil && !isCurrent {
		err = fmt.Errorf("%s is missing or out of date: %s, then reload the extension", ExtensionIn(d.data), runSetup)
	}
	return ExtensionIn(d.data), err
}

func (d *doctor) manifests(context.Context) (string, error) {
	dirs := []string{d.userDataDir}
	if d.userDataDir == "" {
		dirs, _ = browserDirs()
		dirs = append(dirs, profileIn(d.data))
	}
	found := 0
	for _, dir := range dirs {
		content, err := os.ReadFile(manifestPath(dir))
		if err != nil {
			continue
		}
		var fields struct {
			Path    string
			Origins []string `json:"allowed_origins"`
		}
		if json.Unmarshal(content, &fields) != nil || !slices.Contains(fields.Origins, manifest.Origin()) {
			return "", fmt.Errorf("%s is damaged: %s", manifestPath(dir), runSetup)
		}
		d.program, found = fields.Path, found+1
	}
	if found == 0 {
		return "", errors.New("no browser has it: " + runSetup + ", with --user-data-dir if your browser is started with one")
	}
	return fmt.Sprintf("in %d browser folders", found), nil
}

// host starts the registered program as Chrome would, and shakes hands with it.
func (d *doctor) host(ctx context.Context) (string, error) {
	if d.program == "" {
		return "", errors.New("it is not registered: " + runSetup)
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, d.program, manifest.Origin())
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return "", fmt.Errorf("it does not start (%w): %s", err, runSetup)
	}
	defer func() { _ = errors.Join(in.Close(), command.Wait()) }()
	conn := wire.New(out, in)
	go func() { _ = conn.Serve(ctx) }()
	hello := protocol.Hello{Protocol: protocol.Version, Version: manifest.Version()}
	if err := conn.Call(ctx, protocol.MethodHello, hello, &hello, nil); err != nil || hello.Version != manifest.Version() {
		return "", fmt.Errorf("%s does not answer as version %s: %s", d.program, manifest.Version(), runSetup)
	}
	return d.program + " answers", nil
}

func (*doctor) runtime(context.Context) (string, error) {
	if err := embed.RuntimeError(); err != nil {
		return "", fmt.Errorf("%w. Embedding is far slower without it: run scripts/build, or set ERRAND_ONNXRUNTIME to the library", err)
	}
	return embed.RuntimePath(), nil
}

func (*doctor) embedding(ctx context.Context) (string, error) {
	files, err := embed.Files()
	if err != nil {
		return "", err
	}
	for _, file := range files {
		if !file.Intact() {
			return "", fmt.Errorf("%s is missing or damaged: %s", file.Path, runSetup)
		}
	}
	_, err = new(embed.Embedder).Embed(ctx, "a short query")
	return filepath.Dir(files[0].Path), err
}

func (d *doctor) chat(ctx context.Context) (string, error) {
	return modelchoice.Diagnose(ctx, d.settings)
}
