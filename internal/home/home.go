// Package home locates Errand's folders.
package home

import (
	"fmt"
	"os"
	"path/filepath"
)

// Data returns the folder of the user's own data, made if need be and private to them.
func Data() (string, error) {
	if dir := os.Getenv("ERRAND_HOME"); dir != "" {
		return made(dir)
	}
	base, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is no data folder (%w): set ERRAND_HOME", err)
	}
	return made(filepath.Join(base, "errand"))
}

// Cache returns the folder of downloads, which every data folder shares.
func Cache() (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder: %w", err)
	}
	return made(filepath.Join(base, "errand"))
}

func made(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("cannot use the folder %s: %w", dir, err)
	}
	return filepath.Abs(dir)
}
