package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"errand/internal/protocol"
)

func opened(t *testing.T, dir string) *Store {
	store, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

// sample opens a copy of a released format's file, and checks what every format holds.
func sample(t *testing.T, name string) *Store {
	dir := filepath.Join(t.TempDir(), "odd ?name#%")
	if err := os.CopyFS(dir, os.DirFS("testdata/"+name)); err != nil {
		t.Fatal(err)
	}
	store := opened(t, dir)
	settings, err := store.Settings(t.Context())
	if want := (protocol.Settings{Server: "http://127.0.0.1:8080/v1", EveryStep: true, ShareTabs: true}); err != nil || settings != want {
		t.Errorf("settings: %+v, %v", settings, err)
	}
	if sites, err := store.AllowedSites(t.Context()); err != nil || !slices.Equal(sites, []string{"example.com", "localhost:8000"}) {
		t.Errorf("sites: %v, %v", sites, err)
	}
	return store
}

func TestFormatOneOpensWholeAndTakesTraces(t *testing.T) {
	if id, err := sample(t, "format-1").AddTrace(t.Context(), Trace{Summary: []byte("{}"), Entries: []byte("[]")}, []string{"example.com"}); id != 1 || err != nil {
		t.Errorf("got %d, %v", id, err)
	}
}

func TestFormatTwoOpensWhole(t *testing.T) {
	store := sample(t, "format-2")
	trace, err := store.Trace(t.Context(), 1)
	if err != nil || !strings.Contains(string(trace.Summary), "search for kettles") || !strings.Contains(string(trace.Entries), "planner") {
		t.Errorf("got %s, %s, %v", trace.Summary, trace.Entries, err)
	}
	if count, err := store.ForgetTraces(t.Context(), "example.com"); count != 1 || err != nil {
		t.Errorf("forgot %d, %v", count, err)
	}
}

func TestWritersThatStartTogetherLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			if err := opened(t, dir).AllowSite(t.Context(), fmt.Sprint("site", i)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	store := opened(t, dir)
	if err := store.RevokeSite(t.Context(), "site0"); err != nil {
		t.Fatal(err)
	}
	if sites, _ := store.AllowedSites(t.Context()); len(sites) != 7 {
		t.Fatalf("got %v", sites)
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	if _, err := opened(t, dir).db.Exec("PRAGMA user_version = 999"); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "upgrade Errand") {
		t.Fatalf("got %v", err)
	}
}
