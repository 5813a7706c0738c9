package modelchoice

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"errand/internal/catalogue"
	"errand/internal/model"
	"errand/internal/words"
)

const ggufMagic = "GGUF"

// weights is a GGUF file on disk. name is its catalogue name, or else its path.
type weights struct {
	name, title, path string
	size              int64
}

func titleOf(file string) string {
	return words.Clip(strings.TrimSuffix(filepath.Base(file), ".gguf"), 40)
}

// locate takes a catalogue name or a file's path.
func locate(name string) (w weights, err error) {
	if entry, err := catalogue.Named(name); err == nil {
		if !entry.Installed {
			return w, fmt.Errorf("%s is not downloaded. Download it (%s) in Settings, or run `errand model pull %s`", entry.Title, catalogue.Bytes(entry.Size), entry.Name)
		}
		w = weights{name: entry.Name, title: entry.Title, path: entry.Path}
	} else if w.path, err = filepath.Abs(name); err != nil {
		return w, err
	} else {
		w.name, w.title = w.path, titleOf(w.path)
	}
	info, err := os.Stat(w.path)
	if errors.Is(err, fs.ErrNotExist) {
		return w, fmt.Errorf("%q is not a model: give none, a name from `errand model list`, a GGUF file that exists, or a server's address such as http://127.0.0.1:8080/v1", name)
	} else if err != nil {
		return w, err
	}
	w.size = info.Size()
	return w, checkGGUF(w.path, info)
}

func checkGGUF(path string, info fs.FileInfo) error {
	magic := make([]byte, len(ggufMagic))
	if info.Mode().IsRegular() {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, _ = io.ReadFull(file, magic)
	}
	if string(magic) != ggufMagic {
		return fmt.Errorf("%s is not a GGUF file. If it was downloaded, it may be a web page or a Git LFS pointer", path)
	}
	return nil
}

func (w weights) checkFitsBrowser() error {
	if w.size > model.MaxBrowserFile {
		return fmt.Errorf("%s is over the %s that can run in the browser. Run it with llama.cpp, or choose a smaller model", w.title, catalogue.Bytes(model.MaxBrowserFile))
	}
	return nil
}

// Lend links a file into the extension's folder, where only the extension can read it, and returns its path there.
// Sending gigabytes through native messaging would take minutes.
func Lend(extensionDir, file string) (string, error) {
	name := path.Join("weights", fmt.Sprintf("%.8x.gguf", sha256.Sum256([]byte(file))))
	link := filepath.Join(extensionDir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
		return "", err
	}
	if err := os.Symlink(file, link); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return name, nil
}
