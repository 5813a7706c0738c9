package article

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"
)

const (
	maxTextBytes = 32 << 20
	maxPDFBytes  = 256 << 20
)

type format struct {
	limit int64
	read  func(data []byte, declaredCharset string) (Article, error)
}

var (
	htmlFormat     = textual(FromHTML)
	markdownFormat = textual(fromMarkdown)
	textFormat     = textual(fromText)
	jsonFormat     = textual(fromJSON)

	formats = map[string]format{
		".pdf":  {maxPDFBytes, fromPDF},
		".html": htmlFormat, ".htm": htmlFormat, ".xhtml": htmlFormat,
		".md": markdownFormat, ".markdown": markdownFormat,
		".txt": textFormat, ".text": textFormat,
		".json": jsonFormat, ".jsonl": jsonFormat, ".ndjson": jsonFormat,
	}
)

func init() {
	// The library is asked only for the character set, which it gives for plain text and markup, after reading all of it.
	// It is held at v1.4.9: the latest versions judge by the first kilobyte, which in English text is often all ASCII.
	mimetype.SetLimit(0)
	mimetype.Extend(func(data []byte, _ uint32) bool { return !bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) }, "text/plain", ".txt")
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\f", "\n\n", "\ufeff", "", "\x1a", "")

func textual(read func(string) (Article, error)) format {
	return format{maxTextBytes, func(data []byte, declared string) (Article, error) {
		contentType := "text/plain; charset=" + declared
		if declared == "" {
			contentType = mimetype.Detect(data).String()
		}
		encoding, _, _ := charset.DetermineEncoding(data, contentType)
		text, err := encoding.NewDecoder().Bytes(data)
		if err != nil || bytes.IndexByte(text, 0) >= 0 {
			return Article{}, errors.New("it holds binary data, or UTF-16 without a byte order mark: save it as UTF-8 text")
		}
		return read(lineEnds.Replace(string(text)))
	}}
}

// Supported tells by its name whether a file can be read.
func Supported(path string) bool {
	_, ok := formats[strings.ToLower(filepath.Ext(path))]
	return ok
}

func formatOf(path string, size int64) (format, error) {
	f, ok := formats[strings.ToLower(filepath.Ext(path))]
	if !ok {
		return f, errors.New("only PDF, HTML, Markdown, text and JSON files can be read (.pdf, .html, .md, .txt, .json)")
	}
	return f, f.check(size)
}

func (f format) check(size int64) error {
	switch {
	case size > f.limit:
		return fmt.Errorf("it is over the limit of %d MiB for its kind: split it", f.limit>>20)
	case size == 0:
		return errors.New("it is empty")
	}
	return nil
}

// take reads a document whose character set a server may have declared.
func (f format) take(source io.Reader, declared string) (Article, error) {
	data, err := io.ReadAll(io.LimitReader(source, f.limit+1))
	if err = cmp.Or(err, f.check(int64(len(data)))); err != nil {
		return Article{}, err
	}
	read, err := f.read(data, declared)
	if err == nil && read.Text == "" {
		err = errors.New("it has no text")
	}
	return read, err
}

// ReadFile reads a PDF, HTML, Markdown, text or JSON file. Its errors name the file.
func ReadFile(path string) (Article, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Article{}, refusal(path, errors.Unwrap(err))
	}
	if !info.Mode().IsRegular() {
		return Article{}, refusal(path, errors.New("it is not a file"))
	}
	file, err := os.Open(path)
	if err != nil {
		return Article{}, refusal(path, errors.Unwrap(err))
	}
	defer file.Close()
	return readNamed(path, info.Size(), file)
}

// Read is ReadFile for a file that is already in memory.
func Read(name string, data []byte) (Article, error) {
	return readNamed(name, int64(len(data)), bytes.NewReader(data))
}

func readNamed(name string, size int64, source io.Reader) (Article, error) {
	f, err := formatOf(name, size)
	if err != nil {
		return Article{}, refusal(name, err)
	}
	read, err := f.take(source, "")
	if err != nil {
		return Article{}, refusal(name, err)
	}
	read.Title = cmp.Or(read.Title, oneLine(strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))))
	return read, nil
}

func refusal(name string, cause error) error { return fmt.Errorf("cannot read %s: %w", name, cause) }
