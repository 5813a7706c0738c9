package page

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"errand/internal/protocol"
)

// maxKeyed is the longest text that is typed again key by key when a field rejects it whole.
const maxKeyed = 200

// call runs a method of the page script on an element. extra holds the method's other arguments.
func (p *Page) call(ctx context.Context, e *Element, method string, extra protocol.Target, result any) error {
	return p.act(ctx, e, func(e *Element) error {
		extra.Document, extra.Node = e.document, e.Node
		return p.Tab.Call(ctx, e.frame, method, extra, result)
	})
}

// Read returns an element as it is now.
func (p *Page) Read(ctx context.Context, e *Element) (*Element, error) {
	var item protocol.Item
	if err := p.call(ctx, e, "read", protocol.Target{}, &item); err != nil {
		return nil, err
	}
	now := *e
	now.Name, now.Value, now.State, now.Options = item.Name, item.Value, item.State, item.Options
	return &now, nil
}

// Holds reports whether a field holds text. A mask may add or drop punctuation and change the case, and nothing more.
func (e *Element) Holds(text string) bool {
	if e.Is(protocol.Secret) {
		// Only the length of a secret is known here, and a card number gains spaces.
		length, wanted := utf8.RuneCountInString(e.Value), len([]rune(text))
		return length == wanted || (e.Type != "password" && length >= len(essence(text)) && wanted > 0)
	}
	if strings.Join(strings.Fields(e.Value), " ") == strings.Join(strings.Fields(text), " ") {
		return true
	}
	return e.Type != "number" && essence(text) != "" && essence(e.Value) == essence(text) && decimals(e.Value) == decimals(text)
}

func essence(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '@' {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// decimals tells 12.50 from 1250, and -5 from 5, which differ only in punctuation.
func decimals(text string) (shape [2]bool) {
	cut := strings.LastIndexAny(text, ".,")
	return [2]bool{strings.HasPrefix(text, "-"), cut >= 0 && len(text)-cut <= 3 && strings.Count(text, ".") <= 1}
}

// Type replaces the text of a field, and reads it back.
func (p *Page) Type(ctx context.Context, e *Element, text string) error {
	if !e.IsTypable() {
		return Fail(e, protocol.Unsuited, "it does not take typed text")
	}
	letters := []rune(strings.ReplaceAll(text, "\r\n", "\n"))
	if e.Type != "textarea" && e.Type != "editor" {
		// In a one-line field, a line break would be Enter and send the form.
		letters = []rune(strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(string(letters)))
	}
	return p.act(ctx, e, func(e *Element) error {
		if _, err := p.locate(ctx, e, "aim"); err != nil {
			return err
		}
		before, err := p.Read(ctx, e)
		if err != nil {
			return err
		}
		// The last letter is a real key press, for pages that listen to keys. Masks may need every letter so.
		for _, keyed := range []int{min(1, len(letters)), len(letters)} {
			if err := p.enter(ctx, e, letters, keyed); err != nil {
				return err
			}
			now, err := p.Read(ctx, e)
			if err != nil || now.Holds(string(letters)) {
				return err
			}
			if e = now; len(letters) > maxKeyed {
				break
			}
		}
		// Half a value is worse than the old one. A secret's is not known, and an editor's has formatting.
		if !e.Is(protocol.Secret) && e.Type != "editor" {
			_ = p.enter(ctx, e, []rune(before.Value), 0)
		}
		return Fail(e, protocol.NotHeld, "it became %q", e.Value)
	})
}

func (p *Page) enter(ctx context.Context, e *Element, letters []rune, keyed int) error {
	err := p.Tab.Call(ctx, e.frame, "selectAll", e.target(), nil)
	if whole := letters[:len(letters)-keyed]; err == nil && len(whole) > 0 {
		err = p.Tab.Insert(ctx, e.frame, string(whole))
	} else if err == nil && (e.Value != "" || len(letters) == 0) {
		err = p.Tab.Key(ctx, e.frame, namedKeys()["backspace"])
	}
	for _, letter := range letters[len(letters)-keyed:] {
		if err != nil {
			break
		}
		if unicode.IsControl(letter) || letter > unicode.MaxASCII {
			err = p.Tab.Insert(ctx, e.frame, string(letter))
		} else {
			err = p.Tab.Key(ctx, e.frame, keyFor(letter))
		}
	}
	return err
}

// Assign sets a native date, time, colour or range input, which takes no ordinary keys.
func (p *Page) Assign(ctx context.Context, e *Element, value string) error {
	return p.set(ctx, e, "assign", protocol.Target{Text: value}, value)
}

// Choose selects the option at an index of a native select.
func (p *Page) Choose(ctx context.Context, e *Element, index int) error {
	return p.set(ctx, e, "choose", protocol.Target{Number: float64(index)}, e.Options[index])
}

func (p *Page) set(ctx context.Context, e *Element, method string, extra protocol.Target, want string) error {
	if err := p.call(ctx, e, method, extra, nil); err != nil {
		return err
	}
	var now protocol.Item
	// A choice may load another page, and then there is nothing to read.
	left, err := p.callUnlessLeaving(ctx, p.Tab.Counts(), e.frame, "read", e.target(), &now)
	if err == nil && !left && !strings.Contains("\n"+now.Value+"\n", "\n"+want+"\n") {
		return Fail(e, protocol.NotHeld, "it shows %q", now.Value)
	}
	return ctx.Err()
}

// Range reads a slider.
func (p *Page) Range(ctx context.Context, e *Element) (bounds protocol.Range, err error) {
	err = p.call(ctx, e, "range", protocol.Target{}, &bounds)
	return bounds, err
}

// Locale says how the browser and the page write dates.
func (p *Page) Locale(ctx context.Context) (locale protocol.Locale, err error) {
	err = p.Tab.Call(ctx, nil, "locale", nil, &locale)
	return locale, err
}
