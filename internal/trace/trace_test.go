package trace

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"errand/internal/protocol"
	"errand/internal/store"
)

func opened(t *testing.T, dir string) *store.Store {
	s, err := store.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func save(t *testing.T, s *store.Store, r *Recorder) int64 {
	id, err := r.Save(t.Context(), s, protocol.Outcome{Status: protocol.StatusDone})
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func isOnDisk(t *testing.T, dir, text string) bool {
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if bytes.Contains(content, []byte(text)) {
			return true
		}
	}
	return false
}

func TestAStoppedTaskReadsBack(t *testing.T) {
	s, r := opened(t, t.TempDir()), Begin("sign in with hunter2")
	r.Visit("https://shop.example.com/private?id=1")
	r.Visit("https://example.com/")
	report := protocol.StepReport{Number: 1, Text: "click \x1b[2J", Decider: "planner", State: protocol.StepRunning}
	r.Add(protocol.Event{Step: &report})
	report.State, report.Note = protocol.StepDone, "A tab opened."
	r.Add(protocol.Event{Step: &report})
	r.Add(protocol.Event{Thinking: "so"})
	r.Exchange("the page", "the choice")
	r.Add(protocol.Event{Context: &protocol.Usage{Used: 10, Window: 99}})
	r.Add(protocol.Event{Step: &protocol.StepReport{Number: 2, Text: "type hunter2", Decider: "Gemini Nano", State: protocol.StepRunning}})
	r.Redact(strings.NewReplacer("hunter2", "{secret1}").Replace)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := r.Save(stopped, s, protocol.Outcome{Status: protocol.StatusStopped}); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(t.Context(), s, Last)
	got := regexp.MustCompile(`[\d-]{10} [\d:]{8}| +\d+\.\d\ds|\d+ ms`).ReplaceAllString(loaded.Text(false), "T")
	want := `Trace 1, T, on example.com
Request:  sign in with {secret1}
T  1. click �[2J [planner] done in T
          | A tab opened.
T  The model answered (10 of 99 tokens):
          | the choice
T  2. type {secret1} [Gemini Nano] not finished
T  stopped`
	if err != nil || got != want || !strings.Contains(loaded.Text(true), "the page") {
		t.Errorf("got %v:\n%s", err, got)
	}
}

func TestOldAndSurplusTracesAreErased(t *testing.T) {
	dir := t.TempDir()
	s := opened(t, dir)
	old := Begin("ancient request")
	old.trace.Started = time.Now().AddDate(0, 0, -maxDays-1)
	if _, err := Load(t.Context(), s, save(t, s, old)); err == nil || isOnDisk(t, dir, "ancient") {
		t.Errorf("an old trace is kept: %v", err)
	}
	for i := range maxTraces + 1 {
		save(t, s, Begin(fmt.Sprintf("request %d.", i)))
	}
	traces, err := List(t.Context(), s)
	if err != nil || len(traces) != maxTraces || traces[0].ID != maxTraces+2 || isOnDisk(t, dir, "request 0.") {
		t.Errorf("got %d traces, %v", len(traces), err)
	}
}

func TestForgottenTextLeavesTheFiles(t *testing.T) {
	dir := t.TempDir()
	s, host := opened(t, dir), opened(t, dir)
	for i := range 20 {
		site := []string{"clinic.org", "bakery.org"}[i%2]
		r := Begin("book at " + site)
		r.Visit("https://" + site)
		r.Exchange(strings.Repeat(site, 100*i), "")
		save(t, host, r)
	}
	if count, err := s.ForgetTraces(t.Context(), "clinic.org"); count != 10 || err != nil || isOnDisk(t, dir, "clinic") || !isOnDisk(t, dir, "bakery") {
		t.Errorf("by site: forgot %d, %v", count, err)
	}
	if count, err := s.ForgetTraces(t.Context(), ""); count != 10 || err != nil || isOnDisk(t, dir, "bakery") {
		t.Errorf("all: forgot %d, %v", count, err)
	}
}

func TestALongTraceKeepsItsLatestPrompts(t *testing.T) {
	s, r := opened(t, t.TempDir()), Begin("go on")
	for range 30 {
		r.Exchange(strings.Repeat("x", maxText), "click")
	}
	loaded, err := Load(t.Context(), s, save(t, s, r))
	if err != nil || len(loaded.Entries) != 30 || len(loaded.Entries[0].Prompt) > 99 || len(loaded.Entries[29].Prompt) != maxText {
		t.Errorf("got %d entries, %v", len(loaded.Entries), err)
	}
}
