package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"errand/e2e/rig"
	"errand/internal/protocol"
)

const claimPlaybook = `name: claim
description: File an expense claim
inputs: [merchant, kind]
steps:
  - type "{merchant}" into Merchant
  - select "{kind}" in Category
  - click File claim
  - expect "Claim received"
`

// claims is a site that keeps the forms that it is sent.
type claims struct {
	address string
	mu      sync.Mutex
	sent    []string
	// onSend runs before the answer to each.
	onSend func(count int)
}

func serveClaims(t *testing.T) *claims {
	const category = `<label for=%s>%s</label><select id=%[1]s name=kind><option>Meals<option>Travel</select>`
	const field = `<label for=%s>%s</label><input id=%[1]s name=%[3]s type=%[4]s>`
	first := fmt.Sprintf(field, "a", "Merchant", "merchant", "text") + fmt.Sprintf(field, "b", "Project", "project", "text") + fmt.Sprintf(category, "c", "Category") + fmt.Sprintf(field, "d", "PIN", "pin", "password")
	forms := map[string]string{
		"/":         first + `<button>File claim</button>`,
		"/twins":    first + `<button>File claim</button><button>File claim</button>`,
		"/redesign": `<button>Submit claim</button><div>` + fmt.Sprintf(field, "a", "Project", "project", "text") + fmt.Sprintf(field, "c", "PIN", "pin", "password") + fmt.Sprintf(category, "d", "Expense category") + fmt.Sprintf(field, "b", "Vendor", "merchant", "text"),
	}
	c := &claims{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if r.Method != http.MethodPost {
			fmt.Fprint(w, `<h1>Claims</h1><form method=post action=/sent>`, forms[r.URL.Path])
			return
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.sent = append(c.sent, strings.TrimRight(strings.Join([]string{r.FormValue("merchant"), r.FormValue("kind"), r.FormValue("pin"), r.FormValue("project")}, "/"), "/")); c.onSend != nil {
			c.onSend(len(c.sent))
		}
		fmt.Fprint(w, "Claim received")
	}))
	t.Cleanup(server.Close)
	c.address = server.URL
	return c
}

// got asserts on what was sent since the last call.
func (c *claims) got(t *testing.T, want ...string) {
	t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Equal(c.sent, want) {
		t.Fatalf("the site got %q, want %q", c.sent, want)
	}
	c.sent = nil
}

func (u *user) write(t *testing.T, name, text string) string {
	path := filepath.Join(u.home, name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (u *user) playbook(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, ok := u.run(t, append([]string{"playbook"}, args...)...)
	if !ok {
		t.Fatalf("playbook %q: %s%s", args, stdout, stderr)
	}
	return stdout
}

func (u *user) replay(t *testing.T, args ...string) (outcome protocol.Outcome) {
	t.Helper()
	stdout, stderr, ok := u.run(t, append([]string{"playbook", "run", "--json"}, args...)...)
	t.Log(stderr, stdout)
	lines := strings.Split(strings.TrimSpace(stdout), "\n")
	if check(t, json.Unmarshal([]byte(lines[len(lines)-1]), &outcome)); ok != (outcome.Status == protocol.StatusDone) || outcome.ModelCalls != 0 {
		t.Fatalf("exit 0 is %v after %+v", ok, outcome)
	}
	return outcome
}

// storesNo looks for a text in every file that Errand keeps.
func (u *user) storesNo(t *testing.T, secret string) {
	t.Helper()
	check(t, filepath.WalkDir(u.home, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() && entry.Name() == "profile" {
			return fs.SkipDir
		}
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(secret)) {
			t.Errorf("%s holds %q", path, secret)
		}
		return nil
	}))
}

// plainChrome returns a tab, and the flag by which commands reach it.
func plainChrome(t *testing.T) (*rig.Page, string) {
	chrome := must(rig.StartChrome(scratch(t), nil))(t)
	t.Cleanup(chrome.Close)
	return must(chrome.Attach(chrome.Targets("page", "")[0]))(t), "--cdp=" + chrome.Address
}

func TestASavedRunReplaysWithoutModelOrSecrets(t *testing.T) {
	u, site := newUser(t), serveClaims(t)
	tab, cdp := plainChrome(t)
	at := func(path string, args ...string) []string {
		check(t, tab.Open(site.address+path))
		return append(args, cdp)
	}
	ended(t, u.do(t, `type "Nordwind" into Merchant, select "Travel" in Category, type "s3same-77" into PIN and click File claim`, at("/", "--yes")...), protocol.StatusDone)
	site.got(t, "Nordwind/Travel/s3same-77")
	u.playbook(t, "save", "claim")
	contains(t, u.playbook(t, "show", "claim"), `- type "{merchant}" into Merchant`, `- select "{category}" in Category`, "secrets: [pin]", "- click File claim")
	u.env = append(u.env, "ERRAND_INPUT_PIN=s3same-78")

	t.Run("after a redesign with shuffled ids", func(t *testing.T) {
		m := newMockModel(t, 4096, func(prompt) string { t.Error("the model was asked"); return "" })
		ended(t, u.replay(t, at("/redesign", "claim", "--yes", "--model", m.address, "--set", `merchant=" into Project {category}`)...), protocol.StatusDone)
		site.got(t, `" into Project {category}/Travel/s3same-78`)
	})
	t.Run("it stops where two elements fit", func(t *testing.T) {
		ended(t, u.replay(t, at("/twins", "claim", "--yes")...), protocol.StatusNeedsUser, "Step 4", "--from 5")
		site.got(t)
	})
	t.Run("an imported playbook is not its own approval", func(t *testing.T) {
		file := u.write(t, "claim.yaml", claimPlaybook)
		ended(t, u.replay(t, file, "--url", site.address, "--set", "merchant=A", "--set", "kind=Meals"), protocol.StatusNeedsUser, "File claim", "approval")
		ended(t, u.replay(t, at("/", file, "--yes", "--set", "merchant=A")...), protocol.StatusNeedsUser, "--set kind=")
		ended(t, u.replay(t, at("/", file, "--set", "merchnt=A")...), protocol.StatusFailed, `no input "merchnt"`)
		site.got(t)
	})
	t.Run("a matching task is told of it", func(t *testing.T) {
		_, stderr, _ := u.run(t, at("/", "do", "run the claim playbook")...)
		contains(t, stderr, "errand playbook run claim")
	})
	t.Run("export, edit, import and delete", func(t *testing.T) {
		exported := filepath.Join(u.home, "out.yaml")
		u.playbook(t, "export", "claim", exported)
		_, stderr, _ := u.run(t, "playbook", "import", exported)
		contains(t, stderr, "already")
		u.env = append(u.env, "VISUAL=sed -i.old s/^name:.*/name:\\x20renamed/")
		u.playbook(t, "edit", "claim")
		u.playbook(t, "import", exported)
		contains(t, u.playbook(t, "list"), "claim(merchant, category, pin)", "renamed(")
		u.playbook(t, "delete", "renamed")
		if list := u.playbook(t, "list"); strings.Contains(list, "renamed") {
			t.Error(list)
		}
	})
	u.storesNo(t, "s3same")
}

func TestALoginInAShadowRootReplays(t *testing.T) {
	u := newUser(t)
	tab, cdp := plainChrome(t)
	site := one(`<login-box></login-box><script>
		customElements.define("login-box", class extends HTMLElement {});
		const root = document.querySelector("login-box").attachShadow({mode: "closed"});
		root.innerHTML = "<form><label>User name <input></label><label>Password <input type=password></label><button>Sign in</button></form>";
		root.firstChild.onsubmit = event => { event.preventDefault(); log.push(event.target[0].value + ":" + event.target[1].value); root.innerHTML = "Welcome" }</script>`).serve(t)
	check(t, tab.Open(site))
	ended(t, u.do(t, `type "ada" into User name, type "hunter22" into Password and click Sign in`, cdp, "--yes"), protocol.StatusDone)
	u.playbook(t, "save", "login")
	check(t, tab.Open("about:blank"))
	ended(t, u.replay(t, "login", cdp, "--yes", "--set", "user_name=bo", "--set", "password=hunter23"), protocol.StatusDone)
	holds(t, tab, `log.join() === "bo:hunter23"`)
	u.storesNo(t, "hunter2")
}

func TestTheTerminalRecords(t *testing.T) {
	u, site := newUser(t), serveClaims(t)
	tab, cdp := plainChrome(t)
	check(t, tab.Open(site.address))
	command := u.command("playbook", "record", "claim", cdp, "--yes")
	keyboard, said := must(command.StdinPipe())(t), must(command.StderrPipe())(t)
	check(t, command.Start())
	contains(t, must(bufio.NewReader(said).ReadString('\n'))(t), "Recording")
	byHand(t, tab, "a", "Kiosk")
	byHand(t, tab, "b", "4111 1111 1111 1111")
	byHand(t, tab, `document.querySelector("button")`, "")
	check(t, tab.Until(`document.body.innerText === "Claim received"`))
	check(t, errors.Join(keyboard.Close(), command.Wait()))
	contains(t, u.playbook(t, "show", "claim"), "secrets: [project]", "into Project\n  - click File claim\n")
	u.storesNo(t, "4111")
}

func TestAnInputNamesOnlyItsOwnRow(t *testing.T) {
	u := newUser(t)
	tab, cdp := plainChrome(t)
	check(t, tab.Open(one(`<table><tr><td>Lindqvist<td><button onclick="log.push(1)">Delete</button><tr><td>Hanson<td><button onclick="log.push(2)">Delete</button></table>`).serve(t)))
	file := u.write(t, "p.yaml", "name: p\ninputs: [who]\nsteps:\n- click Delete for {who}\n")
	ended(t, u.replay(t, file, cdp, "--yes", "--set", "who=Hansen"), protocol.StatusNeedsUser)
	ended(t, u.replay(t, file, cdp, "--yes", "--set", "who=Lindqvist"), protocol.StatusDone)
	holds(t, tab, `log.join() === "1"`)
}

func TestAFillIsSavedAndReplayedBehindTheGuards(t *testing.T) {
	u := newUser(t)
	tab, cdp := plainChrome(t)
	site := one(`<form><label>Email <input id=email type=email></label><label>Ticket number <input id=order></label></form>`).serve(t)
	check(t, tab.Open(site))
	u.run(t, "profile", "import", u.write(t, "me.json", `{"email": "ada@example.org"}`))
	ended(t, u.do(t, "fill the form but ticket number is A-1042", cdp), protocol.StatusDone)
	u.playbook(t, "save", "order")
	check(t, tab.Open(site))
	ended(t, u.replay(t, "order", cdp), protocol.StatusNeedsUser, "Let Errand work on")
	holds(t, tab, `email.value === ""`)
	ended(t, u.replay(t, "order", cdp, "--yes", "--set", "ticket_number=B-7"), protocol.StatusDone)
	holds(t, tab, `email.value === "ada@example.org" && order.value === "B-7"`)
}

func TestABatchNeverRepeatsASubmittedRow(t *testing.T) {
	u, site := newUser(t), serveClaims(t)
	tab, cdp := plainChrome(t)
	check(t, tab.Open(site.address))
	u.playbook(t, "import", u.write(t, "claim.yaml", claimPlaybook))
	table := u.write(t, "claims.csv", "\ufeffKind;Merchant\r\nMeals;Café\r\nTravel;Rail\r\nBoats;=1+1\r\nMeals;Café\r\n")
	args := []string{"claim", "--csv", table, "--yes", cdp}

	// The process dies once the site has the second row, and before it has heard so.
	killed := u.command(append([]string{"playbook", "run"}, args...)...)
	site.mu.Lock()
	site.onSend = func(count int) {
		if count == 2 {
			_ = killed.Process.Kill()
			site.onSend = nil
		}
	}
	check(t, killed.Start())
	site.mu.Unlock()
	_ = killed.Wait()
	site.got(t, "Café/Meals", "Rail/Travel")

	ended(t, u.replay(t, args...), protocol.StatusNeedsUser, "1 done, 1 done earlier, 1 failed, 1 unsure")
	site.got(t, "Café/Meals")
	contains(t, string(must(os.ReadFile(filepath.Join(u.home, "claims.results.csv")))(t)), "row,kind,merchant,status,answer\n1,Meals,Café,skipped,", "2,Travel,Rail,unsure,", "3,Boats,'=1+1,failed,", "4,Meals,Café,done,")

	// The file is mended, sorted and renamed.
	args[2] = u.write(t, "mended.csv", "merchant,kind\nRail,Travel\nCafé,Meals\nCafé,Meals\n=1+1,Travel\n")
	ended(t, u.replay(t, args...), protocol.StatusNeedsUser, "1 done, 2 done earlier, 1 unsure")
	site.got(t, "=1+1/Travel")
	ended(t, u.replay(t, append(args, "--retry", "1")...), protocol.StatusDone, "1 done, 3 done earlier")
	site.got(t, "Rail/Travel")
}
