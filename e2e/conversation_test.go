package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"errand/e2e/rig"
	"errand/internal/protocol"
)

func TestFollowUpsWorkOverFiftyTurns(t *testing.T) {
	markup := `<label>Voucher <input></label> <label>Password <input id=pass type=password></label> <label>Note <input id=note></label><p id=said>`
	tasks := []string{`type "KX-7741" into Voucher`, "if you ever need it, the password is hunter2!x"}
	for i := range 50 {
		markup += fmt.Sprintf(`<p><button onclick="said.textContent = log.push(%d)">Item %[1]d</button>`, i+1)
		tasks = append(tasks, "now whichever comes after that one")
	}
	tasks[2] = "click Item 1"
	tasks = append(tasks, "if there was a voucher, put it in Note and give the password")

	// The model knows nothing but what its prompt says.
	lastClick, voucher := regexp.MustCompile(`(?s).*Steps: click button "Item (\d+)"`), regexp.MustCompile(`type "(.*?)" into textbox "Voucher"`)
	summaries := 0
	m := newMockModel(t, 2600, func(asked prompt) string {
		var number int
		switch {
		case asked.Schema == "":
			summaries++
			return "The user went through the items."
		case strings.Contains(asked.User, "Task: if there was"):
			if !strings.Contains(asked.User, "Done so far") && voucher.MatchString(asked.User) {
				return asked.fill(types("Note", voucher.FindStringSubmatch(asked.User)[1]))
			} else if strings.Contains(asked.User, "the password is {secret1}") && !strings.Contains(asked.User, `into textbox "Password"`) {
				return asked.fill(types("Password", "{secret1}"))
			}
		case strings.Contains(asked.User, "Task: now") && !strings.Contains(asked.User, "Done so far") && lastClick.MatchString(asked.User):
			_, _ = fmt.Sscan(lastClick.FindStringSubmatch(asked.User)[1], &number)
			if next := fmt.Sprint("Item ", number+1); strings.Contains(asked.User, `] button "`+next+`"`) {
				return asked.fill(clicks(next))
			}
		}
		return finished(asked)
	})
	u := newUser(t)
	chrome := u.chrome(t)
	page := openTab(t, chrome, one(markup).serve(t))
	for _, outcome := range u.converse(t, tasks, "--cdp", chrome.Address, "--yes", "--model", m.address) {
		ended(t, outcome, protocol.StatusDone)
	}
	last := m.seen()[len(m.seen())-1].User
	t.Logf("%d summaries; the last prompt:\n%s", summaries, last)
	holds(t, page, `log.length === 50 && log.every((item, i) => item === i + 1) && note.value === "KX-7741" && pass.value === "hunter2!x"`)
	if contains(t, last, "The user went through the items."); summaries > 15 {
		t.Errorf("the history was compacted %d times", summaries)
	}
	neverHeld(t, u, m, "hunter2")
}

// photograph saves the panel's picture where ERRAND_SHOTS names a folder.
func (p *panel) photograph(t *testing.T, name string) {
	if dir := os.Getenv("ERRAND_SHOTS"); dir != "" {
		var shot struct {
			Data []byte `json:"data"`
		}
		check(t, p.Call("Page.captureScreenshot", nil, &shot))
		check(t, os.WriteFile(dir+"/"+name+".png", shot.Data, 0o600))
	}
}

func TestPanelHoldsAConversation(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	p := openPanel(t, chrome)
	p.useTestLanguageModel(t, "available")
	page := openTab(t, chrome, one(`<label>Phone <input id=phone type=tel></label> <label>Password <input id=pass type=password></label>`).serve(t))
	say := func(t *testing.T, reply string) (text string) {
		t.Helper()
		p.answer(t, func(asked prompt) string {
			text = asked.User
			return asked.fill(reply)
		})
		return text
	}
	finish := func(t *testing.T) (text string) {
		t.Helper()
		text = say(t, finished(prompt{}))
		outcome, _ := p.finish(t, agree)
		ended(t, outcome, protocol.StatusDone)
		return text
	}

	t.Run("the agent asks, and goes on", func(t *testing.T) {
		p.send(t, "sign me up if the form is open")
		say(t, stepReply(`"tool":"ask","question":"What is your phone number?"`))
		check(t, p.Until(`document.activeElement.matches(".question input[type=text]")`))
		p.photograph(t, "question")
		p.typeInto(t, ".question input", "020 7946 0000")
		check(t, p.Until(`!document.querySelector(".question")`))
		contains(t, say(t, types("Phone", "020 7946 0000")), "What is your phone number? 020 7946 0000")
		say(t, stepReply(`"tool":"ask","question":"And the password?"`))
		p.typeInto(t, ".question input[type=password]", "correct horse")
		check(t, p.Until(`!document.querySelector(".question")`))
		contains(t, finish(t), "And the password? {secret1}")
		holds(t, page, `phone.value === "020 7946 0000"`)
		if shown := p.text(t, ".answered"); !strings.Contains(shown, "020 7946 0000") || strings.Contains(shown, "horse") {
			t.Errorf("the answers are shown as %s", shown)
		}
	})
	t.Run("a secret keeps its reference in the next task", func(t *testing.T) {
		p.send(t, "if it is empty, fill that too")
		contains(t, say(t, types("Password", "{secret1}")), "User: sign me up", "{secret1}")
		finish(t)
		holds(t, page, `pass.value === "correct horse"`)
	})
	t.Run("a run's trace opens", func(t *testing.T) {
		must(rig.Eval[any](p.Page, p.turn()+`.querySelector(".trace summary").click()`))(t)
		check(t, p.Until(p.turn()+`.querySelector(".trace pre")`))
		p.photograph(t, "trace")
		trace := p.text(t, ".trace pre")
		if contains(t, trace, "fill that too", `into textbox "Password"`, "Gemini Nano", "<page>"); strings.Contains(trace, "horse") {
			t.Errorf("the password is in the trace:\n%s", trace)
		}
	})
	t.Run("a secret does not follow the user to another site", func(t *testing.T) {
		other := openTab(t, chrome, one(`<label>Password <input id=pass type=password></label>`).serve(t))
		p.send(t, "What does this page want?")
		say(t, types("Password", "{secret1}"))
		contains(t, finish(t), "not given for this site")
		holds(t, other, `pass.value === ""`)
	})
	check(t, page.Call("Page.bringToFront", nil, nil))
	t.Run("Chrome's Summarizer compacts the history", func(t *testing.T) {
		must(rig.Eval[any](p.Page, `void (globalThis.Summarizer = {availability: async () => "available",
			create: async () => ({summarize: async text => (globalThis.summarized = text, "Summed up by Chrome."), destroy() {}})})`))(t)
		for turn := 0; ; turn++ {
			p.send(t, fmt.Sprint("What about ", turn, strings.Repeat(" and so on", 25), "?"))
			if text := finish(t); strings.Contains(text, "Summed up by Chrome.") {
				break
			} else if turn == 20 {
				t.Fatalf("never compacted:\n%s", text)
			}
		}
		holds(t, p.Page, `summarized.includes("sign me up") && !summarized.includes("horse")`)
	})
	t.Run("New chat forgets", func(t *testing.T) {
		p.click(t, ".new-chat")
		check(t, p.Until(`document.querySelector(".welcome")`))
		p.turns = 0
		p.send(t, "What did I say?")
		if text := finish(t); strings.Contains(strings.ToLower(text), "earlier") {
			t.Errorf("the prompt remembers:\n%s", text)
		}
	})
	t.Run("an incognito tab leaves no trace", func(t *testing.T) {
		before, _, _ := u.run(t, "trace", "--json")
		must(rig.Eval[any](p.Page, `void (query => chrome.tabs.query = async filter => (await query(filter)).map(tab => ({...tab, incognito: true})))(chrome.tabs.query.bind(chrome.tabs))`))(t)
		ended(t, p.do(t, `type "1" into Phone`), protocol.StatusDone)
		if after, _, _ := u.run(t, "trace", "--json"); after != before || !json.Valid([]byte(strings.Split(after, "\n")[0])) || p.text(t, ".trace") != "" {
			t.Errorf("the traces were:\n%s\nand are:\n%s", before, after)
		}
	})
}
