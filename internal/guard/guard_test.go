package guard

import (
	"strings"
	"testing"

	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
)

func TestSecretsAreFoundInRequests(t *testing.T) {
	for _, request := range []string{
		"log in with user ada and password CANARY, then click Orders", `type "CANARY" into the new password field`, "type CANARY into Password", "set my password to CANARY",
		"ada, password: CANARY", "log in as ada with password CANARY", "use CANARY as the password", `enter the username "ada" and the password "CANARY" into the text fields`, `type "CANARY" into "Password"`, "my PIN is CANARY",
	} {
		var secrets Secrets
		secrets.Detect(request)
		hidden := secrets.Hide(request)
		if revealed, _ := secrets.Reveal(hidden); hidden != strings.Replace(request, "CANARY", "{secret1}", 1) || revealed != request {
			t.Errorf("%q became %q", request, hidden)
		}
	}
	var secrets Secrets
	if secrets.Detect("pay with 4242 4242 4242 4242 and click the Forgot password link"); secrets.Hide("4242 4242 4242 4242, link") != "{secret1}, link" {
		t.Errorf("found %q", secrets.values)
	}
}

func TestOnlyPlainlyHarmlessClicksGoUnasked(t *testing.T) {
	for _, c := range []struct {
		item     protocol.Item
		harmless bool
	}{
		{protocol.Item{Role: "link", Name: "Reviews", Href: "https://a.test/reviews"}, true},
		{protocol.Item{Role: "button", Name: "Show more"}, true},
		{protocol.Item{Role: "button", Name: "Versand", State: protocol.Collapsed}, true},
		{protocol.Item{Role: "link", Name: "Löschen", Href: "https://a.test/x"}, false},
		{protocol.Item{Role: "link", Href: "https://a.test/posts/1/delete"}, false},
		{protocol.Item{Role: "link", Name: "Kaufen", Href: "javascript:buy()"}, false},
		{protocol.Item{Role: "link", Name: "Kaufen", Href: "https://a.test/#"}, false},
		{protocol.Item{Role: "button", Name: "Next", State: protocol.Submits}, false},
		{protocol.Item{Role: "button", Name: "Close account"}, false},
		{protocol.Item{Role: "button", Name: "購入"}, false},
		{protocol.Item{Role: "button"}, false},
		{protocol.Item{Role: "button", Name: "Hide post"}, false},
		{protocol.Item{Role: "button", Name: "Show my profile to everyone"}, false},
		{protocol.Item{Role: "button", Name: "Show answer for $2"}, false},
		{protocol.Item{Role: "button", Name: "5"}, false},
		{protocol.Item{Role: "button", Name: "×"}, false},
		{protocol.Item{Role: "button", Name: "Mehr anzeigen"}, true},
		{protocol.Item{Role: "link", Name: "Alle alten Nachrichten löschen", Href: "https://a.test/x"}, false},
		{protocol.Item{Role: "link", Name: "Tidy", Href: "https://a.test/x?id=1&csrf_token=9"}, false},
		{protocol.Item{Role: "link", Name: "2", Href: "https://a.test/search?q=delete&page=2"}, true},
		{protocol.Item{Role: "link", Name: "Why banks will soon pay less", Href: "https://a.test/why-banks-will-soon-pay-less"}, true},
		{protocol.Item{Role: "switch", Name: "Public profile"}, false},
	} {
		if got := IsHarmless(step.Step{Action: step.Click}, &page.Element{Item: c.item}, &page.Snapshot{}); got != c.harmless {
			t.Errorf("%+v: harmless is %v", c.item, got)
		}
	}
}

func TestOnlyASearchIsSubmittedUnasked(t *testing.T) {
	for _, c := range []struct {
		// A name that ends with ! is a submit button's. The step is Enter in the first field.
		names    string
		harmless bool
	}{
		{"Search,Go!", true},
		{"Search", true},
		{"From,To,Find trains!", true},
		{"Your query,Name,Send!", false},
		{"Postcode,Phone,Find offers!", false},
		{"Search,Apply!,Search!", false},
		{"Search,Save search!", false},
	} {
		form, snapshot := &page.Scope{Scope: protocol.Scope{Role: "form"}}, &page.Snapshot{}
		for written := range strings.SplitSeq(c.names, ",") {
			item := protocol.Item{Role: "textbox", Type: "text", Name: written}
			if name, isButton := strings.CutSuffix(written, "!"); isButton {
				item = protocol.Item{Role: "button", Name: name, State: protocol.Submits}
			}
			snapshot.Elements = append(snapshot.Elements, &page.Element{Item: item, In: form})
		}
		if got := IsHarmless(step.Step{Action: step.Press, Value: "Enter"}, snapshot.Elements[0], snapshot); got != c.harmless {
			t.Errorf("%s: harmless is %v", c.names, got)
		}
	}
}

func TestSiteOf(t *testing.T) {
	for address, want := range map[string]string{
		"https://shop.example.co.uk/a": "example.co.uk", "https://ada.github.io": "ada.github.io", "http://localhost:8000/": "localhost:8000", "http://10.0.0.1/": "10.0.0.1",
	} {
		if got := SiteOf(address); got != want {
			t.Errorf("%s: got %s", address, got)
		}
	}
}
