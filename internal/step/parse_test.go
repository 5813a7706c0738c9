package step

import (
	"math/rand/v2"
	"testing"
)

func TestParse(t *testing.T) {
	in := func(words string) Target { return Target{Words: words} }
	for text, want := range map[string]Command{
		"click Sign in":                     {Step: Step{Action: Click, Target: in("Sign in")}},
		"  Click on Order #12.\r\n":         {Step: Step{Action: Click, Target: in("Order #12")}},
		`type "a, then b" into Note`:        {Step: Step{Action: Type, Value: "a, then b", Target: in("Note")}},
		"type “Zoë’s” into\u00a0First name": {Step: Step{Action: Type, Value: "Zoë’s", Target: in("First name")}},
		`type 'it's' in Note`:               {Step: Step{Action: Type, Value: "it's", Target: in("Note")}},
		`type "" into Note`:                 {Step: Step{Action: Type, Target: in("Note")}},
		`select "Blue" in Colour`:           {Step: Step{Action: Select, Value: "Blue", Target: in("Colour")}},
		"press page down":                   {Step: Step{Action: Press, Value: "page down"}},
		"press Enter in Search":             {Step: Step{Action: Press, Value: "Enter", Target: in("Search")}},
		"open example.com/a?b=c":            {Step: Step{Action: Open, Value: "example.com/a?b=c"}},
		"scroll to the bottom":              {Step: Step{Action: Scroll, Value: "bottom"}},
		"scroll to Reviews":                 {Step: Step{Action: Scroll, Target: in("Reviews")}},
		"drag Go to shop onto Done":         {Step: Step{Action: Drag, Target: in("Go to shop"), Onto: in("Done")}},
		"click One, then Two":               {Step{Action: Click, Target: in("One, then Two")}, true},
		"click Delete if it is old":         {Step{Action: Click, Target: in("Delete if it is old")}, true},
	} {
		if got, ok := Parse(text); !ok || got != want {
			t.Errorf("%q: got %+v", text, got)
		}
	}
	for _, text := range []string{"", "click", "press Save", "open the second result", "open report.pdf", "open javascript:alert(1)", "type Ada into Name", `type "unclosed into Name`} {
		if got, ok := Parse(text); ok {
			t.Errorf("%q was read as %+v", text, got)
		}
	}
}

func TestAnyValueSurvivesWritingAndParsing(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(3, 4)), []string{`"`, `\`, " ", "'", " into ", "é", ",", "\n", "a", "then"}
	for range 2000 {
		want := Step{Action: Type, Target: Target{Words: "Note"}}
		for range random.IntN(8) {
			want.Value += pieces[random.IntN(len(pieces))]
		}
		if got, ok := Parse(want.String()); !ok || got.Step != want || got.Loose {
			t.Fatalf("%s came back as %+v", want, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`type "a" into b, then press Ctrl+K`)
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, token := range Tokenize(text) {
			if token.Start < end || token.End <= token.Start || token.End > len(text) {
				t.Fatalf("%+v after %d", token, end)
			}
			end = token.End
		}
		if command, ok := Parse(text); ok && command.Action == "" {
			t.Fatal("a command with no action")
		}
	})
}
