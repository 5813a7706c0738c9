package page

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"errand/internal/protocol"
)

const (
	maxUpload  = 1 << 30
	uploadPart = 2 << 20
)

// Upload gives a file to a file input, or to the button that stands for one.
func (p *Page) Upload(ctx context.Context, e *Element, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("the file cannot be read: %w", err)
	}
	if !info.Mode().IsRegular() || info.Size() > maxUpload {
		return fmt.Errorf("%s is not a file of at most 1 GiB", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("the file cannot be read: %w", err)
	}
	defer file.Close()
	var found bool
	if err = p.call(ctx, e, "findFileInput", protocol.Target{}, &found); err == nil && !found {
		err = p.act(ctx, e, func(e *Element) error {
			return p.Tab.CatchFileInput(ctx, e.frame, func() error {
				_, err := p.Click(ctx, e, "left", 1)
				return err
			})
		})
	}
	kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
	buffer := make([]byte, uploadPart)
	for left, last := info.Size(), false; err == nil && !last; left -= uploadPart {
		data := buffer[:min(left, uploadPart)]
		if _, err = io.ReadFull(file, data); err == nil {
			last = left <= uploadPart
			err = p.Tab.Call(ctx, e.frame, "addFilePart", protocol.FilePart{Name: info.Name(), Type: kind, Base64: base64.StdEncoding.EncodeToString(data), Last: last}, nil)
		}
	}
	return err
}
