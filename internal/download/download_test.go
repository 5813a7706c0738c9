package download

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var content = strings.Repeat("weights ", 20000)

func served(t *testing.T, handler http.HandlerFunc) File {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return File{URL: server.URL, Path: filepath.Join(t.TempDir(), "m", "model"), Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}
}

func TestBrokenDownloadResumes(t *testing.T) {
	ranges := make(chan string, 2)
	file := served(t, func(w http.ResponseWriter, r *http.Request) {
		ranges <- r.Header.Get("Range")
		if r.Header.Get("Range") != "" {
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
			return
		}
		w.Header().Set("Content-Length", fmt.Sprint(len(content)))
		_, _ = w.Write([]byte(content[:50000]))
	})
	var last int64
	progress := func(done int64) { last = done }
	if err := file.Fetch(t.Context(), progress); err == nil || file.Present() {
		t.Fatalf("a cut download gave %v", err)
	}
	if err := file.Fetch(t.Context(), progress); err != nil || !file.Intact() || last != file.Size {
		t.Fatalf("got %v at %d bytes", err, last)
	}
	if first, second := <-ranges, <-ranges; first != "" || second != "bytes=50000-" {
		t.Fatalf("asked for %q, then %q", first, second)
	}
}

func TestBadAnswersLeaveNoFile(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"404":      http.NotFound,
		"checksum": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(strings.ToUpper(content))) },
	} {
		file := served(t, handler)
		if err := file.Fetch(t.Context(), func(int64) {}); err == nil || !strings.Contains(err.Error(), want) || file.Present() {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}
