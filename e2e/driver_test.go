package e2e

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"errand/e2e/rig"
	"errand/internal/protocol"
	"errand/manifest"
)

// panel works the real side panel as a person does.
type panel struct {
	*rig.Page
	turns int
}

// openPanel presses the extension's toolbar button.
func openPanel(t *testing.T, chrome *rig.Chrome) *panel {
	t.Helper()
	check(t, rig.Eventually(func() error {
		workers := chrome.Targets("service_worker", manifest.ExtensionID())
		if len(workers) == 0 {
			return errors.New("the extension did not load")
		}
		return nil
	}))
	tries := 0
	check(t, rig.Eventually(func() error {
		if len(chrome.Targets("page", manifest.Origin()+"panel")) > 0 {
			return nil
		}
		// A press does nothing until the worker has set the button's behaviour, and a second one would close the panel.
		if tries++; tries%100 == 10 {
			check(t, chrome.Call("Extensions.triggerAction", map[string]any{"id": manifest.ExtensionID(), "targetId": chrome.Targets("tab", "")[0]}, nil))
		}
		return errors.New("the panel did not open")
	}))
	p := &panel{Page: must(chrome.Attach(chrome.Targets("page", manifest.Origin()+"panel")[0]))(t)}
	check(t, p.Until(`document.querySelector("textarea")`))
	holds(t, p.Page, `chrome.runtime.getContexts({contextTypes: ["SIDE_PANEL"]}).then(found => found.length === 1)`)
	return p
}

func (p *panel) typeInto(t *testing.T, selector, text string) {
	t.Helper()
	check(t, p.Until(fmt.Sprintf(`(field => (field?.focus(), field?.select(), field))(document.querySelector(%q))`, selector)))
	check(t, p.Call("Input.insertText", map[string]string{"text": text}, nil))
	check(t, p.Call("Input.dispatchKeyEvent", map[string]any{"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13}, nil))
}

func (p *panel) click(t *testing.T, selector string) {
	t.Helper()
	check(t, p.Until(fmt.Sprintf(`(button => (button?.click(), button))(document.querySelector(%q))`, selector+":enabled")))
}

func (p *panel) send(t *testing.T, task string) {
	t.Helper()
	p.typeInto(t, "textarea", task)
	p.turns++
}

func (p *panel) turn() string {
	return `document.querySelectorAll(".turn")[` + strconv.Itoa(p.turns-1) + `]`
}

func (p *panel) text(t *testing.T, selector string) string {
	t.Helper()
	return must(rig.Eval[string](p.Page, fmt.Sprintf(`[...%s.querySelectorAll(%q)].map(e => e.textContent).join("|")`, p.turn(), selector)))(t)
}

// finish answers each question with the button at a CSS position, and returns the outcome and the questions.
// A question that wants words ends the task.
func (p *panel) finish(t *testing.T, button string) (protocol.Outcome, string) {
	t.Helper()
	var questions []string
	for {
		check(t, p.Until(p.turn()+`?.querySelector(".outcome, .question:not([data-seen])")`))
		if answer := p.text(t, ".outcome"); answer != "" {
			t.Logf("%s\n%s\n%s", p.text(t, ".request"), p.text(t, ".step"), answer)
			return protocol.Outcome{Status: must(rig.Eval[protocol.Status](p.Page, p.turn()+".dataset.status"))(t), Answer: answer}, strings.Join(questions, "\n")
		}
		question := p.text(t, ".question p")
		questions = append(questions, question)
		if p.text(t, ".question form") != "" {
			p.click(t, ".question button:"+refuse)
		} else {
			p.click(t, ".question button:"+button)
		}
		check(t, p.Until(fmt.Sprintf(`document.querySelector(".question p")?.textContent !== %q`, question)))
	}
}

const (
	agree  = "first-of-type"
	refuse = "last-of-type"
)

func (p *panel) do(t *testing.T, task string) protocol.Outcome {
	t.Helper()
	p.send(t, task)
	outcome, _ := p.finish(t, agree)
	return outcome
}

func (p *panel) changeSetting(t *testing.T, change func()) {
	t.Helper()
	p.click(t, ".open-settings")
	change()
	p.click(t, ".open-chat")
}

func (p *panel) turnOn(t *testing.T, setting string) {
	t.Helper()
	p.changeSetting(t, func() {
		p.click(t, "[name="+setting+"]")
		check(t, p.Until(`document.querySelector("[name=`+setting+`]").dataset.saved === "true"`))
	})
}

// isDetached waits until the extension's debugger is on no tab.
func (p *panel) isDetached(t *testing.T) {
	t.Helper()
	check(t, p.Until(`chrome.tabs.query({}).then(tabs => Promise.allSettled(tabs.map(tab => chrome.debugger.sendCommand({tabId: tab.id}, "Page.getFrameTree"))))
		.then(results => results.every(result => result.status === "rejected"))`))
}
