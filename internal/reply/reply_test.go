package reply

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
)

var offered = []Tool{
	{"click", []Param{{"ref", "integer"}}},
	{"type", []Param{{"ref", "integer"}, {"text", "string"}}},
	{"open", []Param{{"url", "string"}}},
	{"zoom", []Param{{"by", "number"}, {"smooth", "boolean"}}},
	{"look", nil},
}

// fenced lets the tables hold fences, written as ~~~.
func fenced(text string) string { return strings.ReplaceAll(text, "~~~", fence) }

const click3 = `click {"ref":3}`

var calls = []struct{ text, want, why, prose, dropped string }{
	{text: `{"why": "it is next", "step": {"tool": "click", "ref": 3}}`, want: click3, why: "it is next"},
	{text: `{"step": {"tool": "look"}, "why": "lost"}`, want: `look {}`, why: "lost"},
	{text: `{"tool": "click", "ref": "3"}`, want: click3},
	{text: `{"tool": "Click", "ref": "[3]"}`, want: click3},
	{text: `{'tool': 'click', ref: [3],}`, want: click3},
	{text: `{"name": "click", "arguments": {"ref": 3.0}}`, want: click3},
	{text: `{"tool_calls": [{"id": "a", "type": "function", "function": {"name": "click", "arguments": "{\"ref\": 3}"}}]}`, want: click3},
	{text: `{"functionCall": {"name": "click", "args": {"ref": 3}}}`, want: click3},
	{text: `{"thought": "so", "action": "click", "action_input": 3}`, want: click3, why: "so"},
	{text: `{"why": "so", "step": "click(3)"}`, want: click3, why: "so"},
	{text: `{"why": "so", "step": "click", "ref": 3}`, want: click3, why: "so"},
	{text: `{"click": {"ref": 3}}`, want: click3},
	{text: `[{"tool": "click", "ref": 3}]`, want: click3},
	{text: `{"steps": [{"tool": "click", "ref": 3}, {"tool": "look"}]}`, want: click3, dropped: laterCalls},
	{text: "Sure {ok}.\n~~~json\n{\"tool\": \"click\", \"ref\": 3}\n~~~\n", want: click3, prose: "Sure {ok}."},
	{text: "~~~\n{\"tool\": \"type\", \"ref\": 1, \"text\": \"a ~~~ b\"}\n~~~", want: fenced(`type {"ref":1,"text":"a ~~~ b"}`)},
	{text: `<function_call>{"name": "click", "arguments": {"ref": 3}}</function_call>`, want: click3},
	{text: "On it. <tool_call>\nclick(ref=3)\n</tool_call>", want: click3, prose: "On it."},
	{text: `<function=click>{"ref": 3}</function>`, want: click3},
	{text: `<function_call name="click">{"ref": 3}`, want: click3},
	{text: `<think>{"tool": "look"}</think>click(3)`, want: click3},
	{text: "~~~tool_code\nprint(default_api.click(ref=3))\n~~~", want: click3},
	{text: "~~~tool_code\n# the name\nresult = type(1, 'O\\'Neil, \"Jo\" (Dr)')\n~~~", want: `type {"ref":1,"text":"O'Neil, \"Jo\" (Dr)"}`},
	{text: "~~~python\nclick(ref=3)\n~~~", want: click3},
	{text: "~~~click(3)~~~", want: click3},
	{text: "I call default_api.click(3)", want: click3, prose: "I call"},
	{text: "`click(3)`", want: click3},
	{text: `type(1, text=007.50)`, want: `type {"ref":1,"text":"007.50"}`},
	{text: `type(1, "")`, want: `type {"ref":1,"text":""}`},
	{text: "type(1, '''a\nb''')", want: `type {"ref":1,"text":"a\nb"}`},
	{text: `type(1, "\u00e9\ud83d\ude00\n\/ C:\dir")`, want: `type {"ref":1,"text":"é😀\n/ C:\\dir"}`},
	{text: `zoom(by="1.5", smooth=True)`, want: `zoom {"by":1.5,"smooth":true}`},
	{text: `zoom(2, None)`, want: `zoom {"by":2}`},
	{text: `click({"ref": 3})`, want: click3},
	{text: `click(ref=3, force=True, why="so")`, want: click3, why: "so", dropped: `the unknown argument "force"`},
	{text: "click(3)\nclick(4)", want: click3, dropped: laterCalls},
	{text: "~~~tool_code\nclick(3)\n~~~\n~~~tool_outputs\n{\"ok\": true}\n~~~\nDone!", want: click3, dropped: inventedResult},
	{text: "<tool_response>{\"tool\": \"look\"}</tool_response>\nclick(3)", want: click3, dropped: inventedResult},
	{text: "~~~tool_code\nsleep(2)\nclick(3)\n~~~", want: click3, dropped: `a call of the unknown tool "sleep"`},
	{text: "~~~python\nopen('a.txt')\n~~~\nclick(3)", want: click3, prose: "~~~python\nopen('a.txt')\n~~~"},
}

func TestCalls(t *testing.T) {
	for _, c := range calls {
		call, err := Read(fenced(c.text), offered)
		arguments, _ := json.Marshal(call.Arguments)
		got := []string{call.Tool + " " + string(arguments), call.Why, call.Prose, strings.Join(call.Dropped, "; ")}
		if want := []string{c.want, c.why, fenced(c.prose), c.dropped}; err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s\n got %q, %v\nwant %q", c.text, got, err, want)
		}
	}
}

var corrections = map[string]string{
	`{"why": "x", "step": {"tool": "click", "ref": 3}`:           "cut off",
	"~~~json\n{\"step\": {\"tool\": \"click\", \"ref\": 3}\n~~~": "cut off",
	`{"name": "open", "arguments": "{\"url\": \"https://exa"}`:   "cut off",
	`<tool_call>{"name": "click", "arguments": {"ref": 3`:        "cut off",
	`type(1, "Hel`: "cut off",
	`{"why": "the "Go" one", "step": {"tool": "click", "ref": 3}}`: `expected a comma or } before "Go`,
	`{"tool": "fly", "to": "Rome"}`:                                `no tool called "fly": use one of click, type, open, zoom, look`,
	`print(default_api.fly())`:                                     `no tool called "fly"`,
	`click("Save")`:                                                "ref must be a number",
	`click(2.5)`:                                                   "ref must be a whole number",
	`click(NaN)`:                                                   "ref must be a number",
	`click(1, 2)`:                                                  "too many arguments: click takes ref",
	`click(id=3)`:                                                  `no argument called "id": click takes ref`,
	`click(1, ref=2)`:                                              "given twice",
	`type(1, user_name)`:                                           "text must be text in quotes",
	`zoom(1, "maybe")`:                                             "true or false",
	`{"step": ` + strings.Repeat("[", 99):                          "nested too deeply",
	strings.Repeat("a", maxReply+1):                                "too long",
}

func TestCorrections(t *testing.T) {
	for text, want := range corrections {
		if call, err := Read(fenced(text), offered); err == nil || !strings.Contains(err.Error(), want) || call.Tool != "" {
			t.Errorf("%.80s: got %+v, %v; want %s", text, call, err, want)
		}
	}
}

func TestTextForTheReaderPassesThrough(t *testing.T) {
	for _, text := range []string{
		"It costs £12 {roughly}. You could click(3) there.",
		"open(2) is a system call.",
		"Like so:\n~~~python\nprint(type(3))\nclick(ref=3)\n~~~",
		"~~~js\nclick(3)\n~~~",
		"~~~json\n{\"name\": \"Ada\", \"age\": 36}\n~~~",
		"`~~~md\n~~~tool_code\nclick(3)\n~~~\n`~~~",
	} {
		if call, err := Read(fenced(text), offered); !errors.Is(err, ErrNoCall) || call.Prose != fenced(text) {
			t.Errorf("%s: got %+v, %v", text, call, err)
		}
	}
}

func TestNoBeginningOfACallIsACall(t *testing.T) {
	for _, whole := range []string{
		`{"why": "see {\"tool\": \"look\"}", "step": {"tool": "type", "ref": 12, "text": "look()"}}`,
		`{"tool_calls": [{"function": {"name": "click", "arguments": {"ref": 12}}}]}`,
		fenced("~~~tool_code\nprint(default_api.type(12, text='a'))"),
	} {
		for end := range len(whole) {
			if call, err := Read(whole[:end], offered); err == nil {
				t.Errorf("%s became %+v", whole[:end], call)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range calls {
		f.Add(fenced(c.text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		call, err := Read(text, offered)
		if (err == nil) != (call.Tool != "") || len(call.Prose) > len(text) {
			t.Fatalf("got %+v, %v", call, err)
		}
		if err != nil || strings.ToValidUTF8(text, "") != text {
			return
		}
		// Whatever was read can be written in our own form, and reads back the same.
		step := object{"tool": call.Tool}
		for name, value := range call.Arguments {
			step[name] = value
		}
		own, err := json.Marshal(object{"step": step})
		if again, againErr := Read(string(own), offered); err != nil || againErr != nil || !reflect.DeepEqual(again.Arguments, call.Arguments) {
			t.Fatalf("%+v became %+v: %v, %v", call, again, err, againErr)
		}
	})
}

// BenchmarkRead shows that openings which never close cost no more per byte than prose.
func BenchmarkRead(b *testing.B) {
	for _, piece := range []string{"word ", "{", `{"a":`, "{'", "`", "~~~\n{'", "~~~tool_code\n#", "~~~tool_code\nx('", "<tool_call>", "<function ", "print(", "look() x\n", "a.", "[", "\n"} {
		text := strings.Repeat(fenced(piece), maxReply/len(piece))
		b.Run(piece, func(b *testing.B) {
			for b.Loop() {
				_, _ = Read(text, offered)
			}
		})
	}
}
