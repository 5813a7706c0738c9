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
	read  func([]byte) (Article, error)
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
	mimetype.SetLimit(0)
	mimetype.Extend(func(data []byte, _ uint32) bool { return !bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) }, "text/plain", ".txt")
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\f", "\n\n", "\ufeff", "", "\x1a", "")

func textual(read func(string) (Article, error)) format {
	return format{maxTextBytes, func(data []byte) (Article, error) {
		encoding, _, _ := charset.DetermineEncoding(data, mimetype.Detect(data).String())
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
	switch {
	case !ok:
		return f, errors.New("only PDF, HTML, Markdown, text and JSON files can be read (.pdf, .html, .md, .txt, .json)")
	case size > f.limit:
		return f, fmt.Errorf("it is over the limit of %d MiB for its kind: split it", f.limit>>20)
	case size == 0:
		return f, errors.New("it is empty")
	}
	return f, nil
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
	f, err := formatOf(path, info.Size())
	if err != nil {
		return Article{}, refusal(path, err)
	}
	file, err := os.Open(path)
	if err != nil {
		return Article{}, refusal(path, errors.Unwrap(err))
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, f.limit+1))
	if err != nil {
		return Article{}, refusal(path, err)
	}
	return Read(path, data)
}

// Read is ReadFile for a file that is already in memory.
func Read(name string, data []byte) (Article, error) {
	f, err := formatOf(name, int64(len(data)))
	if err != nil {
		return Article{}, refusal(name, err)
	}
	read, err := f.read(data)
	if err == nil && read.Text == "" {
		err = errors.New("it has no text")
	}
	if err != nil {
		return Article{}, refusal(name, err)
	}
	read.Title = cmp.Or(read.Title, oneLine(strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))))
	return read, nil
}

func refusal(name string, cause error) error { return fmt.Errorf("cannot read %s: %w", name, cause) }
