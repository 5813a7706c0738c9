package e2e

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"errand/internal/guard"
	"errand/internal/protocol"
	"errand/internal/store"
	"errand/internal/trace"
)

var stuck = pages{
	"/dead": `<ul><li>Okafor <button>Edit</button><li>Sato <button>Edit</button></ul> <nav aria-label=Pagination><button onclick="log.push('next')">Next</button></nav>`,
	"/endless": `<ul><li>Okafor <button>Edit</button><li>Sato <button>Edit</button></ul> <p id=at>Page 1</p>
		<nav aria-label=Pagination><button onclick="at.textContent = 'Page ' + (log.push('next') + 1)">Next</button></nav>`,
	"/save": `<form onsubmit="event.preventDefault(); log.push('save'); said.textContent = 'Error: your changes could not be saved'">
		<label>Nickname <input></label> <button>Save</button></form> <p id=said role=alert></p>`,
}

func TestPlannerGivesUpAndSaysSo(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	p, site := openPanel(t, chrome), stuck.serve(t)
	s := must(store.Open(t.Context(), u.home))(t)
	check(t, errors.Join(s.AllowSite(t.Context(), guard.SiteOf(site)), s.Close()))
	// One clause alone would be a direct command, which does not look further.
	const search = "click Edit for Lindqvist, then click Edit for Sato"
	givesUp := func(t *testing.T) {
		t.Helper()
		p.send(t, search)
		// The planner offers its nearest guesses, and the user takes none.
		if outcome, _ := p.finish(t, refuse); outcome.Status == protocol.StatusDone {
			t.Fatalf("got %+v", outcome)
		}
	}

	t.Run("24 a Next button that does nothing", func(t *testing.T) {
		page := openTab(t, chrome, site+"/dead")
		givesUp(t)
		holds(t, page, "log.length >= 1 && log.length <= 3")
	})
	t.Run("24 a Next button that never ends", func(t *testing.T) {
		page := openTab(t, chrome, site+"/endless")
		givesUp(t)
		holds(t, page, "log.length > 1 && log.length <= 30")
	})
	t.Run("24 no action after Stop", func(t *testing.T) {
		page := openTab(t, chrome, site+"/endless")
		p.send(t, search)
		check(t, page.Until("log.length > 0"))
		p.click(t, ".stop")
		outcome, _ := p.finish(t, agree)
		ended(t, outcome, protocol.StatusStopped)
		holds(t, page, "(count => new Promise(done => setTimeout(() => done(log.length === count), 1500)))(log.length)")
		p.isDetached(t)
	})
	t.Run("25 a Save button that only shows an error", func(t *testing.T) {
		page := openTab(t, chrome, site+"/save")
		ended(t, p.do(t, "set my nickname to Ada and save it"), protocol.StatusFailed, "could not be saved")
		holds(t, page, `log.join() === "save"`)
	})
}

// Pitfall 34: a question for every field, and an "Always allow" that is forgotten.
func TestOneGrantCoversAFormAndSurvivesARestart(t *testing.T) {
	var markup, clauses []string
	for i, label := range strings.Fields("Forename Surname Street Town County Postcode Company Department Nickname Reference") {
		markup = append(markup, "<p><label>"+label+" <input></label>")
		clauses = append(clauses, fmt.Sprintf(`"v%d" into %s`, i, label))
	}
	site := one("<form>" + strings.Join(markup, "") + "<button>Send</button></form>").serve(t)
	u := newUser(t)
	u.chrome(t).Close()
	fill := func(want string) {
		t.Helper()
		chrome := u.restartChrome(t)
		defer chrome.Close()
		p, page := openPanel(t, chrome), openTab(t, chrome, site)
		p.send(t, "enter "+strings.Join(clauses, ", "))
		outcome, questions := p.finish(t, agree)
		ended(t, outcome, protocol.StatusDone)
		holds(t, page, `[...document.querySelectorAll("input")].every((field, i) => field.value === "v" + i)`)
		if questions != want {
			t.Fatalf("asked %q, want %q", questions, want)
		}
	}
	name := strings.TrimPrefix(site, "http://")
	fill("Let Errand work on " + name + "?")
	fill("")
	if listed, _, _ := u.run(t, "sites"); listed != name+"\n" {
		t.Fatalf("listed %q", listed)
	}
	if _, said, ok := u.run(t, "sites", "revoke", site+"/any/page"); !ok {
		t.Fatal(said)
	}
	fill("Let Errand work on " + name + "?")
}

func TestTraceCommands(t *testing.T) {
	u := newUser(t)
	s := must(store.Open(t.Context(), u.home))(t)
	defer s.Close()
	for _, site := range []string{"example.com", "example.org"} {
		recorder := trace.Begin("read \x1b]0;title\a " + site)
		recorder.Visit("https://" + site)
		recorder.Exchange("the prompt", "the reply")
		must(recorder.Save(t.Context(), s, protocol.Outcome{Status: protocol.StatusDone}))(t)
	}
	for _, c := range [][2]string{
		{"trace", "on example.org"}, {"trace 1 --prompts", "the prompt"}, {"trace last --json", `"reply":"the reply"`}, {"trace list", "example.com"},
		{"trace first", "not a trace's number"}, {"trace clear www.example.org", "erased: 1"}, {"trace 2", "no trace 2"}, {"trace last", "on example.com"},
		{"trace clear --json", `{"erased":1}`}, {"trace", "no traces"},
	} {
		stdout, stderr, _ := u.run(t, strings.Fields(c[0])...)
		if contains(t, stdout+stderr, c[1]); strings.ContainsAny(stdout, "\x1b\a") {
			t.Errorf("%s printed a control character: %q", c[0], stdout)
		}
	}
}
