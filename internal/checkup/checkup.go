// Package checkup gives a model a few steps whose answers are known.
package checkup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/internal/agent"
	"errand/internal/model"
	"errand/internal/protocol"
	"errand/internal/tool"
	"errand/internal/words"
	"errand/manifest"
)

const (
	maxTokens = 256
	maxBytes  = 4000
	// stepLimit ends the check of a model that is too slow to be of use.
	stepLimit = 3 * time.Minute
)

const page = `
<page>
Harbour Cafe
Open until 17:45 today.
[1] textbox "Name"
[2] button "Order coffee"
[3] button "Order tea"
[4] link "Contact"
</page>

Tools now: click, type, finish
Next step?`

type answer struct {
	Tool, Text, Answer string
	Ref                int
}

// Case is a step with one right answer.
type Case struct {
	Name, task string
	isRight    func(answer) bool
}

// Cases choose an element, copy a value and read the page.
var Cases = []Case{
	{"choose", "Order a tea.", func(a answer) bool { return a.Tool == "click" && a.Ref == 3 }},
	{"copy", "Put Oyelaran in the Name field.", func(a answer) bool { return a.Tool == "type" && a.Text == "Oyelaran" }},
	{"read", "When does the cafe close today?", func(a answer) bool { return a.Tool == "finish" && strings.Contains(a.Answer, "45") }},
}

// Prompt has the form of the agent's own.
func (c Case) Prompt() protocol.Prompt {
	text := func(length int) *jsonschema.Schema { return &jsonschema.Schema{Type: "string", MaxLength: &length} }
	schema, _ := json.Marshal(tool.Object([]string{"why", "step"}, text(120), &jsonschema.Schema{AnyOf: []*jsonschema.Schema{
		tool.Object([]string{"tool", "ref"}, tool.Enum("click"), tool.Enum(2, 3, 4)),
		tool.Object([]string{"tool", "ref", "text"}, tool.Enum("type"), tool.Enum(1), text(80)),
		tool.Object([]string{"tool", "status", "answer"}, tool.Enum("finish"), tool.Enum("done", "failed"), text(120)),
	}}))
	return protocol.Prompt{System: agent.SystemPrompt(), User: "Task: " + c.task + "\n" + page, Schema: schema, MaxTokens: maxTokens}
}

// Timed is a reply, with how long its first piece and its whole took.
type Timed struct {
	Text         string
	First, Whole time.Duration
}

// Time generates one reply.
func Time(ctx context.Context, m model.Model, prompt protocol.Prompt) (t Timed, err error) {
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	start := time.Now()
	reply, err := model.Watch(ctx, m, prompt, maxBytes, func(string) { t.First = cmp.Or(t.First, time.Since(start)) })
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("no reply within %s. Choose a smaller model", stepLimit)
	}
	t.Text, t.Whole = reply.Text, time.Since(start)
	return t, err
}

func (c Case) verdict(prompt protocol.Prompt, text string) string {
	var reply struct{ Step answer }
	_, object, _ := strings.Cut(text, "{")
	switch {
	case strings.Contains(text, prompt.User):
		return "ECHO (a stub that repeats its prompt, not a model)"
	case json.NewDecoder(strings.NewReader("{"+object)).Decode(&reply) != nil:
		return "NOT JSON"
	case !c.isRight(reply.Step):
		return "WRONG"
	}
	return "right"
}

// Run writes a report line by line, and says whether every answer was right. It holds nothing of the user's pages.
func Run(ctx context.Context, open model.Opener, line func(string)) (passed bool) {
	line(fmt.Sprintf("Errand %s on %s/%s, %d cores", manifest.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU()))
	right, err := run(ctx, open, line)
	if err != nil {
		line("Failed: " + agent.Sentence(err))
		return false
	}
	line(fmt.Sprintf("%d of %d right", right, len(Cases)))
	return right == len(Cases)
}

func run(ctx context.Context, open model.Opener, line func(string)) (right int, err error) {
	if open == nil {
		return 0, errors.New("no chat model is ready. Choose one in Settings, or with `errand model use`")
	}
	start := time.Now()
	m, err := open(ctx)
	if err == nil {
		_, err = m.Count(ctx, Cases[0].Prompt())
	}
	if err != nil {
		return 0, err
	}
	line(fmt.Sprintf("%s: window of %d tokens, ready in %.1f s", m.Name(), m.Window(), time.Since(start).Seconds()))
	for _, c := range Cases {
		prompt := c.Prompt()
		t, err := Time(ctx, m, prompt)
		if err != nil {
			return right, err
		}
		verdict := c.verdict(prompt, t.Text)
		if verdict == "right" {
			right++
		}
		line(fmt.Sprintf("%s: %s, first token %.1f s, step %.1f s\n  %s", c.Name, verdict, t.First.Seconds(), t.Whole.Seconds(), words.Clip(strings.Join(strings.Fields(t.Text), " "), 240)))
	}
	return right, nil
}
