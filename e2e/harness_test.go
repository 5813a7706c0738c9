// Package e2e tests the built program and the real extension in a real browser.
package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"errand/e2e/rig"
	"errand/examples"
	"errand/internal/install"
	"errand/internal/protocol"
)

func TestMain(m *testing.M) {
	for _, built := range []string{rig.Path("bin", "errand"), rig.Path("extension", ".tests", "frameworks.js")} {
		if _, err := os.Stat(built); err != nil {
			log.Fatalf("%s is not built: run these tests with scripts/test", built)
		}
	}
	m.Run()
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Fatalf("want %q in:\n%s", want, text)
		}
	}
}

// holds asserts on a page's own state.
func holds(t *testing.T, page *rig.Page, expression string) {
	t.Helper()
	if !must(rig.Eval[bool](page, "Promise.resolve("+expression+").then(Boolean)"))(t) {
		t.Fatalf("not true: %s\nlog: %s\n%s", expression, must(rig.Eval[string](page, "JSON.stringify(globalThis.log ?? null)"))(t), must(rig.Eval[string](page, "document.body.innerText.slice(0, 600)"))(t))
	}
}

// scratch is a folder that a killed browser's helpers may still be writing to when the test ends.
func scratch(t *testing.T) string {
	dir := must(os.MkdirTemp("", "errand-test-"))(t)
	t.Cleanup(func() { _ = rig.Eventually(func() error { return os.RemoveAll(dir) }) })
	return dir
}

// user is one person's data folder and environment.
type user struct {
	home string
	env  []string
}

func newUser(t *testing.T, env ...string) *user {
	home := scratch(t)
	return &user{home, append([]string{"ERRAND_HOME=" + home, "TMPDIR=" + home}, env...)}
}

func (u *user) command(args ...string) *exec.Cmd {
	command := exec.Command(rig.Path("bin", "errand"), args...)
	command.Env = append(os.Environ(), u.env...)
	return command
}

func (u *user) run(t *testing.T, args ...string) (stdout, stderr string, ok bool) {
	t.Helper()
	var out, said bytes.Buffer
	command := u.command(args...)
	command.Stdout, command.Stderr = &out, &said
	err := command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		check(t, err)
	}
	return out.String(), said.String(), err == nil
}

func (u *user) do(t *testing.T, task string, args ...string) (outcome protocol.Outcome) {
	t.Helper()
	stdout, stderr, ok := u.run(t, append([]string{"do", task, "--json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &outcome); err != nil || ok != (outcome.Status == protocol.StatusDone) {
		t.Fatalf("do %q: exit 0 is %v, and it printed %s%s", task, ok, stdout, stderr)
	}
	t.Logf("%s\n%s%s", task, stderr, stdout)
	return outcome
}

func ended(t *testing.T, outcome protocol.Outcome, status protocol.Status, saying ...string) {
	t.Helper()
	if outcome.Status != status {
		t.Fatalf("want %s, got %+v", status, outcome)
	}
	contains(t, outcome.Answer, saying...)
}

// chrome starts a browser with the extension installed for the user, and any other extensions.
func (u *user) chrome(t *testing.T, flags ...string) *rig.Chrome {
	t.Helper()
	profile := filepath.Join(u.home, "profile")
	stdout, stderr, _ := u.run(t, "setup", "--json", "--user-data-dir", profile)
	var installed install.Installed
	if json.Unmarshal([]byte(stdout), &installed) != nil {
		t.Fatalf("setup printed %s%s", stdout, stderr)
	}
	return u.restartChrome(t, flags...)
}

func (u *user) restartChrome(t *testing.T, flags ...string) *rig.Chrome {
	t.Helper()
	extensions := filepath.Join(u.home, "extension") + "," + rig.Path("e2e", "testdata", "password-manager")
	chrome := must(rig.StartChrome(filepath.Join(u.home, "profile"), u.env, append(flags, "--load-extension="+extensions)...))(t)
	t.Cleanup(chrome.Close)
	return chrome
}

// pages maps paths to markup. In it, SELF is the server's address, and OTHER the same server under another site's name.
type pages map[string]string

// serve also serves the example shop and the React and Vue bundle. Each page starts with an empty array named log.
func (p pages) serve(t *testing.T) string {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	mux.Handle("/shop/", http.FileServerFS(examples.Files))
	mux.Handle("/frameworks.js", http.FileServer(http.Dir(rig.Path("extension", ".tests"))))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		markup, ok := p[r.URL.Path]
		if !ok {
			http.NotFound(w, r)
			return
		}
		if strings.Contains(markup, "nonce=") {
			w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'nonce-n'; style-src 'nonce-n'; require-trusted-types-for 'script'")
		}
		markup = strings.NewReplacer("SELF", server.URL, "OTHER", strings.Replace(server.URL, "127.0.0.1", "localhost", 1)).Replace(markup)
		fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><script nonce=n>var log = []</script><body>`, markup)
	})
	return server.URL
}

func openTab(t *testing.T, chrome *rig.Chrome, address string) *rig.Page {
	t.Helper()
	page := must(chrome.NewTab(address))(t)
	t.Cleanup(page.Close)
	return page
}

// skip fails instead in CI, where everything is installed.
func skip(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("ERRAND_NO_SKIP") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

func startModel(t *testing.T, server string) string {
	t.Helper()
	address, stop, err := rig.StartModel(server)
	if errors.Is(err, rig.ErrNoTestModel) {
		skip(t, err.Error())
	}
	check(t, err)
	t.Cleanup(stop)
	return address
}
