package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"errand/e2e/rig"
	"errand/internal/browser"
	"errand/internal/embed"
	"errand/internal/guard"
	"errand/internal/tool"
)

// labels are the data set's answers, which the product must not see.
var labels = regexp.MustCompile(`\sdata-(manual|ddg)-[\w-]+(=("[^"]*"|'[^']*'))?`)

// lab serves the saved pages on loopback, with their scripts and remote resources blocked.
type lab struct {
	server   *httptest.Server
	dir      string
	embedder embed.Embedder
}

func newLab() (l *lab, err error) {
	l = &lab{server: httptest.NewServer(http.HandlerFunc(servePage))}
	if l.dir, err = os.MkdirTemp("", "errand-bench-"); err != nil {
		return nil, err
	}
	return l, rig.UseBuiltRuntime()
}

func (l *lab) close() {
	l.server.Close()
	_ = os.RemoveAll(l.dir)
}

func servePage(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if size, err := strconv.Atoi(r.URL.Query().Get("elements")); err == nil {
		writeOrders(w, size)
		return
	}
	content, err := os.ReadFile(filepath.Join(*dataDir, filepath.Clean(r.URL.Path)))
	if err == nil && strings.HasSuffix(r.URL.Path, ".gz") {
		var unzipped io.Reader
		if unzipped, err = gzip.NewReader(bytes.NewReader(content)); err == nil {
			content, err = io.ReadAll(unzipped)
		}
	}
	if err != nil {
		http.NotFound(w, r)
		return
	}
	_, _ = w.Write(labels.ReplaceAll(content, nil))
}

// articles returns a dozen pages, spread evenly over the folder from an offset.
func articles(offset int) (pages []string) {
	paths, _ := filepath.Glob(filepath.Join(*dataDir, "articles", "*.html.gz"))
	for i := range 12 {
		pages = append(pages, "articles/"+filepath.Base(paths[(offset+i*len(paths)/12)%len(paths)]))
	}
	return pages
}

// bay is a browser with one tab.
type bay struct {
	*rig.Chrome
	tab  *rig.Page
	base string
}

func (l *lab) newBay() (*bay, error) {
	profile, err := os.MkdirTemp(l.dir, "profile-")
	if err != nil {
		return nil, err
	}
	chrome, err := rig.StartChrome(profile, nil)
	if err != nil {
		return nil, err
	}
	b := &bay{Chrome: chrome, base: l.server.URL + "/"}
	if b.tab, err = chrome.Attach(chrome.Targets("page", "")[0]); err != nil {
		chrome.Close()
	}
	return b, err
}

func (b *bay) open(page string) error { return b.tab.Open(b.base + page) }

// inProcess runs work with Errand's own packages attached to a new browser.
func (l *lab) inProcess(ctx context.Context, work func(*bay, *tool.Session) error) error {
	b, err := l.newBay()
	if err != nil {
		return err
	}
	defer b.Close()
	return l.inSession(ctx, b, work)
}

// inSession runs work in a new session on a browser's tab.
func (l *lab) inSession(ctx context.Context, b *bay, work func(*bay, *tool.Session) error) error {
	attached, err := browser.Connect(ctx, b.Address)
	if err != nil {
		return err
	}
	defer attached.Close()
	return work(b, &tool.Session{Browser: attached, TabID: string(b.tab.ID), Embedder: &l.embedder, Guard: &guard.Guard{Yes: true}})
}
