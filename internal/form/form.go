// Package form fills a whole form from a profile: it finds the form, works out what each field asks for, writes, and reads back.
package form

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/words"
)

const (
	maxFields = 2000
	// reach is how many elements from a field its label may be.
	reach = 12
)

// ErrNoForm is returned for a page with nothing to fill.
var ErrNoForm = errors.New("there is no form on this page")

// Field is something that takes one value. A group of radio buttons is one field.
type Field struct {
	*page.Element
	facts protocol.FieldFacts
	// Kind is what the field asks for: mostly an autocomplete token. It is empty where that is unclear.
	Kind string
	// Caption is what a person would call the field.
	Caption string

	choices []choice
	radios  []*page.Element
	// near are the texts around the field that may be its label.
	near []clue
	// lead is the field before this one whose label it shares, if there is one.
	lead *Field
	// gap is the punctuation between the field and the one before.
	gap    string
	scores map[string]float64
	// parts are the fields that share one value with this one, itself included.
	parts []*Field
	// id tells the field from the others, and outlasts a new drawing of the page.
	id string
}

// choice is an option's text, and the value behind it.
type choice struct{ text, code string }

// Form is the fields that belong together, in reading order.
type Form struct {
	Fields []*Field
	// Origin is the address of the frame that holds the form.
	Origin   string
	language string
	hasFocus bool
	layout   *layout
}

func isFillable(e *page.Element) bool {
	return (e.IsField() && e.Role != "slider" && e.Type != "color" || e.Role == "radio") && !e.Is(protocol.Hidden)
}

// read lists a page's forms, with their fields classified by words.
func read(ctx context.Context, p *page.Page) (forms []*Form, err error) {
	snapshot, err := p.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	wanted, count := make([]bool, len(snapshot.Elements)), 0
	for i, e := range snapshot.Elements {
		if isFillable(e) {
			count++
			for j := max(0, i-reach); j < min(len(wanted), i+reach); j++ {
				wanted[j] = wanted[j] || snapshot.Elements[j].Document() == e.Document()
			}
		}
	}
	if count > maxFields {
		return nil, fmt.Errorf("this page has %d fields, and filling stops at %d", count, maxFields)
	}
	var documents []string
	byDocument := map[string][]*page.Element{}
	for i, e := range snapshot.Elements {
		if wanted[i] {
			if byDocument[e.Document()] == nil {
				documents = append(documents, e.Document())
			}
			byDocument[e.Document()] = append(byDocument[e.Document()], e)
		}
	}
	for _, document := range documents {
		facts, err := p.Survey(ctx, byDocument[document])
		if err != nil {
			return nil, err
		}
		forms = append(forms, group(newLayout(byDocument[document], facts))...)
	}
	for _, form := range forms {
		form.classify()
	}
	return forms, nil
}

// group sorts a document's fields into forms. Fields outside any form go by their dialog or landmark.
func group(l *layout) (forms []*Form) {
	type owner struct {
		form  int
		scope *page.Scope
	}
	byOwner, seen := map[owner]*Form{}, map[string]int{}
	for i, c := range l.cells {
		if !isFillable(c.Element) {
			continue
		}
		key := owner{form: c.facts.Form}
		if key.form == 0 {
			key.scope = c.Within("dialog", "alertdialog", "form", "search", "banner", "contentinfo", "navigation", "complementary")
		}
		form := byOwner[key]
		if form == nil {
			form = &Form{Origin: c.Origin, language: strings.ToLower(c.facts.Language), layout: l}
			byOwner[key], forms = form, append(forms, form)
		}
		form.hasFocus = form.hasFocus || c.Is(protocol.Focused)
		f := &Field{Element: c.Element, facts: c.facts}
		if c.Role == "radio" && form.joinRadio(f) {
			continue
		}
		for j, text := range c.Options[:min(len(c.Options), len(c.facts.Codes))] {
			f.choices = append(f.choices, choice{text, c.facts.Codes[j]})
		}
		f.id = cmp.Or(f.facts.Key, f.facts.ID, f.Name)
		seen[f.id]++
		f.id = fmt.Sprint(f.id, " ", seen[f.id])
		var before *Field
		if len(form.Fields) > 0 {
			before = form.Fields[len(form.Fields)-1]
		}
		l.label(f, i, before)
		form.Fields = append(form.Fields, f)
	}
	return forms
}

// joinRadio adds a radio button to its group. If it is the first, it makes f that group, and returns false.
func (form *Form) joinRadio(f *Field) bool {
	at := slices.IndexFunc(form.Fields, func(g *Field) bool {
		return g.radios != nil && g.facts.Key == f.facts.Key && (f.facts.Key != "" || g.Within("radiogroup", "group") == f.Within("radiogroup", "group"))
	})
	radio, whole := f.Element, f
	if at >= 0 {
		whole = form.Fields[at]
	} else {
		own := *radio
		own.Name, own.Label, own.Value, f.facts.Aside = "", "", "", ""
		f.Element = &own
	}
	whole.radios = append(whole.radios, radio)
	whole.choices = append(whole.choices, choice{radio.Title(), strings.Join(f.facts.Codes, "")})
	if whole.facts.Changed = whole.facts.Changed || f.facts.Changed; radio.Is(protocol.Checked) {
		whole.Value = cmp.Or(radio.Title(), "on")
	}
	return at >= 0
}

// choose returns the form that has the focus, or else the main one.
func choose(forms []*Form) (best *Form) {
	most := 0.0
	for _, form := range forms {
		weight, details := 0.0, 0
		for _, f := range form.Fields {
			switch {
			case f.facts.Concealed || f.Is(protocol.Disabled):
			case f.isDetail():
				weight, details = weight+1, details+1
			case f.Role == "searchbox":
				weight += 0.01
			default:
				weight += 0.2
			}
		}
		first := form.Fields[0]
		// Many pages put the focus in their search box.
		if form.hasFocus && (details > 0 || len(form.Fields) > 1 && weight > 0.3) {
			return form
		}
		if dialog := first.Within("dialog", "alertdialog"); dialog != nil && dialog.Modal {
			weight *= 100
		} else if first.Within("banner", "contentinfo", "navigation", "search") != nil {
			weight /= 2
		}
		if weight > most {
			best, most = form, weight
		}
	}
	return best
}

// isDetail reports whether the field asks for something that a profile may hold.
func (f *Field) isDetail() bool {
	return !slices.Contains([]string{"", never, secret, stranger, other, reading, fax, number, day, month, year}, f.Kind)
}

// isOpen reports whether the field may be written at all.
func (f *Field) isOpen() bool {
	isPicker := f.Role == "combobox" && f.Type != "select"
	return !f.facts.Concealed && f.Kind != never && f.Kind != secret && !f.Is(protocol.Disabled|protocol.Secret|protocol.Multiple) && (isPicker || !f.Is(protocol.ReadOnly))
}

// isUsers reports whether the field holds something that the user may have put there.
func (f *Field) isUsers() bool {
	switch {
	case f.choices != nil:
		return f.facts.Changed || f.Type == "" && f.Value != ""
	case compact(f.Value) == "" || f.isPrompt():
		return false
	case f.facts.Changed:
		// Some pages put the country's calling code in by script.
		return f.Kind != tel || f.Value[0] != '+' || len(compact(f.Value)) > 3
	}
	return (f.facts.Mirrored || f.Type == "") && !isSample(f.Value)
}

// isPrompt reports whether the field's text is only its own name, as pages did it before there were placeholders.
func (f *Field) isPrompt() bool {
	found := inLabel(f.Value)
	return len(found) == 1 && found[0].to == 0 && found[0].kind == f.Kind || compact(f.Value) == compact(f.Caption)
}

func isSample(text string) bool {
	tokens := split(text)
	for i := range tokens {
		if isListed("sample", tokens[i]) || isListed("sample", strings.Join(tokens[i:min(len(tokens), i+2)], "")) {
			return true
		}
	}
	return false
}

func (f *Field) isRequired() bool {
	return f.Is(protocol.Required) || strings.ContainsAny(f.Caption, "*＊") || f.lead != nil && f.parts != nil && f.lead.isRequired()
}

// name is the caption as a report shows it.
func (f *Field) name() string {
	return words.Clip(cmp.Or(strings.Trim(f.Caption, " *＊:："), strings.Join(words.OfMarkup(cmp.Or(f.facts.Key, f.facts.ID)), " "), f.Kind, "a field with no name"), 60)
}

// room is how many characters the field takes or, failing that, shows. It is 0 where the page does not say.
func (f *Field) room() int {
	if f.choices != nil {
		return 0
	}
	if f.facts.MaxLength > 0 && (f.facts.MaxLength <= 10 || f.facts.Size <= 1) {
		return f.facts.MaxLength
	}
	// A size of 1 leaves the width to the style sheet.
	if f.facts.Size == 1 {
		return 0
	}
	return f.facts.Size
}

func (f *Field) isShort() bool { return f.room() > 0 && f.room() <= 5 }
