package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"errand/e2e/rig"
	"errand/internal/protocol"
)

// reloadAs opens the panel anew on a LanguageModel in some state, with the quirks of testdata/nano-quirks.js.
func (p *panel) reloadAs(t *testing.T, availability, quirks string) {
	t.Helper()
	source := fmt.Sprintf("sessionStorage.availability = %q; sessionStorage.quirks = %q;%s%s", availability, quirks,
		must(os.ReadFile("testdata/language-model.js"))(t), must(os.ReadFile("testdata/nano-quirks.js"))(t))
	var added struct {
		ID string `json:"identifier"`
	}
	check(t, p.Call("Page.addScriptToEvaluateOnNewDocument", map[string]string{"source": source}, &added))
	holds(t, p.Page, "globalThis.isOld = true")
	check(t, p.Call("Page.reload", nil, nil))
	check(t, p.Until(`!globalThis.isOld && globalThis.quirks && document.querySelector(".open-settings:enabled")`))
	check(t, p.Call("Page.removeScriptToEvaluateOnNewDocument", added, nil))
	p.turns = 0
}

func TestEachStateOfNanoHasANextStep(t *testing.T) {
	p := openPanel(t, newUser(t).chrome(t))
	for state, next := range map[string]string{
		"unavailable": "chrome://on-device-internals says which is missing. Or choose a model", "downloadable": "Download (about 4 GB)",
		"downloading": "Show its download", "available": "Ready",
	} {
		p.reloadAs(t, state, "{}")
		p.click(t, ".open-settings")
		check(t, p.Until(fmt.Sprintf(`document.querySelector("[data-model=nano]")?.textContent.includes(%q)`, next)))
		if state != "available" {
			holds(t, p.Page, "quirks.created.length === 0")
			continue
		}
		check(t, p.Until(`liveSessions === 1 && quirks.created.at(-1).initialPrompts[0]?.content.startsWith("You operate a web page")`))
		p.click(t, "[data-model=none] input")
		check(t, p.Until(`liveSessions === 0 && document.querySelector(".deciders").textContent === "Planner, no chat model"`))
		p.click(t, "[data-model=nano] input")
		check(t, p.Until("liveSessions === 1"))
	}
}

func TestNanoOnOtherBuildsOfChrome(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	p := openPanel(t, chrome)
	site := pages{"/": drinks["/"], "/card": drinks["/"] + `<label>Card number <input autocomplete=cc-number value=4111111111111111></label>`}.serve(t)
	begin := func(t *testing.T, quirks, path string) *rig.Page {
		p.reloadAs(t, "available", quirks)
		check(t, p.Until("liveSessions === 1"))
		page := openTab(t, chrome, site+path)
		p.send(t, "click Tea if it is cold")
		return page
	}
	clicksTea := func(t *testing.T, page *rig.Page) {
		p.answer(t, func(asked prompt) string { return "Sure: " + stepReply(`"tool":"click","ref":%s`, asked.ref("Tea")) })
		p.answer(t, finished)
		outcome, _ := p.finish(t, agree)
		ended(t, outcome, protocol.StatusDone)
		holds(t, page, `log.join() === "Tea"`)
	}

	t.Run("older names", func(t *testing.T) {
		clicksTea(t, begin(t, `{"olderNames":true}`, "/"))
		holds(t, p.Page, `document.querySelector("meter").max === 2048 && quirks.inputs.every(each => each.responseConstraint && each.omitResponseConstraintInput)`)
		holds(t, p.Page, `quirks.created.filter(each => each.initialPrompts.length).length === 1`)
	})
	t.Run("constraints are refused", func(t *testing.T) {
		clicksTea(t, begin(t, `{"speculative":true}`, "/"))
		holds(t, p.Page, `quirks.inputs.map(each => Boolean(each.responseConstraint)).join() === "true,false,false"`)
	})
	t.Run("a picture is shown once, when asked for", func(t *testing.T) {
		page := begin(t, `{"vision":true}`, "/")
		p.answer(t, func(asked prompt) string {
			return stepReply(`"tool":"pick","choice":%q`, regexp.MustCompile(`(\d+)\. screenshot`).FindStringSubmatch(asked.User)[1])
		})
		clicksTea(t, page)
		holds(t, p.Page, `quirks.inputs.map(each => typeof each.input).join() === "string,object,string"`)
		holds(t, p.Page, `createImageBitmap(quirks.inputs[1].input[0].content[0].value).then(picture => picture.width > 100)`)
		if kept := must(filepath.Glob(filepath.Join(u.home, "*.png")))(t); len(kept) > 0 {
			t.Errorf("kept %s", kept)
		}
	})
	t.Run("no picture of a card", func(t *testing.T) {
		begin(t, `{"vision":true}`, "/card")
		p.answer(t, func(asked prompt) string {
			if strings.Contains(asked.User, "screenshot") {
				t.Errorf("offered in:\n%s", asked.User)
			}
			return stepReply(`"tool":"finish","status":"failed","answer":"No."`)
		})
		p.finish(t, agree)
	})
	t.Run("crashes are followed by a rest", func(t *testing.T) {
		begin(t, `{"crashes":true}`, "/")
		outcome, _ := p.finish(t, agree)
		ended(t, outcome, protocol.StatusFailed, "Try again")
		ended(t, p.do(t, "click Tea if it is cold"), protocol.StatusFailed, "Try again")
		ended(t, p.do(t, "click Tea if it is cold"), protocol.StatusFailed, "rests for")
		holds(t, p.Page, "quirks.inputs.length === 2 && liveSessions === 0")
	})
}
