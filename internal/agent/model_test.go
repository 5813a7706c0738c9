package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"errand/internal/model"
	"errand/internal/page"
	"errand/internal/playbook"
	"errand/internal/protocol"
	"errand/internal/step"
)

func TestModelsValuesAreCopiedFromTheUser(t *testing.T) {
	long := strings.Repeat("Long story. ", 100)
	known := sources{
		said: []string{`write "` + long + `" to Fiona Munroe at fiona@example.com about order 1041`, "phone 020 7946 0000"},
		pages: []string{statedOn(&page.Snapshot{Elements: []*page.Element{
			{Item: protocol.Item{Role: "text", Name: "Ref 5550001234, from Ivo Brandt"}}, {Item: protocol.Item{Role: "text", Name: "Digits only, e.g. 555 010 9999"}},
			{Item: protocol.Item{Role: "textbox", Name: "Mail", Shown: "jane@sample.org"}},
		}})},
	}
	for _, c := range []struct{ field, typed, want string }{
		{"Name", "Fiona Monroe", "Fiona Munroe"}, {"To", "Fiona@example.con", "fiona@example.com"}, {"Phone", "02079460000", "02079460000"},
		{"Note", "5550001234", "5550001234"}, {"Note", "Dear Fiona, hello", "Dear Fiona, hello"}, {"Day", "2027-03-04", "2027-03-04"},
		{"Last name", "Brandt", "Brandt"}, {"Note", "Hello Team, all is well", "Hello Team, all is well"}, {"Note", long[:maxQuote-1] + "…", long},
		{"Mail", "john@doe.org", ""}, {"Mail", "jane@sample.org", ""}, {"Phone", "020 7946 0001", ""}, {"Phone", "555.010.9999", ""},
		{"Full name", "John Doe", ""}, {"Surname", "Bran", ""}, {"Note", "See you. Regards, John Smith", ""}, {"Note", "Mail ona@example.com now", ""},
	} {
		if got, err := known.copied(c.typed, &page.Element{Item: protocol.Item{Name: c.field}}); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%q into %s: got %q, %v", c.typed, c.field, got, err)
		}
	}
}

func controls(count int, name string) (elements []*page.Element) {
	for i := range count {
		item := protocol.Item{Role: []string{"button", "textbox", "combobox"}[i%3], Name: fmt.Sprint(name, i), Type: []string{"", "text", "select"}[i%3]}
		if i%3 == 2 {
			item.Options = []string{"Red", "Blue"}
		}
		elements = append(elements, &page.Element{Item: item, Ref: i + 1, Index: i})
	}
	return elements
}

// crowded is a situation in which every core tool has a use.
func crowded() situation {
	shown := controls(3, "Control ")
	shown[1].Value = "typed"
	return situation{controls: shown, addresses: []string{"https://a.test"}, isCut: true, hide: strings.Clone}
}

func TestOnlyWhatIsOnOfferIsRead(t *testing.T) {
	o := crowded().offer()
	if encoded, _ := json.Marshal(o.schema()); strings.Index(string(encoded), `"why"`) > strings.Index(string(encoded), `"step"`) || !strings.Contains(string(encoded), `"additionalProperties":false`) {
		t.Errorf("the schema is open, or out of order: %s", encoded)
	}
	for call, correction := range map[string]string{
		`{"tool":"click","ref":1}`: "", `{"tool":"select","ref":3,"option":"blue"}`: "", `{"tool":"pick","choice":2}`: "", `{"tool":"pick","choice":"tabs"}`: "",
		`{"tool":"click","ref":7}`: "ref 7 now: use one of 1, 2", `{"tool":"type","ref":1,"text":"x"}`: "use one of 2", `{"tool":"type","ref":2}`: "needs the argument text",
		`{"tool":"select","ref":3,"option":"Pink"}`: "Blue, Red", `{"tool":"open","url":"https://b.test"}`: "no tool called", `{"tool":"pick","choice":9}`: "choice 9",
		`{"tool":"finish","status":"done","answer":""}`: "use one of failed",
	} {
		_, err := o.read("Sure {thing}!\n```json\n{\"why\":\"\",\"step\":" + call + "}\n```")
		if (err == nil) != (correction == "") || !strings.Contains(fmt.Sprint(err), correction) {
			t.Errorf("%s: %v", call, err)
		}
	}
}

func TestSixToolsLeaveTheUsualStepsWritable(t *testing.T) {
	at := func(ref int) step.Target { return step.Target{Ref: ref} }
	for _, p := range append(playbook.Library{nil}, playbook.BuiltIn()...) {
		s := crowded()
		s.playbook = p
		for _, usual := range []step.Step{
			{Action: step.Click, Target: at(1)}, {Action: step.Type, Target: at(2), Value: "a"}, {Action: step.Select, Target: at(3), Value: "Red"},
			{Action: step.Press, Target: at(2), Value: "Enter"}, {Action: step.Hover, Target: at(1)}, {Action: step.Back}, {Action: step.Open, Value: "https://a.test"},
		} {
			if !s.offer().allows(usual) {
				t.Errorf("%v cannot be written with %+v", usual, p)
			}
		}
		for _, s.isPicked = range []bool{false, true} {
			if tools := s.offer().tools(); len(tools) > maxTools+2 || !slices.Contains(tools, askTool) || !slices.Contains(tools, finishTool) {
				t.Errorf("%v are on offer with %+v", tools, p)
			}
		}
		if p != nil && slices.ContainsFunc(p.Tools, func(name step.Action) bool { return !s.offer().has(name) }) {
			t.Errorf("picking %s gives only %v", p.Name, s.offer().tools())
		}
	}
	if crowded().offer().allows(step.Step{Action: step.Click, Target: at(9)}) {
		t.Error("an element that is not shown can be clicked")
	}
}

func TestPlaybooksExamplesAreValidReplies(t *testing.T) {
	for _, p := range playbook.BuiltIn() {
		s := crowded()
		s.playbook, s.isPicked, s.mayBeDone, s.controls = p, true, true, nil
		for ref := range 10 {
			s.controls = append(s.controls, &page.Element{Item: protocol.Item{Role: "combobox", Type: "text"}, Ref: ref + 900})
		}
		for _, example := range p.Examples {
			if _, err := s.offer().read(example.Reply); err != nil {
				t.Errorf("%s: %v", p.Name, err)
			}
		}
	}
}

func TestPromptFitsTheWindowAndShowsWhatIsWanted(t *testing.T) {
	for _, name := range []string{"Control ", "注文を確認する", "4410 9921 0038 "} {
		snapshot := &page.Snapshot{Elements: controls(3000, name)}
		asked := turn{situation: crowded(), chat: &Conversation{}, request: "do it", snapshot: snapshot, wanted: snapshot.Elements[2999:], feedback: strings.Repeat(name, 900), ledger: make([]string, 50)}
		write := func(room int) string {
			text, _ := asked.write(room)
			return text
		}
		for _, window := range []int{2048, 4096, 9216} {
			prompt, _, err := fit(t.Context(), counter{window: window}, 0, systemPrompt, write)
			if used := model.Estimate(prompt); err != nil || used+replyTokens > window || used < window/3 || !strings.Contains(prompt.User, "[3000]") {
				t.Errorf("%s in %d: %d tokens, %v", name, window, used, err)
			}
		}
		if _, _, err := fit(t.Context(), counter{window: 600}, 0, systemPrompt, write); !errors.Is(err, errTooLong) {
			t.Errorf("a prompt that cannot fit gave %v", err)
		}
	}
}

func TestLoopsAreWithdrawnAndThenStopped(t *testing.T) {
	// A capital is a step that changes the page, and a small letter one that does not.
	for steps, want := range map[string]string{
		"ABCD": "", "AA": "", "AAA": "A", "ABAB": "A", "ABCABC": "A", "ABCABCB": "AB stop", "AAABBB": "AB stop", "a": "a", "aB": "", "abc": "abc stop", "aBcDe": "e",
	} {
		var w watch
		for _, key := range steps {
			w.note(attempt{step: step.Step{Value: string(key)}, key: string(key), idle: key > 'Z'})
		}
		got := ""
		for _, s := range w.withdrawn() {
			got += s.Value
		}
		if w.mustStop() {
			got += " stop"
		}
		if got != want {
			t.Errorf("%s: want %q, got %q", steps, want, got)
		}
	}
}

func BenchmarkPrompt(b *testing.B) {
	chat := &Conversation{}
	for i := range 50 {
		chat.said, chat.history = append(chat.said, fmt.Sprint("open order ", i)), append(chat.history, fmt.Sprint("User: open order ", i, " | Steps: none | done"))
	}
	asked := turn{situation: crowded(), chat: chat, request: "now the second one", snapshot: &page.Snapshot{Elements: controls(3000, "Control ")}}
	for b.Loop() {
		_, _, _ = fit(b.Context(), counter{window: 4096}, 0, systemPrompt, func(room int) string {
			text, _ := asked.write(room)
			return text
		})
	}
}
