package e2e

import (
	"strings"
	"testing"

	"errand/e2e/rig"
	"errand/internal/agent"
	"errand/internal/browser"
	"errand/internal/embed"
	"errand/internal/find"
	"errand/internal/guard"
	"errand/internal/step"
	"errand/internal/tool"
)

func TestWhatTheRequestNamesIsWritableOnALargePage(t *testing.T) {
	check(t, rig.UseBuiltRuntime())
	chrome := newUser(t).chrome(t)
	openTab(t, chrome, one(strings.Repeat("<p><button>Filler button</button>", 900)+`<label>Voucher <input></label> <p><a href=#>Imprint</a>`).serve(t))
	b := must(browser.Connect(t.Context(), chrome.Address))(t)
	defer b.Close()
	session := &tool.Session{Browser: b, Embedder: &embed.Embedder{}, Guard: &guard.Guard{Yes: true}}
	index := must(session.See(t.Context()))(t)
	named := func(name string) step.Target { return step.Target{Ref: index.ByWords(name, find.Any).Best().Ref} }
	for s, want := range map[step.Step]bool{
		{Action: step.Type, Target: named("Voucher"), Value: "A1"}: true, {Action: step.Back}: true,
		{Action: step.Click, Target: step.Target{Ref: 800}}: false, {Action: step.Open, Value: "https://unknown.test"}: false,
	} {
		shadow := must(agent.NewShadow(t.Context(), session, "if there is a voucher field, put A1 in it", 4096))(t)
		if got := must(shadow.Follow(t.Context(), s))(t).IsWritable; got != want {
			t.Errorf("%v: got %v", s, got)
		}
	}
}
