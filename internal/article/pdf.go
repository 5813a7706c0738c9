package article

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"errand/internal/home"
)

const (
	maxPDFPages = 5000
	// pdfMemoryPages is 1 GiB in WebAssembly's pages.
	pdfMemoryPages = 16384
	// A scan may still have a page number or a stamp as text.
	minBytesPerPage = 8
)

var errBrokenPDF = errors.New("it is not a PDF, or is damaged or cut short")

// pdfReaders run PDFium, Chrome's own PDF reader, as WebAssembly with no access to files.
var pdfReaders = sync.OnceValues(func() (pdfium.Pool, error) {
	dir, err := home.Cache()
	if err != nil {
		return nil, err
	}
	compiled, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "pdfium"))
	if err != nil {
		return nil, err
	}
	runtime := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithCompilationCache(compiled).WithMemoryLimitPages(pdfMemoryPages)
	return webassembly.Init(webassembly.Config{
		Context: experimental.WithCompilationWorkers(context.Background(), 4), MaxTotal: 2,
		RuntimeConfig: runtime, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
})

func fromPDF(data []byte, _ string) (Article, error) {
	if !bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) || !bytes.Contains(data, []byte("%%EOF")) {
		return Article{}, errBrokenPDF
	}
	pool, err := pdfReaders()
	if err != nil {
		return Article{}, fmt.Errorf("the PDF reader did not start: %w", err)
	}
	reader, err := pool.GetInstance(10 * time.Minute)
	if err != nil {
		return Article{}, fmt.Errorf("the PDF reader did not start: %w", err)
	}
	defer reader.Close()
	opened, err := reader.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) {
		return Article{}, errors.New("it is locked with a password: save a copy without one")
	} else if err != nil {
		return Article{}, errBrokenPDF
	}
	pages, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil || pages.PageCount == 0 {
		return Article{}, errBrokenPDF
	}
	if pages.PageCount > maxPDFPages {
		return Article{}, fmt.Errorf("it has %d pages, and the limit is %d: split it", pages.PageCount, maxPDFPages)
	}
	var w writer
	for index := range pages.PageCount {
		page, err := reader.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: index}}})
		if err != nil {
			return Article{}, fmt.Errorf("its page %d is damaged", index+1)
		}
		if w.paragraphs(reflow(page.Text)); w.Len() > maxTextBytes {
			return Article{}, fmt.Errorf("its text is over the limit of %d MiB: split it", maxTextBytes>>20)
		}
	}
	if w.Len() == 0 || pages.PageCount > 1 && w.Len() < minBytesPerPage*pages.PageCount {
		return Article{}, errors.New("it has no text, so it is probably a scan: run it through OCR first")
	}
	read := Article{Text: w.String()}
	if title, err := reader.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: opened.Document, Tag: "Title"}); err == nil && !placeholder.MatchString(title.Value) {
		read.Title = oneLine(title.Value)
	}
	return read, nil
}

var (
	placeholder = regexp.MustCompile(`(?i)^\W*(untitled|anonymous|about:blank)\W*$`)
	// PDFium marks a word that was split at a line's end with U+0002 or U+FFFE.
	typography = strings.NewReplacer("\r\n", "\n", "\x02\r\n", "", "\ufffe\r\n", "", "\ufffe", "", "ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")
)

// reflow joins a page's lines into paragraphs, each of which ends with a line well short of the longest.
func reflow(page string) string {
	rows := strings.Split(typography.Replace(page), "\n")
	widest := 0
	for _, row := range rows {
		widest = max(widest, min(utf8.RuneCountInString(row), 90))
	}
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(row)
		switch last, _ := utf8.DecodeLastRuneInString(row); {
		case 3*utf8.RuneCountInString(row) < 2*widest:
			text.WriteString("\n\n")
		case last < '\u3000' || last > '\u9fff':
			// Chinese and Japanese have no spaces between words.
			text.WriteByte(' ')
		}
	}
	return text.String()
}
