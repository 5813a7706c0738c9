package capture

import (
	"strings"
	"testing"
	"time"

	"errand/internal/protocol"
	"errand/internal/vault"
)

func TestPrivatePlacesAreRefused(t *testing.T) {
	for reason, addresses := range map[string]string{
		"local": `http://localhost:3000/ http://app.localhost/ http://printer.local./ http://10.1.2.3/ http://172.16.0.9/ http://192.168.1.1/ http://127.0.0.1/
			http://[::1]/ http://[fd00::1]/ http://[::ffff:10.0.0.1]/ http://169.254.3.4/ http://100.100.1.1/ http://wiki/ http://nas.home.arpa/`,
		"mail":    `https://mail.google.com/mail/u/0/ https://outlook.office.com/ https://webmail2.example.ac.uk/ https://example.org/owa/ https://app.fastmail.com/`,
		"bank":    `https://secure.chase.com/ https://www.lloydsbank.co.uk/ https://first.bank/ https://www.sparkasse-koeln.de/ https://shop.example/checkout/2`,
		"account": `https://shop.example/en-gb/my/account.php https://accounts.example.com/ https://app.example/#/settings/keys`,
		"sign-in": `https://shop.example/password/reset/a8Fk20dLq9xZ71mm https://shop.example/s/eyJhbGciOiJI.eyJzdWIiOiIx.c2ln`,
		"web":     `chrome://history file:///etc/hosts javascript:alert(1)`,
		"": `https://en.wikipedia.org/wiki/Bank https://en.wikipedia.org/wiki/Account https://www.dailymail.co.uk/news/ https://data.worldbank.org/ http://93.184.216.34/
			https://blog.example/auth/how-oauth2-works-in-2026 https://github.com/golang/go/commit/3f4977bd5800beca059defb5de4dc64cd758cbb9`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := Refusal(address); !strings.Contains(got, reason) || (got == "") != (reason == "") {
				t.Errorf("%s: want %q, got %q", address, reason, got)
			}
		}
	}
}

func TestTokensAreStripped(t *testing.T) {
	for address, want := range map[string]string{
		"me:hunter22@a.example/":                                  "a.example/",
		"a.example/callback?auth_token=CANARY&x=1":                "a.example/callback?x=1",
		"a.example/?code=CANARY&state=CANARY":                     "a.example/",
		"a.example/?code=DE&q=caf%C3%A9+noir&utm_source=x&gclid=": "a.example/?code=DE&q=caf%C3%A9+noir",
		"a.example/#access_token=CANARY":                          "a.example/",
		"a.example/#/items/4?apiKey=CANARY&sort=new":              "a.example/#/items/4?sort=new",
		"a.example/cart;jsessionid=CANARY":                        "a.example/cart",
		"a.example/?next=%2Fx%3Ftoken%3DCANARY":                   "a.example/",
		"a.example/?z=9f8e7d6c5b4a39281706f5e4d3c2&to=a%40b.org":  "a.example/",
		"a.example/watch?v=dQw4w9WgXcQ&story=top-10-kettles-2026": "a.example/watch?v=dQw4w9WgXcQ&story=top-10-kettles-2026",
		"a.example/wiki/K%C3%B6ln_(Stadt)#History":                "a.example/wiki/K%C3%B6ln_(Stadt)",
	} {
		page, err := Clean(protocol.Visit{URL: "https://" + address, Title: address, Markup: "<p>You came from " + address})
		if err != nil || page.URL != "https://"+want || strings.Contains(page.Title+page.Text, "CANARY") || Address(page.URL) != page.URL {
			t.Errorf("%s: want %s, got %+v, %v", address, want, page, err)
		}
	}
}

func openVault(t *testing.T) *vault.Vault {
	v, err := vault.Open(t.Context(), t.TempDir(), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = v.Close() })
	return v
}

func TestNothingIsKeptWithoutAYes(t *testing.T) {
	v := openVault(t)
	for i, step := range []struct {
		change protocol.HistoryChange
		isKept bool
	}{
		{protocol.HistoryChange{}, false},
		{protocol.HistoryChange{Capture: new(true)}, true},
		{protocol.HistoryChange{PauseMinutes: new(5)}, false},
		{protocol.HistoryChange{PauseMinutes: new(0)}, true},
		{protocol.HistoryChange{Block: "a.example"}, false},
		{protocol.HistoryChange{Unblock: "a.example"}, true},
		{protocol.HistoryChange{Capture: new(false)}, false},
	} {
		if _, err := Change(t.Context(), v, step.change); err != nil {
			t.Fatal(err)
		}
		if isKept, err := Keep(t.Context(), v, protocol.Visit{URL: "https://news.a.example/", Markup: "<p>News"}); err != nil || isKept != step.isKept {
			t.Errorf("step %d: kept is %v, %v", i, isKept, err)
		}
	}
}

func TestChromesOwnExpiryForgetsNothing(t *testing.T) {
	v, old, recent := openVault(t), "https://a.example/old", "https://a.example/recent?token=abc#part"
	visits := []protocol.Visit{{URL: old, Title: "Old", Seen: time.Now().AddDate(0, 0, -91).UnixMilli()}, {URL: recent, Title: "Recent"}}
	if kept, err := KeepTitles(t.Context(), v, visits); kept != 2 {
		t.Fatal(kept, err)
	}
	for address, want := range map[string]int{old: 0, recent: 1} {
		if count, err := Remove(t.Context(), v, protocol.Removal{URLs: []string{address}}); count != want {
			t.Errorf("%s: forgot %d, %v", address, count, err)
		}
	}
}
