package profile

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/zalando/go-keyring"
)

func TestFilesAsPeopleSaveThemGiveTheSameProfile(t *testing.T) {
	want := map[string]string{"given-name": "Zoë", "family-name": "Müller", "tel": "030 1234567", "address-line1": "Ring 5; Hof", "postal-code": "10115", "bday": "1984-03-07"}
	clean := "BEGIN:VCARD\nVERSION:3.0\nN:Müller;Zoë;;;\nFN:Zoë Müller\nTEL;TYPE=fax:030 9\nTEL;TYPE=cell:030 1234567\nADR:;;Ring 5\\; Hof;;;10115;\nBDAY:1984-03-07\nEND:VCARD"
	utf16 := "\xff\xfe"
	for _, r := range clean {
		utf16 += string([]byte{byte(r), byte(r >> 8)})
	}
	for name, text := range map[string]string{
		"clean": clean, "Windows": "\ufeff\r\n" + strings.ReplaceAll(clean, "\n", "\r\n") + "\r\n", "UTF-16": utf16, "spaces": strings.ReplaceAll(clean, "\n", " \r"),
		"version 4":   "BEGIN:VCARD\nVERSION:4.0\nN:Mü\n ller;Zoë\nTEL:1\nitem1.TEL;PREF=1;VALUE=uri:tel:030 1234567\nADR:;;Ring 5\\; Hof;;;10115\nBDAY:19840307\nEND:VCARD\n",
		"version 2.1": "BEGIN:VCARD\nVERSION:2.1\nN;CHARSET=Windows-1252;ENCODING=QUOTED-PRINTABLE:M=FCl=\nler;Zo=EB\nTEL;WORK;FAX:9\nTEL;CELL:030 1234567\nADR;HOME:;;Ring 5\\; Hof;;;10115\nBDAY:19840307\nEND:VCARD\n",
		"JSON":        `{"Given_Name": " Zoë", "familyName": "Müller", "tel": "030 1234567", "address-line1": "Ring 5; Hof", "postal-code": 10115, "bday": "7.3.1984", "email": null, "cc-number": "1"}`,
	} {
		if card, err := Parse([]byte(text)); err != nil || !maps.Equal(card.Values, want) || len(card.Facts) > 0 {
			t.Errorf("%s: got %v, %v", name, card, err)
		}
	}
}

func TestBadFilesNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"": "neither", `{"name": "A\u0000"}`: "control character", "{\n\"tel\": 1,\n}": "line 3", `{"bday": "01/02/1990"}`: "year-month-day", `{"email": "x"}`: "not an email", `{"tel": ["1"]}`: "must be a text",
		`{"colour": "red"}`: "no profile field", "{\"name\": \"M\xfcller\"}": "UTF-8", strings.Repeat("BEGIN:VCARD\nFN:A\nEND:VCARD\n", 2): "several contacts",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestSecretsAreRefused(t *testing.T) {
	for _, fact := range []Fact{{"wifi password", "x"}, {"PIN", "1234"}, {"visa", "4111 1111 1111 1111"}} {
		if err := (&Book{}).Remember(fact); !errors.Is(err, ErrSecret) {
			t.Errorf("%v: got %v", fact, err)
		}
	}
	if err := (&Book{}).Remember(Fact{"library card number", "4111 1111 1111 1112"}); err != nil {
		t.Error(err)
	}
}

func TestPartsAndWholesAreDerived(t *testing.T) {
	p := &Profile{Values: map[string]string{"name": "Anna Maria van der Berg", "tel": "020 7946 0958", "country": "Vereinigtes Königreich", "street-address": "1 High St\nFlat 2"}}
	if err := p.Replace("given-name", "Ann"); err != nil {
		t.Fatal(err)
	}
	for token, want := range map[string]string{
		"name": "Ann van der Berg", "additional-name": "Maria", "tel-country-code": "+44", "tel-area-code": "020", "tel-local": "79460958",
		"country-name": "United Kingdom", "address-line2": "Flat 2", "bday-day": "",
	} {
		if got := p.Get(token); got != want {
			t.Errorf("%s is %q, want %q", token, got, want)
		}
	}
}

func TestReferencesStandForValues(t *testing.T) {
	book := &Book{Profiles: []*Profile{{"home", map[string]string{"given-name": "Ada"}}, {"work", map[string]string{"email": "a@b.test"}}}, Facts: []Fact{{"Member number", "4471"}}}
	for reference, value := range map[string]string{"given-name": "Ada", "work.email": "a@b.test", "fact.member-number": "4471"} {
		gotValue, _ := book.Value(reference)
		if gotReference, _ := book.Reference(value); gotValue != value || gotReference != reference {
			t.Errorf("%s: got %q and %q", reference, gotValue, gotReference)
		}
	}
	if got := book.Redactor()("Ada's Adapter, a@b.test, 4471"); got != "{given-name}'s Adapter, {work.email}, {fact.member-number}" {
		t.Error(got)
	}
}

func dataFolder(t *testing.T) (path string) {
	dir := t.TempDir()
	t.Setenv("ERRAND_HOME", dir)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "mock")
	return filepath.Join(dir, "profile.json")
}

func TestTheFileIsSealedOnceThereIsAKeychain(t *testing.T) {
	path := dataFolder(t)
	keyring.MockInitWithError(errors.New("none"))
	// This is format 1, which every later release must open.
	if err := os.WriteFile(path, []byte(`{"format":1,"book":{"profiles":[{"name":"home","values":{"email":"a@b.test"}}],"facts":[],"open_to_mcp":true}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"not encrypted", "encrypted, with"} {
		var writers sync.WaitGroup
		for i := range 4 {
			writers.Go(func() {
				if err := Update(t.Context(), func(b *Book) error { return b.Remember(Fact{fmt.Sprint("fact ", i), want}) }); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		text, _ := os.ReadFile(path)
		info, _ := os.Stat(path)
		protection, _ := Protection(t.Context())
		if book, err := Open(t.Context()); err != nil || len(book.Facts) != 4 || !book.OpenToMCP || book.Profiles[0].Get("email") != "a@b.test" {
			t.Fatalf("got %v, %v", book, err)
		}
		if !strings.HasPrefix(protection, want) || strings.Contains(string(text), "a@b.test") != (want == "not encrypted") || info.Mode().Perm() != 0o600 {
			t.Errorf("%s, %v: %s", protection, info.Mode(), text)
		}
		keyring.MockInit()
	}
	secrets.Clear()
	before, _ := os.ReadFile(path)
	err := Update(t.Context(), func(*Book) error { return nil })
	if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "keychain") || string(after) != string(before) {
		t.Errorf("without its key: %v", err)
	}
}
