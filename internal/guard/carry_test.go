package guard

import (
	"context"
	"strings"
	"testing"

	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
)

// pageAt has a field, a password field and a text.
func pageAt(address, text string) *page.Snapshot {
	snapshot := &page.Snapshot{URL: address}
	for i, item := range []protocol.Item{{Role: "textbox", Type: "text"}, {Role: "textbox", Type: "password", State: protocol.Secret}, {Role: "text", Name: text}} {
		snapshot.Elements = append(snapshot.Elements, &page.Element{Item: item, Index: i, Origin: address})
	}
	return snapshot
}

func typeOn(t *testing.T, g *Guard, snapshot *page.Snapshot, field int, value string) error {
	return g.Step(t.Context(), step.Step{Action: step.Type, Value: value, Target: step.Target{Words: "Note"}}, snapshot.Elements[field], snapshot)
}

func TestCarryingTextToAnotherSiteAsks(t *testing.T) {
	for _, c := range []struct {
		address, value string
		asks           bool
	}{
		{"https://forum.org/", "Munroe", true},
		{"https://forum.org/", "Hello, this is ADA MUNROE writing", true},
		{"https://forum.org/", "the code that you wanted is 40417733", true},
		{"https://forum.org/", "555-0142", true},
		{"https://forum.org/", "5550142", true},
		{"https://forum.org/", "I have lost my balance on a ladder", false},
		{"https://forum.org/", "savings account", false},
		{"https://help.bank.com/", "Ada Munroe", false},
	} {
		g := &Guard{allSteps: true}
		g.Hear("ask the forum about a savings account")
		g.See(pageAt("https://bank.com/", "Ada Munroe, savings account 40417733, phone 555 0142. Your balance is low."))
		if err := typeOn(t, g, pageAt(c.address, "Welcome"), 0, c.value); (err != nil) != c.asks {
			t.Errorf("%q on %s: %v", c.value, c.address, err)
		}
	}
}

func TestARouteIsAskedAboutOnceAndOnlyOneWay(t *testing.T) {
	var questions []string
	g := &Guard{Ask: func(_ context.Context, text string, _ []string) (int, error) {
		questions = append(questions, text)
		return 0, nil
	}}
	bank, forum := pageAt("https://bank.com/", "Ada Munroe"), pageAt("https://forum.org/", "Lady Ada's thread 7781")
	for _, err := range []error{typeOn(t, g, bank, 1, "••••"), typeOn(t, g, forum, 1, "••••"), typeOn(t, g, forum, 0, "Munroe"), typeOn(t, g, bank, 0, "7781")} {
		if err != nil {
			t.Fatal(err)
		}
	}
	want := `Type "••••" into Note on forum.org? That may carry your data there from bank.com.
Type "7781" into Note on bank.com? That may carry your data there from forum.org.`
	if got := strings.Join(questions, "\n"); got != want {
		t.Errorf("asked:\n%s", got)
	}
}
