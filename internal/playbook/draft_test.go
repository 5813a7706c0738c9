package playbook

import (
	"math/rand/v2"
	"strings"
	"testing"

	"errand/e2e/rig"
	"errand/internal/embed"
	"errand/internal/landmark"
	"errand/internal/step"
)

func TestAnyTextSurvivesBeingSavedAndBound(t *testing.T) {
	pieces := []string{"a", "Order", " ", "#", ": ", `"`, "'", `\`, "{x}", "{", "}", "{profile.email}", "é", "on", "into", ".", "-", "“", "”", "12", "«"}
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (text string) {
		for range 1 + random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 2000 {
		take := Take{Deeds: []Deed{
			{Action: step.Click, Target: &landmark.Landmark{Role: "button", Name: strings.TrimSpace(text()), Row: text() + "r"}},
			{Action: step.Type, Value: text(), Target: &landmark.Landmark{Role: "textbox", Name: strings.TrimSpace(text())}},
		}}
		file, _ := Draft("p", text(), take)
		p, err := Parse(file)
		if err != nil {
			t.Fatalf("%s%v", file, err)
		}
		cues, err := p.Bind(t.Context(), p.Defaults)
		for i, deed := range take.Deeds {
			if c := cues[i]; err != nil || c.Action != deed.Action || c.Value != deed.Value || c.Mark == nil || c.Mark.Name != deed.Target.Name || c.Mark.Row != deed.Target.Row {
				t.Fatalf("%sstep %d became %+v, %v", file, i+1, c, err)
			}
		}
	}
}

func TestAValueStaysOnePartOfAnAddress(t *testing.T) {
	p, _ := Parse([]byte("name: p\ninputs: q, url\nsteps:\n- open https://example.org/?q={q}\n- open {url}"))
	cues, err := p.Bind(t.Context(), Values{"q": "a&b c", "url": "https://example.org/?a=b"})
	if err != nil || cues[0].Value != "https://example.org/?q=a%26b%20c" || cues[1].Value != "https://example.org/?a=b" {
		t.Errorf("got %+v, %v", cues, err)
	}
}

func TestSecretsAreNeverStored(t *testing.T) {
	for _, steps := range []string{`steps: ['type "hunter2" into Password']`, `steps: ['type "4111 1111 1111 1111" into Number']`, "inputs: [pin]\ndefaults: {pin: 1234}\nsteps: [back]"} {
		if _, err := Folder(t.TempDir()).Save([]byte(head+steps), ""); err == nil || !strings.Contains(err.Error(), "never stored") {
			t.Errorf("%s: got %v", steps, err)
		}
	}
	if got := WithoutCredentials("https://ada:pw@example.org/a?page=2&access_token=x#sid=y"); got != "https://example.org/a?page=2" {
		t.Error(got)
	}
}

func TestRequestsMatchSavedPlaybooks(t *testing.T) {
	if err := rig.UseBuiltRuntime(); err != nil {
		t.Fatal(err)
	}
	p, _ := Parse([]byte("name: claim\ndescription: File an expense claim for {merchant}\ninputs: [merchant]\nsteps: [back]"))
	var embedder embed.Embedder
	for request, want := range map[string]string{
		`file an expense claim for "Blue Rail".`: "Blue Rail", "run my claim playbook": "", "submit an expense claim": "", "search for kettles": "none", "delete my account": "none",
	} {
		if got, values := (Library{p}).Match(t.Context(), &embedder, request); (got == nil) != (want == "none") || got != nil && values["merchant"] != want {
			t.Errorf("%q: got %v, %v", request, got, values)
		}
	}
}
