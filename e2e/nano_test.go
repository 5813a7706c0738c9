package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"errand/e2e/rig"
	"errand/internal/model"
	"errand/internal/protocol"
)

// fakeBackEnd returns the flags that put Chromium's own fake model behind the real Prompt API.
// The files follow Chromium's components/optimization_guide/proto/manifest.proto.
func fakeBackEnd(t *testing.T) []string {
	field := func(number protowire.Number, parts ...[]byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(parts...))
	}
	text := func(number protowire.Number, value string) []byte { return field(number, []byte(value)) }
	integer := func(number protowire.Number, value uint64) []byte {
		return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), value)
	}
	entry := func(number protowire.Number, key string, value ...[]byte) []byte {
		return field(number, text(1, key), field(2, value...))
	}
	file := func(number protowire.Number, path string) []byte {
		return field(number, text(1, "manifest"), text(2, path))
	}

	manifest := field(2, entry(1, "base", file(1, "weights.bin"), integer(2, 2), integer(3, 2), integer(5, 9216)), entry(4, "sol", text(1, "base"), file(3, "config.binarypb")))
	for _, device := range []string{"cpu", "gpu_low_tier", "gpu_high_tier"} {
		manifest = append(manifest, entry(3, device, entry(1, "prompt_api", text(1, "sol")),
			entry(2, "prompt_api", text(1, "type.googleapis.com/optimization_guide.proto.PromptApiFeatureConfig"), field(2, text(1, "prompt_api"))))...)
	}
	dir := scratch(t)
	for name, content := range map[string][]byte{
		"override.json": fmt.Appendf(nil, `{"manifest_path":%q}`, dir), "weights.bin": []byte("fake image audio"), "manifest.binarypb": manifest,
		"config.binarypb": slices.Concat(field(1, integer(1, 6), integer(5, 1)), integer(4, 1), integer(4, 2)),
	} {
		check(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return []string{"--enable-features=OnDeviceModelForceCpuBackend", "--optimization-guide-manifest-override=" + filepath.Join(dir, "override.json")}
}

var drinks = pages{"/": `<h1>Drinks</h1><p id=note>It is cold today.</p>
	<button onclick="note.textContent = log.push('Tea')">Tea</button> <button onclick="note.textContent = log.push('Juice')">Juice</button>`}

func TestNanoThroughChromiumsRealBindings(t *testing.T) {
	chrome := newUser(t).chrome(t, fakeBackEnd(t)...)
	p := openPanel(t, chrome)
	check(t, p.Until(`document.querySelector(".deciders").textContent === "Planner, then Gemini Nano"`))
	holds(t, p.Page, `LanguageModel.create.toString().includes("[native code]")`)
	page := openTab(t, chrome, drinks.serve(t))

	// The fake echoes its input, then writes something that fits the schema. So a step of its choosing
	// shows that Chrome compiled our schema, and that the host read the stream.
	outcome := p.do(t, "click Tea if it is cold")
	if strings.Contains(outcome.Answer, "Gemini Nano") {
		t.Fatalf("the call or its reply failed: %s", outcome.Answer)
	}
	check(t, p.Until(`/^Context [\d,]{3,} \/ 8,192$/.test(document.querySelector(".context").textContent.replace(/\s+/g, " "))`))
	holds(t, page, fmt.Sprint("log.length === ", strings.Count(p.text(t, ".step.done .decider"), "Gemini Nano")))
	p.isDetached(t)
}

type prompt struct {
	System string `json:"system"`
	User   string `json:"user"`
	Schema string `json:"schema"`
}

// ref is the number under which the prompt shows an element.
func (p prompt) ref(name string) string {
	_, shown, _ := strings.Cut(p.User, "<page>")
	return regexp.MustCompile(`\[(\d+)\] \w+ "` + name + `"`).FindStringSubmatch(shown)[1]
}

func (p *panel) useTestLanguageModel(t *testing.T, availability string) {
	t.Helper()
	source := "sessionStorage.availability = " + strconv.Quote(availability) + ";" + string(must(os.ReadFile("testdata/language-model.js"))(t))
	check(t, p.Call("Page.addScriptToEvaluateOnNewDocument", map[string]string{"source": source}, nil))
	check(t, p.Call("Page.reload", nil, nil))
	check(t, p.Until(`globalThis.nextPrompt && document.querySelector(".open-settings:enabled")`))
}

// answer waits for the next prompt and replies to it, agreeing to whatever the panel asks on the way.
func (p *panel) answer(t *testing.T, reply func(prompt) string) {
	t.Helper()
	asked := must(rig.Eval[prompt](p.Page, `(timer => nextPrompt().finally(() => clearInterval(timer)))(setInterval(() => document.querySelector(".question button")?.click(), 20))`))(t)
	must(rig.Eval[any](p.Page, "answering.reply("+string(must(json.Marshal(reply(asked)))(t))+")"))(t)
}

func stepReply(format string, args ...any) string {
	return `{"why":"test","step":{` + fmt.Sprintf(format, args...) + `}}`
}

func finished(prompt) string { return stepReply(`"tool":"finish","status":"done","answer":"All set."`) }

func TestNanoScriptedThroughTheWholeLoop(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	p := openPanel(t, chrome)
	p.useTestLanguageModel(t, "downloadable")
	site := pages{"/": drinks["/"] + `<label>Surname <input id=surname></label> <label>Password <input id=pass type=password></label>`}.serve(t)
	click := func(name string) func(prompt) string {
		return func(asked prompt) string { return stepReply(`"tool":"click","ref":%s`, asked.ref(name)) }
	}
	done := func(t *testing.T, deciders string) {
		t.Helper()
		outcome, _ := p.finish(t, agree)
		ended(t, outcome, protocol.StatusDone)
		if got := p.text(t, ".step.done .decider"); got != deciders {
			t.Fatalf("decided by %s, want %s", got, deciders)
		}
	}

	t.Run("the download waits for a click and shows its progress", func(t *testing.T) {
		p.click(t, ".offer button")
		check(t, p.Until(`document.querySelector(".download")?.textContent.includes("Gemini Nano: 50%")`))
		must(rig.Eval[any](p.Page, "finishDownload()"))(t)
		check(t, p.Until(`document.querySelector(".deciders").textContent === "Planner, then Gemini Nano"`))
	})
	t.Run("it gets only what the planner is unsure of", func(t *testing.T) {
		page := openTab(t, chrome, site)
		p.send(t, "type Munroe into Surname, then pick something warm, then click Juice")
		p.answer(t, click("Tea"))
		p.answer(t, finished)
		done(t, "planner|Gemini Nano|planner")
		holds(t, page, `surname.value === "Munroe" && log.join() === "Tea,Juice"`)
		holds(t, p.Page, `document.querySelector("meter").value > 100 && document.querySelector("meter").max === 2048 && liveSessions === 1`)
	})
	t.Run("the host copies values, and keeps passwords from the model", func(t *testing.T) {
		page := openTab(t, chrome, site)
		p.send(t, "if it is cold, give my surname Munroe and password hunter2!x")
		for _, reply := range [][2]string{{"Surname", "Monroe"}, {"Surname", "{secret1}"}, {"Password", "{secret1}"}} {
			p.answer(t, func(asked prompt) string {
				if strings.Contains(asked.User+asked.Schema, "hunter2") {
					t.Errorf("the password is in the prompt:\n%s", asked.User)
				}
				return stepReply(`"tool":"type","ref":%s,"text":%q`, asked.ref(reply[0]), reply[1])
			})
		}
		p.answer(t, finished)
		done(t, "Gemini Nano|Gemini Nano")
		holds(t, page, `surname.value === "Munroe" && pass.value === "hunter2!x"`)
	})
	t.Run("unusable replies do nothing, and three end the task", func(t *testing.T) {
		page := openTab(t, chrome, site)
		p.send(t, "click Tea if it is cold")
		for _, reply := range []string{"I would click Tea.", stepReply(`"tool":"click","ref":999`), `{"why":"` + strings.Repeat(" ", 500)} {
			p.answer(t, func(prompt) string { return reply })
		}
		outcome, _ := p.finish(t, agree)
		ended(t, outcome, protocol.StatusFailed, "no usable step")
		holds(t, page, "log.length === 0")
	})
	t.Run("Stop aborts the prompt", func(t *testing.T) {
		openTab(t, chrome, site)
		p.send(t, "click Tea if it is cold")
		must(rig.Eval[prompt](p.Page, "nextPrompt()"))(t)
		p.click(t, ".stop")
		outcome, _ := p.finish(t, agree)
		ended(t, outcome, protocol.StatusStopped)
		check(t, p.Until("answering.signal.aborted && liveSessions === 1"))
	})
	t.Run("a setting sends it every step", func(t *testing.T) {
		page := openTab(t, chrome, site)
		p.turnOn(t, "everyStep")
		p.send(t, "click Tea, then Juice")
		p.answer(t, click("Tea"))
		p.answer(t, click("Juice"))
		p.answer(t, finished)
		done(t, "Gemini Nano|Gemini Nano")
		holds(t, page, `log.join() === "Tea,Juice"`)
	})
}

func TestNanoAnsweredByTheRealTestModel(t *testing.T) {
	server := must(model.Dial(t.Context(), startModel(t, "llama-server")))(t)
	chrome := newUser(t).chrome(t)
	p := openPanel(t, chrome)
	p.useTestLanguageModel(t, "available")
	p.turnOn(t, "everyStep")
	page := openTab(t, chrome, drinks.serve(t))

	p.send(t, "Press the Tea button")
	var chosen string
	p.answer(t, func(asked prompt) string {
		reply := must(server.Generate(t.Context(), protocol.Prompt{System: asked.System, User: asked.User, Schema: json.RawMessage(asked.Schema), MaxTokens: 256}, func(string) {}))(t)
		t.Log(reply.Text)
		var parsed struct{ Step struct{ Ref int } }
		check(t, json.Unmarshal([]byte(reply.Text), &parsed))
		chosen = map[string]string{asked.ref("Tea"): "Tea", asked.ref("Juice"): "Juice"}[strconv.Itoa(parsed.Step.Ref)]
		return reply.Text
	})
	if chosen == "" {
		t.Fatal("the test model chose no click")
	}
	// Whichever button it chose, right or wrong, is the one that must be clicked.
	check(t, p.Until(`document.querySelector(".question button")?.click() || document.querySelector(".step.done")`))
	holds(t, page, `log.join() === "`+chosen+`"`)
	contains(t, p.text(t, ".step.done"), chosen, "Gemini Nano")
}
