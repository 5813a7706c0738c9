// Package install puts the extension and its host where a browser finds them, and checks that they work.
package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"errand/extension"
	"errand/internal/embed"
	"errand/internal/home"
	"errand/internal/protocol"
	"errand/manifest"
)

// Installed says where the extension is.
type Installed struct {
	ExtensionDir string `json:"extension_dir"`
	ExtensionID  string `json:"extension_id"`
}

// userDataDirs are each browser's default folder, under the system's folder for settings.
var userDataDirs = map[string][]string{
	"linux":  {"google-chrome", "chromium", "microsoft-edge", "BraveSoftware/Brave-Browser"},
	"darwin": {"Google/Chrome", "Chromium", "Microsoft Edge", "BraveSoftware/Brave-Browser"},
}

// browserDirs lists the folders of the browsers in use. Chrome's and Chromium's count even before their first start.
func browserDirs() ([]string, error) {
	base, err := os.UserConfigDir()
	if err != nil {
		return nil, err
	}
	if userDataDirs[runtime.GOOS] == nil {
		return nil, fmt.Errorf("setup does not support %s", runtime.GOOS)
	}
	var dirs []string
	for i, name := range userDataDirs[runtime.GOOS] {
		if _, err := os.Stat(filepath.Join(base, name)); err == nil || i < 2 {
			dirs = append(dirs, filepath.Join(base, name))
		}
	}
	return dirs, nil
}

func manifestPath(userDataDir string) string {
	return filepath.Join(userDataDir, "NativeMessagingHosts", protocol.HostName+".json")
}

func programIn(data string) string { return filepath.Join(data, "bin", "errand") }

// ExtensionIn is where a data folder keeps the extension.
func ExtensionIn(data string) string { return filepath.Join(data, "extension") }

// Setup copies the program and the extension into the data folder, registers the host with the
// browser at userDataDir (with "", the usual ones), and fetches the embedding model.
func Setup(ctx context.Context, userDataDir string, progress func(protocol.Download)) (Installed, error) {
	data, err := home.Data()
	if err != nil {
		return Installed{}, err
	}
	dirs := []string{userDataDir}
	if userDataDir == "" {
		if dirs, err = browserDirs(); err != nil {
			return Installed{}, err
		}
	}
	if err := errors.Join(copyProgram(data), copyExtension(data), register(programIn(data), dirs)); err != nil {
		return Installed{}, err
	}
	files, err := embed.Files()
	for _, file := range files {
		if file.Present() && !file.Intact() {
			err = errors.Join(err, os.Remove(file.Path))
		}
	}
	if err == nil {
		_, err = embed.Fetch(ctx, progress)
	}
	return Installed{ExtensionIn(data), manifest.ExtensionID()}, err
}

func copyProgram(data string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if err := copyFile(os.ReadFile, program, programIn(data), 0o755); err != nil {
		return err
	}
	// Without the library the host still works, slowly, and doctor says so.
	if err := copyFile(os.ReadFile, embed.RuntimePath(), filepath.Join(data, "bin", embed.RuntimeName()), 0o644); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func eachExtensionFile(visit func(read func(string) ([]byte, error), name string) error) error {
	files, err := extension.Files()
	if err != nil {
		return err
	}
	names, err := fs.Glob(files, "[^.]*")
	for _, name := range names {
		err = errors.Join(err, visit(func(name string) ([]byte, error) { return fs.ReadFile(files, name) }, name))
	}
	return err
}

func copyExtension(data string) error {
	return eachExtensionFile(func(read func(string) ([]byte, error), name string) error {
		return copyFile(read, name, filepath.Join(ExtensionIn(data), name), 0o644)
	})
}

func register(program string, userDataDirs []string) error {
	content, err := manifest.Host(program)
	for _, dir := range userDataDirs {
		err = errors.Join(err, writeFile(manifestPath(dir), content, 0o644))
	}
	return err
}

func copyFile(read func(string) ([]byte, error), from, to string, mode fs.FileMode) error {
	content, err := read(from)
	if err != nil {
		return err
	}
	return writeFile(to, content, mode)
}

// writeFile replaces a file in one step, so that a running host keeps its old copy.
func writeFile(path string, content []byte, mode fs.FileMode) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return os.Chmod(path, mode)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temporary := fmt.Sprintf("%s.%d.new", path, os.Getpid())
	if err := os.WriteFile(temporary, content, mode); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// AdoptHome makes a host use the data folder that it was installed in. A browser started
// from the desktop does not pass on the ERRAND_HOME that setup ran with.
func AdoptHome() error {
	program, err := os.Executable()
	if err != nil || os.Getenv("ERRAND_HOME") != "" {
		return err
	}
	data := filepath.Dir(filepath.Dir(program))
	if _, err := os.Stat(filepath.Join(ExtensionIn(data), "manifest.json")); err == nil {
		return os.Setenv("ERRAND_HOME", data)
	}
	return nil
}
