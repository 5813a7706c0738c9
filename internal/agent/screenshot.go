package agent

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"errand/internal/home"
)

// keepImage writes a screenshot to the file that the user named, or else into the data folder. It overwrites nothing.
func keepImage(png []byte, path string) (string, error) {
	if path == "" {
		dir, err := home.Data()
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, time.Now().Format("screenshot-20060102-150405.000.png"))
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", fmt.Errorf("the screenshot was not saved: %w", err)
	}
	_, err = file.Write(png)
	path, _ = filepath.Abs(path)
	return "Saved " + path, errors.Join(err, file.Close())
}
