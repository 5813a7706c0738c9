package profile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"errand/internal/home"
)

const format = 1

// file is what is on disk. The book is sealed where there is a keychain, and else in the clear.
type file struct {
	Format int    `json:"format"`
	Key    string `json:"key,omitempty"`
	Sealed []byte `json:"sealed,omitempty"`
	Book   *Book  `json:"book,omitempty"`
}

func location() (string, error) {
	dir, err := home.Data()
	return filepath.Join(dir, "profile.json"), err
}

// Open reads the book in the data folder. It is empty if there is none.
func Open(ctx context.Context) (*Book, error) {
	path, err := location()
	if err != nil {
		return nil, err
	}
	stored, err := read(ctx, path)
	return stored.Book, err
}

func read(ctx context.Context, path string) (stored file, err error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return file{Book: &Book{}}, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	switch {
	case err != nil:
	case stored.Format > format:
		err = errors.New("a newer Errand wrote it: upgrade Errand")
	case stored.Key != "":
		if text, err = unseal(ctx, stored.Key, stored.Sealed); err == nil {
			err = json.Unmarshal(text, &stored.Book)
		}
	case stored.Book == nil:
		err = errors.New("it holds no profiles")
	}
	if err != nil {
		return file{}, fmt.Errorf("cannot open %s: %w", path, err)
	}
	return stored, nil
}

// Update changes the book and saves it whole, while other processes wait. After an error, nothing has changed.
func Update(ctx context.Context, change func(*Book) error) error {
	path, err := location()
	if err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	stored, err := read(ctx, path)
	if err != nil {
		return err
	}
	if err := change(stored.Book); err != nil {
		return err
	}
	if stored.Key == "" {
		// With no keychain, the file's permissions are all that there is.
		stored.Key, _ = newKey(ctx)
	}
	if stored.Format = format; stored.Key != "" {
		text, _ := json.Marshal(stored.Book) // strings always marshal
		if stored.Sealed, err = seal(ctx, stored.Key, text); err != nil {
			return err
		}
		stored.Book = nil
	}
	return replace(path, stored)
}

func replace(path string, stored file) error {
	// CreateTemp makes the file private.
	next, err := os.CreateTemp(filepath.Dir(path), "profile-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(next.Name())
	if err := errors.Join(json.NewEncoder(next).Encode(stored), next.Sync(), next.Close()); err != nil {
		return err
	}
	return os.Rename(next.Name(), path)
}

// Protection says in a sentence how the book is kept.
func Protection(ctx context.Context) (string, error) {
	path, err := location()
	if err != nil {
		return "", err
	}
	stored, err := read(ctx, path)
	switch {
	case stored.Key != "":
		return "encrypted, with a key in the system's keychain", err
	case stored.Format == 0 && hasKeychain(ctx):
		return "none saved yet; it will be encrypted, with a key in the system's keychain", err
	}
	return "not encrypted, since no system keychain was available; " + path + " is private to your account", err
}
