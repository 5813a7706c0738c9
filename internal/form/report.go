package form

import (
	"fmt"
	"slices"
	"strings"

	"errand/internal/page"
	"errand/internal/profile"
	"errand/internal/words"
)

// Report is what came of a fill.
type Report struct {
	Filled  []Entry `json:"filled"`
	Missing []Gap   `json:"missing"`
	// Kept are fields that the user had filled, and Left are the password and card fields.
	Kept []string `json:"kept,omitempty"`
	Left []string `json:"left,omitempty"`
	// Errors are the page's objections to what was written.
	Errors []string `json:"errors,omitempty"`

	Origin string `json:"-"`
	// Next is the button that leads to the form's next page, if it has one.
	Next    *page.Element `json:"-"`
	changes map[string]change
}

// Entry is a field that holds its value. Source is the value's reference, or "request".
type Entry struct {
	Field  string `json:"field"`
	Value  string `json:"value"`
	Source string `json:"source"`
}

// Gap is a field that was not filled. Token is the profile field that would fill it, if any.
type Gap struct {
	Field    string `json:"field"`
	Token    string `json:"token,omitempty"`
	Required bool   `json:"required"`
	Reason   string `json:"reason"`
}

// change is a field's value before a fill and after it. isRead is set once after has been read from the page.
type change struct {
	before, after string
	isRead        bool
}

func (w write) entry() Entry { return Entry{w.field.name(), w.text, w.source} }

func (r *Report) set(id string, c change) {
	if r.changes == nil {
		r.changes = map[string]change{}
	}
	r.changes[id] = c
}

// note records a write that is about to be made.
func (r *Report) note(w write) {
	c, known := r.changes[w.field.id]
	if !known {
		c.before = w.field.Value
	}
	r.set(w.field.id, change{before: c.before, after: w.text})
}

// readBack records what the page made of the last writes.
func (r *Report) readBack(form *Form) {
	for _, f := range form.Fields {
		if c, known := r.changes[f.id]; known && !c.isRead {
			r.set(f.id, change{c.before, f.Value, true})
		}
	}
}

// wrote reports whether a field still holds what the fill put there.
func (r *Report) wrote(form *Form, f *Field) bool {
	if r == nil || r.Origin != form.Origin {
		return false
	}
	c, known := r.changes[f.id]
	return known && c.after == f.Value && c.after != c.before
}

// add lists a field as filled. Undoing goes back to before the earliest of the fills that wrote it.
func (r *Report) add(w write, now, earlier *Report) {
	r.Filled = append(r.Filled, w.entry())
	if w.field.facts.Complaint != "" {
		r.Errors = append(r.Errors, w.field.name()+": "+w.field.facts.Complaint)
	}
	c, known := now.changes[w.field.id]
	if earlier != nil && earlier.Origin == r.Origin {
		if old, was := earlier.changes[w.field.id]; was && !known {
			c, known = old, true
		} else if was && old.after == c.before {
			c.before = old.before
		}
	}
	if known {
		r.set(w.field.id, c)
	}
}

func (r *Report) miss(f *Field, reason string) {
	gap := Gap{Field: f.name(), Required: f.isRequired(), Reason: reason}
	if profile.IsToken(tokenOf(f.Kind)) {
		gap.Token = tokenOf(f.Kind)
	}
	isPart := len(f.parts) > 1 && f != f.parts[0] && len(r.Missing) > 0 && r.Missing[len(r.Missing)-1].Token == gap.Token
	if !isPart && !slices.Contains(r.Missing, gap) {
		r.Missing = append(r.Missing, gap)
	}
}

// Changes is how many fields the fill changed.
func (r *Report) Changes() int { return len(r.changes) }

// Needed lists the required fields that are missing.
func (r *Report) Needed() []Gap {
	return slices.DeleteFunc(slices.Clone(r.Missing), func(gap Gap) bool { return !gap.Required })
}

// Lines has a line for each field that is filled, with its value or else with where that came from.
func (r *Report) Lines(withValues bool) string {
	var lines []string
	for _, entry := range r.Filled {
		shown := "{" + entry.Source + "}"
		if withValues {
			shown = words.Clip(strings.ReplaceAll(entry.Value, "\n", ", "), 80)
		}
		lines = append(lines, entry.Field+": "+shown)
	}
	return strings.Join(lines, "\n")
}

// Remarks says what is missing, left alone or refused. It holds no value, so that it can go into a trace.
func (r *Report) Remarks() string {
	var lines, missing []string
	for _, gap := range r.Missing {
		missing = append(missing, fmt.Sprintf("%s (%s%s)", gap.Field, map[bool]string{true: "required; "}[gap.Required], gap.Reason))
	}
	add := func(heading string, items []string) {
		if len(items) > 0 {
			lines = append(lines, heading+": "+strings.TrimSuffix(strings.Join(items, ", "), ".")+".")
		}
	}
	add("Missing", missing)
	add("Kept as you had it", r.Kept)
	add("Left for you", r.Left)
	add("The page objects to", r.Errors)
	return strings.Join(lines, "\n")
}

// String sums the fill up, without values.
func (r *Report) String() string {
	var names []string
	for _, entry := range r.Filled {
		names = append(names, entry.Field)
	}
	summary := "Filled no fields."
	if len(names) > 0 {
		summary = fmt.Sprintf("Filled %d %s: %s.", len(names), map[bool]string{true: "field", false: "fields"}[len(names) == 1], strings.Join(slices.Compact(names), ", "))
	}
	return strings.TrimSpace(summary + "\n" + r.Remarks())
}
