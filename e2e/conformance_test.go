package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"errand/e2e/panelhost"
	"errand/e2e/rig"
	"errand/internal/model"
	"errand/internal/protocol"
)

// backEnd is a model under the conformance suite.
type backEnd struct {
	model.Model
	// crash kills what runs the model, and restart does what its user would then have to.
	crash, restart func(*testing.T)
	// isFake is set for Chromium's fake model, which echoes its prompt, and ends before it can be interrupted.
	isFake bool
}

func testModel(t *testing.T) rig.TestModel {
	t.Helper()
	m, err := rig.FindTestModel()
	if err != nil {
		skip(t, err.Error())
	}
	return m
}

func ownServer(server string) func(*testing.T) backEnd {
	return func(t *testing.T) backEnd {
		files := testModel(t)
		address, stop, err := rig.StartModel(server)
		check(t, err)
		t.Cleanup(func() { stop() })
		return backEnd{
			Model: must(model.AtServer(address)(t.Context()))(t),
			crash: func(*testing.T) { stop() }, restart: func(t *testing.T) { stop = must(files.Serve(server, address))(t) },
		}
	}
}

// processes lists the ids that pgrep finds.
func processes(args ...string) (pids []int) {
	out, _ := exec.Command("pgrep", args...).Output()
	for _, field := range strings.Fields(string(out)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}

func llamaServersOf(parent int) []int {
	return processes("-P", strconv.Itoa(parent), "-x", "llama-server")
}

func killOnly(t *testing.T, pids []int) {
	t.Helper()
	if len(pids) != 1 {
		t.Fatalf("want one process, got %v", pids)
	}
	check(t, syscall.Kill(pids[0], syscall.SIGKILL))
}

func nativeLlamaCpp(t *testing.T) backEnd {
	files, runner := testModel(t), model.NewRunner(scratch(t))
	t.Setenv("ERRAND_LLAMA_SERVER", files.Program("llama-server"))
	t.Cleanup(runner.Unload)
	return backEnd{Model: must(runner.Open("test", files.File(), model.Options{})(t.Context()))(t), crash: func(t *testing.T) { killOnly(t, llamaServersOf(os.Getpid())) }}
}

func panelHost(t *testing.T, flags ...string) *panelhost.Host {
	h := must(panelhost.Start(t.Context(), scratch(t), flags...))(t)
	t.Cleanup(h.Close)
	return h
}

func wllamaInPanel(t *testing.T) backEnd {
	file, h := testModel(t).File(), panelHost(t)
	// Threads spin while they wait for each other, which on a busy machine takes minutes.
	holds(t, h.Panel, `Object.defineProperty(navigator, "hardwareConcurrency", {value: 1})`)
	holds(t, h.Panel, `globalThis.Worker = class extends Worker { constructor(address, options) { super(address, options); globalThis.engine = Object.assign(this, {address}) } }`)
	return backEnd{Model: must(h.Wllama(file))(t), crash: func(t *testing.T) {
		holds(t, h.Panel, `engine.address === "/wllama-worker.js" && (engine.terminate(), engine.dispatchEvent(new ErrorEvent("error", {message: "out of memory"})))`)
	}}
}

func nanoBindings(t *testing.T) backEnd {
	h := panelHost(t, fakeBackEnd(t)...)
	check(t, h.Panel.Until(`LanguageModel.availability({expectedOutputs: [{type: "text", languages: ["en"]}]}).then(state => state === "available")`))
	return backEnd{Model: h.Nano(), isFake: true, crash: func(t *testing.T) {
		killOnly(t, processes("-g", strconv.Itoa(h.Chrome.Pid()), "-f", "utility-sub-type=on_device_model"))
	}}
}

func TestEveryBackEndConforms(t *testing.T) {
	for name, start := range map[string]func(*testing.T) backEnd{
		"llama-server": ownServer("llama-server"), "ollama": ownServer("ollama"), "native": nativeLlamaCpp, "wllama": wllamaInPanel, "nano": nanoBindings,
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t)
			t.Run("streaming", b.streams)
			t.Run("schema", b.keepsToSchema)
			t.Run("cancel", b.cancels)
			t.Run("overflow", b.refusesOverflow)
			t.Run("crash and recovery", b.recovers)
		})
	}
}

func asking(user string, maxTokens int, schema string) protocol.Prompt {
	prompt := protocol.Prompt{System: "Be brief.", User: user, MaxTokens: maxTokens}
	if schema != "" {
		prompt.Schema = json.RawMessage(schema)
	}
	return prompt
}

// longStory cannot be answered in under 400 characters.
var longStory = asking("Tell a story.", 600, `{"type":"object","properties":{"story":{"type":"string","minLength":400}},"required":["story"],"additionalProperties":false}`)

func (b backEnd) streams(t *testing.T) {
	prompt := asking("Count from one to ten.", 6, "")
	counted := must(b.Count(t.Context(), prompt))(t)
	var deltas []string
	reply := must(b.Generate(t.Context(), prompt, func(delta string) { deltas = append(deltas, delta) }))(t)
	if len(deltas) < 2 || strings.Join(deltas, "") != reply.Text || reply.Tokens == 0 || b.Window() < 2048 {
		t.Fatalf("got %q for %+v, in a window of %d", deltas, reply, b.Window())
	}
	if !b.isFake && reply.Tokens > counted+prompt.MaxTokens {
		t.Fatalf("counted %d tokens, and with its reply the prompt took %d", counted, reply.Tokens)
	}
}

func (b backEnd) keepsToSchema(t *testing.T) {
	schema := `{"type":"object","properties":{"step":{"anyOf":[{"type":"object","properties":{"ref":{"enum":[417,923]}},"required":["ref"],"additionalProperties":false}]}},"required":["step"],"additionalProperties":false}`
	text := must(b.Generate(t.Context(), asking("Say hello.", 60, schema), func(string) {}))(t).Text
	if b.isFake {
		text = text[max(0, strings.Index(text, `{"step"`)):]
	}
	var reply struct{ Step struct{ Ref int } }
	if err := json.Unmarshal([]byte(text), &reply); err != nil || reply.Step.Ref != 417 && reply.Step.Ref != 923 {
		t.Fatalf("got %q", text)
	}
}

func (b backEnd) stillAnswers(t *testing.T) {
	t.Helper()
	if reply := must(b.Generate(t.Context(), asking("Say hello.", 2, ""), func(string) {}))(t); reply.Text == "" {
		t.Fatal("the next reply is empty")
	}
}

func (b backEnd) cancels(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if reply, err := b.Generate(ctx, longStory, func(string) { cancel() }); !errors.Is(err, context.Canceled) || !b.isFake && len(reply.Text) >= 400 {
		t.Fatalf("got %+v, %v", reply, err)
	}
	b.stillAnswers(t)
}

func (b backEnd) refusesOverflow(t *testing.T) {
	prompt := asking(strings.Repeat("kettle 7 ", b.Window()), 2, "")
	if counted := must(b.Count(t.Context(), prompt))(t); counted <= b.Window() {
		t.Errorf("counted %d tokens, as fitting %d", counted, b.Window())
	}
	reply, err := b.Generate(t.Context(), prompt, func(string) {})
	if fault, ok := errors.AsType[*protocol.Fault](err); !ok || fault.Code != protocol.CodeOverflow {
		t.Fatalf("got %+v, %v", reply, err)
	}
	b.stillAnswers(t)
}

func (b backEnd) recovers(t *testing.T) {
	started, failed := make(chan struct{}), make(chan error, 1)
	if b.isFake {
		b.crash(t)
	}
	signal := sync.OnceFunc(func() { close(started) })
	go func() {
		_, err := b.Generate(t.Context(), longStory, func(string) { signal() })
		signal()
		failed <- err
	}()
	if <-started; !b.isFake {
		b.crash(t)
	}
	// Chrome may have started its model again by itself.
	if err := <-failed; err == nil && !b.isFake || err != nil && !strings.Contains(strings.ToLower(err.Error()), "try again") {
		t.Fatalf("the crash gave %v", err)
	}
	if b.restart != nil {
		b.restart(t)
	}
	b.stillAnswers(t)
}
