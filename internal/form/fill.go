package form

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/page"
	"errand/internal/profile"
	"errand/internal/protocol"
	"errand/internal/widget"
)

// maxRounds bounds the fields that appear only after others are filled.
const maxRounds = 8

// Filler fills one form.
type Filler struct {
	widget.Hands
	Source *Source
	// Approve is asked before anything is written into the frame at an address.
	Approve func(ctx context.Context, origin string) error
	// Clarify asks a model which of the kinds each label means. It may be nil, and answers "" for none.
	Clarify func(ctx context.Context, labels, kinds []string) ([]string, error)
	// Earlier is the last fill of this tab. What it wrote is not the user's, and may be replaced.
	Earlier *Report

	// anchors are the fields of the form that was chosen, and clarified is the model's answer for each label.
	anchors   map[string]bool
	clarified map[string]string
}

// write is a value on its way into a field.
type write struct {
	field *Field
	// text is the value, or the text of the option whose index is option.
	text, source string
	option       int
}

func (w write) isHeld() bool {
	if w.field.radios != nil {
		return w.field.radios[w.option].Is(protocol.Checked)
	}
	if w.field.Type == "select" {
		return w.field.Value == w.text
	}
	held, wanted := profile.Digits(w.field.Value), profile.Digits(w.text)
	// A phone's mask may add or drop the country's code.
	return w.field.Holds(w.text) || w.field.Kind == tel && min(len(held), len(wanted)) >= 9 && (strings.HasSuffix(held, wanted) || strings.HasSuffix(wanted, held))
}

func (f *Field) isNative() bool {
	return f.Type != "" && f.Type != "editor" && (f.Type == "select" || !f.Is(protocol.ReadOnly) && !(f.Role == "combobox" && f.isListed()))
}

// isListed reports whether a field's value must be one of a list's, as opposed to free text with suggestions.
func (f *Field) isListed() bool {
	return f.Is(protocol.Suggests|protocol.Collapsed) && slices.Contains([]string{country, state, sex, title, telCode, "bday-day", "bday-month", "bday-year"}, f.Kind)
}

// see reads the form: the one chosen before, or else the one that the user means.
func (fl *Filler) see(ctx context.Context) (*Form, error) {
	forms, err := read(ctx, fl.Page)
	if err != nil {
		return nil, err
	}
	if fl.anchors != nil {
		forms = slices.DeleteFunc(forms, func(form *Form) bool {
			return !slices.ContainsFunc(form.Fields, func(f *Field) bool { return fl.anchors[form.Origin+f.id] })
		})
	}
	form := choose(forms)
	if form == nil {
		return nil, ErrNoForm
	}
	if fl.anchors == nil {
		fl.anchors, fl.clarified = map[string]bool{}, map[string]string{}
		for _, f := range form.Fields {
			fl.anchors[form.Origin+f.id] = true
		}
	}
	return form, nil
}

// understand is see, with the slower means for what words left unclear.
func (fl *Filler) understand(ctx context.Context) (*Form, error) {
	form, err := fl.see(ctx)
	if err != nil {
		return nil, err
	}
	form.classifyByMeaning(ctx, fl.Embedder)
	var labels, kinds []string
	for _, f := range form.unclear() {
		if _, asked := fl.clarified[f.name()]; !asked && fl.Clarify != nil && fl.Source.lookUp(ctx, fl.Embedder, form, f).spellings == nil {
			labels, fl.clarified[f.name()] = append(labels, f.name()), ""
		}
	}
	for _, field := range profile.Fields {
		if fl.Source.Profile.Get(field.Token) != "" && !slices.ContainsFunc(form.Fields, func(f *Field) bool { return tokenOf(f.Kind) == field.Token }) {
			kinds = append(kinds, field.Token)
		}
	}
	if len(labels) > 0 && len(kinds) > 0 {
		answers, err := fl.Clarify(ctx, labels, kinds)
		if err != nil {
			return nil, err
		}
		for i, kind := range answers {
			fl.clarified[labels[i]] = kind
		}
	}
	for _, f := range form.unclear() {
		form.guess(f, fl.clarified[f.name()])
	}
	return form, nil
}

// plan decides on each field. The report has all but what is filled.
func (fl *Filler) plan(ctx context.Context, form *Form, earlier ...*Report) (writes []write, report *Report) {
	report = &Report{Filled: []Entry{}, Missing: []Gap{}, Origin: form.Origin}
	for _, f := range form.Fields {
		if !f.isOpen() {
			if f.Kind == secret && !f.facts.Concealed && f.Value == "" {
				report.Left = append(report.Left, f.name())
			}
			continue
		}
		found := fl.Source.lookUp(ctx, fl.Embedder, form, f)
		w, reason := write{field: f, source: found.source, option: -1}, ""
		switch {
		case found.spellings == nil:
			reason = "not in the profile"
		case found.spellings[0] == "":
			continue
		case f.choices != nil:
			if w.option = f.optionFor(found.spellings, fl.Source.Profile.Phone().Region); w.option < 0 {
				reason = "none of its options fits"
			} else {
				w.text = f.choices[w.option].text
			}
		default:
			if at := slices.IndexFunc(found.spellings, f.accepts); at < 0 {
				reason = "the value does not fit its length or format"
			} else {
				w.text = found.spellings[at]
			}
		}
		isOurs := slices.ContainsFunc(earlier, func(r *Report) bool { return r.wrote(form, f) })
		switch {
		case f.isUsers() && !isOurs:
			report.Kept = append(report.Kept, f.name())
		case reason == "":
			writes = append(writes, w)
		case found.spellings != nil || f.isBlank() && (f.isRequired() || f.isDetail() && !isExtra(f.Kind) || f.Kind == "" && f.Caption != "" && f.choices == nil):
			report.miss(f, reason)
		}
	}
	return writes, report
}

// isExtra is true of details that most people have none of.
func isExtra(kind string) bool {
	return slices.Contains([]string{line2, line3, middle, telExtension, "honorific-suffix"}, kind)
}

func (f *Field) isBlank() bool {
	if f.Type == "select" {
		return len(f.choices) == 0 || f.Value == f.choices[0].text && (f.choices[0].code == "" || isSample(f.Value) || compact(f.Value) == "" || f.isPrompt()) || f.Value == ""
	}
	return compact(f.Value) == "" || !f.isUsers() && (f.isPrompt() || isSample(f.Value))
}

// Preview says what Fill would write now, and touches nothing.
func (fl *Filler) Preview(ctx context.Context) (*Report, error) {
	form, err := fl.understand(ctx)
	if err != nil {
		return nil, err
	}
	writes, report := fl.plan(ctx, form, fl.Earlier)
	for _, w := range writes {
		report.Filled = append(report.Filled, w.entry())
	}
	return report, nil
}

// Fill writes and reads back, in rounds, until no field is left that it can fill. Even with an error, the report can be undone.
func (fl *Filler) Fill(ctx context.Context) (*Report, error) {
	done, tries := &Report{Filled: []Entry{}, Missing: []Gap{}}, map[string]int{}
	for round := 0; ; round++ {
		form, err := fl.understand(ctx)
		if err == nil && round == 0 {
			err = fl.Approve(ctx, form.Origin)
		}
		if errors.Is(err, ErrNoForm) && round > 0 {
			err = errors.New("the form went away while it was being filled")
		}
		if err != nil {
			return done, err
		}
		done.Origin = form.Origin
		done.readBack(form)
		writes, report := fl.plan(ctx, form, fl.Earlier, done)
		var due []write
		for _, w := range writes {
			isPicked := !w.field.isNative() && tries[w.field.id] == picked
			switch {
			case w.isHeld() || isPicked:
				report.add(w, done, fl.Earlier)
			case tries[w.field.id] < 2 && round < maxRounds:
				due = append(due, w)
			default:
				report.miss(w.field, "the page did not take the value")
			}
		}
		if len(due) == 0 {
			report.Next = form.next()
			return report, nil
		}
		for _, w := range due {
			done.note(w)
		}
		if err := fl.writeAll(ctx, due, tries); err != nil {
			return done, err
		}
	}
}

// picked marks, in place of a count of tries, a custom widget that has shown its choice.
const picked = 100

// writeAll sets native fields in one call. Custom widgets, and fields that refused that, get real clicks and keys.
func (fl *Filler) writeAll(ctx context.Context, writes []write, tries map[string]int) error {
	since := fl.Tab.Counts()
	var quick []page.Assignment
	var slow []write
	for _, w := range writes {
		f := w.field
		if tries[f.id]++; !f.isNative() || tries[f.id] > 1 && f.choices == nil {
			slow = append(slow, w)
		} else if f.radios != nil {
			quick = append(quick, page.Assignment{Element: f.radios[w.option], Number: 1})
		} else {
			quick = append(quick, page.Assignment{Element: f.Element, Text: w.text, Number: max(0, w.option)})
		}
	}
	if err := fl.AssignAll(ctx, quick); err != nil {
		return err
	}
	for _, w := range slow {
		var err error
		if f := w.field; f.radios != nil {
			err = fl.Toggle(ctx, f.radios[w.option], true)
		} else {
			err = fl.Set(ctx, f.Element, fl.Source.inFull(f, w.text), !f.isNative() && f.Type != "editor")
		}
		// A failure in one field is reported with the rest, once it is read back.
		if _, isFields := errors.AsType[*page.Failure](err); err != nil && !isFields {
			return fmt.Errorf("%s: %w", w.field.name(), err)
		}
		if tries[w.field.id] = 2; err == nil && !w.field.isNative() {
			tries[w.field.id] = picked
		}
	}
	return fl.Settle(ctx, since)
}

// next is the button that leads to the form's next page, or nil.
func (form *Form) next() *page.Element {
	last := form.Fields[len(form.Fields)-1]
	elements := last.Snapshot().Elements
	for _, e := range elements[last.Index:min(len(elements), last.Index+2*reach)] {
		if e.IsControl() && !e.IsField() && !e.Is(protocol.Disabled) && isListed("next", e.Name) {
			return e
		}
	}
	return nil
}
