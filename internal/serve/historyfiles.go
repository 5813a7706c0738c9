package serve

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/url"
	"time"

	"errand/internal/article"
	"errand/internal/capture"
	"errand/internal/protocol"
	"errand/internal/vault"
)

func addDropped(ctx context.Context, v *vault.Vault, file protocol.DroppedFile) (any, error) {
	data, err := base64.StdEncoding.DecodeString(file.Data)
	if err != nil {
		return nil, err
	}
	read, err := article.Read(file.Name, data)
	if err != nil {
		return nil, err
	}
	// A browser does not tell a file's folder, so its content tells it from others of its name.
	address := fmt.Sprintf("dropped:%.6x/%s", sha256.Sum256(data), url.PathEscape(file.Name))
	return nil, v.Put(ctx, vault.Page{URL: address, Title: read.Title, Text: read.Text})
}

// pieces sends what is written as a call's progress, where JSON makes base64 of it.
type pieces func(any)

func (send pieces) Write(data []byte) (int, error) {
	send(data)
	return len(data), nil
}

func (y *history) export(ctx context.Context, _ any, progress func(any)) (protocol.HistoryState, error) {
	v, err := y.open(ctx)
	if err == nil {
		_, err = v.Export(ctx, pieces(progress))
	}
	if err != nil {
		return protocol.HistoryState{}, err
	}
	return capture.State(ctx, v)
}

// uploadPatience ends an import whose panel was closed.
const uploadPatience = time.Minute

// upload feeds one import, so that an export of any size passes through without being held or copied to disk.
type upload struct {
	pipe   *io.PipeWriter
	result chan error
	idle   *time.Timer
}

func (y *history) uploadNamed(name string, v *vault.Vault) *upload {
	if known, ok := y.uploads.Load(name); ok {
		return known.(*upload)
	}
	reader, writer := io.Pipe()
	u := &upload{writer, make(chan error, 1), time.AfterFunc(uploadPatience, func() { _ = writer.Close() })}
	y.uploads.Store(name, u)
	go func() {
		_, err := v.Import(y.background, reader)
		y.uploads.Delete(name)
		u.result <- err
		_ = reader.Close()
	}()
	return u
}

func (y *history) importPiece(_ context.Context, v *vault.Vault, piece protocol.ImportPiece) (any, error) {
	data, err := base64.StdEncoding.DecodeString(piece.Data)
	if err != nil {
		return nil, err
	}
	u := y.uploadNamed(piece.Upload, v)
	u.idle.Stop()
	if _, err := u.pipe.Write(data); err == nil && !piece.Last {
		u.idle.Reset(uploadPatience)
		return nil, nil
	}
	_ = u.pipe.Close()
	return nil, <-u.result
}
