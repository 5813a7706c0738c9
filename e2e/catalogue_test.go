package e2e

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"errand/internal/embed"
	"errand/internal/protocol"
)

// hub serves one file under every name, as Hugging Face does: its hash comes with a redirect to where it is stored.
type hub struct {
	address string
	// stopsAt cuts a download that starts from the beginning, and holds makes it hang there instead.
	stopsAt, resumedAt atomic.Int64
	holds, corrupts    atomic.Bool
}

func newHub(t *testing.T, content []byte) *hub {
	h, mux := &hub{}, http.NewServeMux()
	sum := fmt.Sprintf(`"%x"`, sha256.Sum256(content))
	mux.HandleFunc("/{owner}/{repository}/resolve/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Linked-Etag", sum)
		w.Header().Set("X-Linked-Size", strconv.Itoa(len(content)))
		http.Redirect(w, r, "/stored", http.StatusFound)
	})
	mux.HandleFunc("/stored", func(w http.ResponseWriter, r *http.Request) {
		var from int64
		_, _ = fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-", &from)
		switch h.resumedAt.Store(from); {
		case h.corrupts.Load():
			_, _ = w.Write(bytes.ToLower(content))
		case from == 0 && h.stopsAt.Load() > 0:
			_, _ = w.Write(content[:h.stopsAt.Load()])
			if w.(http.Flusher).Flush(); h.holds.Load() {
				<-r.Context().Done()
			}
		default:
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	h.address = server.URL
	return h
}

// user has a cache folder of their own, which holds only the embedding model.
func (h *hub) user(t *testing.T, env ...string) *user {
	cache, embedding := scratch(t), must(embed.Fetch(t.Context(), func(protocol.Download) {}))(t)
	check(t, os.CopyFS(filepath.Join(cache, "errand", "models", filepath.Base(embedding)), os.DirFS(embedding)))
	return newUser(t, append(env, "XDG_CACHE_HOME="+cache, "HF_ENDPOINT="+h.address)...)
}

// model runs `errand model`, and returns all that it printed.
func (u *user) model(t *testing.T, succeeds bool, args ...string) string {
	t.Helper()
	stdout, stderr, ok := u.run(t, append([]string{"model"}, args...)...)
	if ok != succeeds {
		t.Fatalf("model %q: exit 0 is %v:\n%s%s", args, ok, stdout, stderr)
	}
	return stdout + stderr
}

func TestModelsArePulledChosenAndRemoved(t *testing.T) {
	h := newHub(t, []byte("GGUF"+strings.Repeat("WEIGHTS ", 20000)))
	u := h.user(t, "ERRAND_LLAMA_SERVER=/bin/false")
	listed := func() (first protocol.CatalogueModel) {
		lines := strings.Split(strings.TrimSpace(u.model(t, true, "list", "--json")), "\n")
		if check(t, json.Unmarshal([]byte(lines[0]), &first)); len(lines) < 5 || first.Size == 0 {
			t.Fatalf("listed %s", lines)
		}
		return first
	}
	name := listed().Name
	contains(t, u.model(t, false, "use", name), "not downloaded", "229 MB", "errand model pull "+name)
	contains(t, u.model(t, false, "pull", "../x"), "not in the catalogue")

	h.corrupts.Store(true)
	contains(t, u.model(t, false, "pull", name), "checksum")
	h.corrupts.Store(false)
	h.stopsAt.Store(50000)
	contains(t, u.model(t, false, "pull", name), "goes on from here")
	if m := listed(); m.Installed || m.Partial != 50000 {
		t.Fatalf("after a cut download: %+v", m)
	}
	u.model(t, true, "pull", name)
	contains(t, u.model(t, true, "use", "LFM2.5 350M"), "run by llama.cpp")
	if m := listed(); !m.Installed || !m.InUse || h.resumedAt.Load() != 50000 {
		t.Fatalf("resumed at %d: %+v", h.resumedAt.Load(), m)
	}
	stored := filepath.Join(u.home, "model.json")
	if mode := must(os.Stat(stored))(t).Mode(); mode != 0o600 {
		t.Errorf("the choice has mode %s", mode)
	}
	contains(t, u.model(t, false, "check"), "could not be loaded", "llama-server.log")
	contains(t, u.model(t, false, "use", stored), "not a GGUF file")
	contains(t, u.model(t, false, "use", "localhost:8080"), "not a model")

	u.model(t, true, "remove", name)
	if m := listed(); m.Installed || m.InUse {
		t.Fatalf("after removal: %+v", m)
	}
	check(t, os.WriteFile(stored, []byte("{"), 0o600))
	contains(t, u.model(t, false, "check"), "Choose a model again")
	contains(t, u.model(t, true, "use", "none"), "planner works alone")
}

func TestAMisconfiguredServerNamesTheFix(t *testing.T) {
	u := newUser(t)
	p := openPanel(t, u.chrome(t))
	p.click(t, ".open-settings")
	for fix, status := range map[string]int{"accept local requests": http.StatusForbidden, "ends in /v1": http.StatusOK} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, `{"error":"Unexpected endpoint"}`, status) }))
		t.Cleanup(server.Close)
		contains(t, u.model(t, false, "use", server.URL+"/v1"), fix)
		p.typeInto(t, "[name=server]", server.URL+"/v1")
		check(t, p.Until(fmt.Sprintf(`document.querySelector(".model-problem")?.textContent.includes(%q)`, fix)))
	}

	m := newMockModel(t, 3000, func(prompt) string { return stepReply(`"tool":"click","ref":3`) })
	p.typeInto(t, "[name=host]", m.address)
	p.click(t, ".found")
	check(t, p.Until(`document.querySelector(".deciders").textContent.includes("your server") && document.querySelector('[data-model=""] :checked')`))
	p.click(t, ".check")
	check(t, p.Until(`/window of 3000.*choose: right.*copy: WRONG.*1 of 3 right/s.test(document.querySelector(".model-check pre").textContent)`))
}

func TestThePickerDownloadsAModelAndTheBrowserRunsIt(t *testing.T) {
	h := newHub(t, must(os.ReadFile(testModel(t).File()))(t))
	h.stopsAt.Store(50e6)
	h.holds.Store(true)
	u := h.user(t, "ERRAND_LLAMA_SERVER=absent")
	p := openPanel(t, u.chrome(t))
	const entry = `[data-model="lfm2.5-350m"] `
	p.click(t, ".open-settings")
	check(t, p.Until(`document.querySelector('`+entry+`.pull')?.textContent === "Download (229 MB)" && /needs llama.cpp/.test(document.querySelector('[data-model="qwen3.5-4b"]').textContent)`))
	p.click(t, entry+".pull")
	check(t, p.Until(`/LFM2.5 350M: (49|50) of 145 MB/.test(document.querySelector(".download")?.textContent)`))
	p.click(t, entry+".pause")
	check(t, p.Until(`document.querySelector('`+entry+`.pull')?.textContent.startsWith("Resume")`))
	p.click(t, entry+".pull")
	check(t, p.Until(`document.querySelector('`+entry+`:checked')`))
	if h.resumedAt.Load() < 49e6 {
		t.Errorf("resumed at %d", h.resumedAt.Load())
	}
	p.click(t, ".check")
	// On a busy machine, loading outlasts one wait.
	for range 4 {
		_ = p.Until(`/window of|Failed/.test(document.querySelector(".model-check pre")?.textContent)`)
	}
	holds(t, p.Page, `/run by wllama.*LFM2.5 350M: window of 8192/s.test(document.querySelector(".model-check pre")?.textContent)`)
	holds(t, p.Page, `performance.getEntriesByType("resource").every(({name}) => name.startsWith(location.origin))`)
	p.click(t, entry+".remove")
	check(t, p.Until(`document.querySelector('`+entry+`.pull') && document.querySelector("[data-model=nano] :checked")`))
}
