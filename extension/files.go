// Package extension holds the built Chrome extension, so that one program carries all of Errand.
package extension

import (
	"embed"
	"errors"
	"io/fs"
)

//go:embed all:dist
var built embed.FS

// Files returns the extension as Chrome loads it.
func Files() (fs.FS, error) {
	if _, err := fs.Stat(built, "dist/page.js"); err != nil {
		return nil, errors.New("this program was built without the extension: run scripts/build")
	}
	return fs.Sub(built, "dist")
}

// PageScript returns the script that runs in pages.
func PageScript() (string, error) {
	files, err := Files()
	if err != nil {
		return "", err
	}
	script, err := fs.ReadFile(files, "page.js")
	return string(script), err
}
