// Package download fetches files whole and verified, or not at all.
package download

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	stallLimit                = time.Minute
	partialSuffix, lockSuffix = ".part", ".lock"
)

// File is a download whose content is known in advance.
type File struct {
	URL    string
	Path   string
	Size   int64
	SHA256 string
}

// Present reports whether the file is in place. Only verified files are put there, so the size suffices.
func (f File) Present() bool {
	info, err := os.Stat(f.Path)
	return err == nil && info.Size() == f.Size
}

// Intact reads the whole file to check it.
func (f File) Intact() bool { return f.matches(f.Path) }

func (f File) matches(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return err == nil && hex.EncodeToString(hash.Sum(nil)) == f.SHA256
}

// Fetch downloads the file unless it is present, going on from where an earlier try stopped.
// progress gets the bytes on disk so far.
func (f File) Fetch(ctx context.Context, progress func(done int64)) error {
	if f.Present() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return err
	}
	// Hosts of several profiles and the CLI may all start at once.
	lock := flock.New(f.Path + lockSuffix)
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if f.Present() {
		return nil
	}
	partial := f.Path + partialSuffix
	if err := f.receive(ctx, partial, progress); err != nil {
		return err
	}
	if !f.matches(partial) {
		return errors.Join(fmt.Errorf("%s does not have the expected checksum", f.URL), os.Remove(partial))
	}
	return os.Rename(partial, f.Path)
}

// Partial is how many bytes an unfinished download has left on disk.
func (f File) Partial() int64 {
	info, err := os.Stat(f.Path + partialSuffix)
	if err != nil {
		return 0
	}
	return info.Size()
}

// Remove deletes the file, or what there is of it.
func (f File) Remove() error {
	lock := flock.New(f.Path + lockSuffix)
	defer lock.Close()
	if isFree, err := lock.TryLock(); !isFree {
		return cmp.Or(err, errors.New("it is being downloaded. Stop that first"))
	}
	return errors.Join(os.RemoveAll(f.Path), os.RemoveAll(f.Path+partialSuffix))
}

func (f File) receive(ctx context.Context, path string, progress func(int64)) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	done, err := file.Seek(0, io.SeekEnd)
	if err != nil || done >= f.Size {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(fmt.Errorf("nothing arrived for %s", stallLimit)) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.URL, nil)
	if err != nil {
		return err
	}
	if done > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", done))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusOK:
		done = 0
	default:
		return fmt.Errorf("%s answered %s", f.URL, response.Status)
	}
	count := counter(func(n int) {
		stall.Reset(stallLimit)
		done += int64(n)
		progress(done)
	})
	if _, err := io.Copy(io.MultiWriter(io.NewOffsetWriter(file, done), count), io.LimitReader(response.Body, f.Size-done)); err != nil {
		return err
	}
	if done < f.Size {
		return errors.Join(fmt.Errorf("%s ended after %d of %d bytes", f.URL, done, f.Size), file.Sync())
	}
	return file.Sync()
}

type counter func(n int)

func (c counter) Write(p []byte) (int, error) {
	c(len(p))
	return len(p), nil
}
