package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"errand/internal/protocol"
	"errand/internal/vault"
)

func writeFiles(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

// succeeds returns what a command printed.
func (u *user) succeeds(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, ok := u.run(t, args...)
	if !ok {
		t.Fatalf("errand %v: %s", args, stderr)
	}
	return stdout
}

func (u *user) fails(t *testing.T, cause string, args ...string) {
	t.Helper()
	if _, stderr, ok := u.run(t, args...); ok || !strings.Contains(stderr, cause) {
		t.Errorf("errand %v said %q, not %q", args, stderr, cause)
	}
}

func TestFilesAreAddedFoundExportedAndForgotten(t *testing.T) {
	u := newUser(t)
	dir := writeFiles(t, map[string]string{
		"my cars #1.md": "# Electric cars\n\nBattery vehicles charge overnight.", "deep/soup.txt": "Simmer the lentils. \x1b[2J", "broken.pdf": "%PDF-1.4",
		"photo.jpg": "", ".git/hidden.txt": "lentils",
	})
	stdout, stderr, ok := u.run(t, "add", "--json", dir)
	if contains(t, stderr, "broken.pdf"); ok || strings.Count(stdout, `{"url":"file:///`) != 2 {
		t.Fatalf("ok is %v for %s", ok, stdout)
	}
	search := u.command("search", "--json", "-n", "1", "-")
	search.Stdin = strings.NewReader("\ufeffautomobile\r\n\r\ncooking pulses\r\n")
	answers := json.NewDecoder(strings.NewReader(string(must(search.Output())(t))))
	for _, title := range []string{"Electric cars", "soup"} {
		var answer struct{ Results []vault.Result }
		if check(t, answers.Decode(&answer)); len(answer.Results) != 1 || answer.Results[0].Title != title {
			t.Errorf("want %s, got %+v", title, answer)
		}
	}
	if shown := u.succeeds(t, "search", "lentils"); strings.Contains(shown, "\x1b") || !strings.Contains(shown, "Simmer") {
		t.Errorf("printed %q", shown)
	}

	export, other := filepath.Join(t.TempDir(), "vault.jsonl"), newUser(t)
	u.succeeds(t, "export", export)
	u.fails(t, "--force", "export", export)
	contains(t, other.succeeds(t, "import", export), "imported: 2")
	if other.succeeds(t, "export") != string(must(os.ReadFile(export))(t)) {
		t.Error("the copy exports differently")
	}

	u.fails(t, "ay what to forget", "forget")
	u.fails(t, "--site is empty", "forget", "--site", "", "--date", "today")
	u.fails(t, "2026-03-14", "forget", "--before", "01/02/2030")
	contains(t, u.succeeds(t, "forget", "--date", "yesterday"), "forgotten: 0")
	contains(t, u.succeeds(t, "forget", filepath.Join(dir, "my cars #1.md")), "forgotten: 1")
	contains(t, u.succeeds(t, "search", "--json", "battery", "--site", "example.com"), `"results":[]`)
	contains(t, other.succeeds(t, "forget", dir), "forgotten: 2")
}

func TestAddStopsClearlyWhenNothingMoreCanBeWritten(t *testing.T) {
	u, files := newUser(t), map[string]string{}
	for i := range 60 {
		files[fmt.Sprint(i, ".txt")] = fmt.Sprint("File number ", i)
	}
	dir := writeFiles(t, files)
	u.succeeds(t, "add", filepath.Join(dir, "0.txt"))
	add := u.command("add", dir)
	limited := exec.Command("sh", append([]string{"-c", `ulimit -f 1000 && exec "$@"`, "sh"}, add.Args...)...)
	var stderr strings.Builder
	limited.Env, limited.Stderr = add.Env, &stderr
	stdout, err := limited.Output()
	acknowledged := strings.Fields(string(stdout))
	if contains(t, stderr.String(), "disk is full", "intact"); err == nil || len(acknowledged) == 0 {
		t.Fatalf("stored %v: %v", acknowledged, err)
	}
	contains(t, u.succeeds(t, "export"), acknowledged...)
	u.succeeds(t, "add", dir)
}

func TestHistoryIsClosedToMCPUntilOpenedAndForgettingTakesTraces(t *testing.T) {
	u := newUser(t)
	v := must(vault.Open(t.Context(), u.home, nil))(t)
	defer v.Close()
	address, chrome := one(`<button>Boil</button>`).serve(t), u.chrome(t)
	check(t, v.Put(t.Context(), vault.Page{URL: address, Title: "Kettles", Text: "Vinegar removes limescale."}))
	openTab(t, chrome, address)
	c := u.mcp(t, "", nil, "--cdp", chrome.Address, "--yes")
	contains(t, c.call(t, "search_history", arguments{"query": "limescale"}), "failed:", "closed to MCP clients")
	check(t, v.SetSettings(t.Context(), vault.Settings{OpenToMCP: true}))
	contains(t, c.call(t, "search_history", arguments{"query": "limescale"}), "Kettles", address, "Vinegar removes limescale.")

	u.succeeds(t, "do", "click Boil", "--cdp", chrome.Address, "--yes")
	contains(t, u.succeeds(t, "forget", "--site", address), "Pages forgotten: 1. Traces erased: 1.")
	contains(t, c.call(t, "search_history", arguments{"query": "limescale"}), "Nothing")
}

func TestAModelAnswersFromHistory(t *testing.T) {
	u := newUser(t)
	u.succeeds(t, "add", writeFiles(t, map[string]string{"kettles.txt": "Descale with 4750 drops of vinegar."}))
	m := scripted(t, stepReply(`"tool":"search_history","query":"descaling"`), stepReply(`"tool":"finish","status":"done","answer":"4750 drops."`))
	outcome := u.do(t, "What did I read earlier about descaling?", "--url", one(`<p>Hello`).serve(t), "--yes", "--model", m.address)
	ended(t, outcome, protocol.StatusDone, "4750")
}
