package playbook

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"errand/internal/landmark"
	"errand/internal/profile"
	"errand/internal/step"
	"errand/internal/words"
)

// Values are the values of inputs, by name.
type Values map[string]string

// Cue is a step that is ready to be replayed.
type Cue struct {
	step.Command
	// Mark and OntoMark are nil for a step that was written by hand.
	Mark, OntoMark *landmark.Landmark
	// Named are the values that were put into the step's target. They must be on the page word for word.
	Named []string
}

func isSecretName(name string) bool { return words.Class("secret").Occurs(words.OfMarkup(name)) }

// IsSecret reports whether an input's value must be neither stored nor shown.
func (p *Playbook) IsSecret(input string) bool {
	return slices.Contains(p.Secrets, input) || isSecretName(input)
}

// Input returns the input that a key or a column's heading means, or "".
func (p *Playbook) Input(key string) string {
	if slices.Contains(p.Inputs, key) {
		return key
	}
	joined := func(text string) string { return strings.Join(words.Split(text), "") }
	for _, name := range p.Inputs {
		if joined(name) == joined(key) {
			return name
		}
	}
	return ""
}

// Read takes values from texts of the form KEY=VALUE.
func (p *Playbook) Read(settings []string) (Values, error) {
	values := Values{}
	for i, setting := range settings {
		key, value, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, fmt.Errorf("value %d has no key: write KEY=VALUE", i+1)
		}
		if p.Input(key) == "" {
			return nil, fmt.Errorf("the playbook %s has no input %q. Its inputs: %s", p.Name, key, cmp.Or(strings.Join(p.Inputs, ", "), "none"))
		}
		values[p.Input(key)] = value
	}
	return values, nil
}

// Opens reports whether the first step opens a page, so that it does not matter where the tab is.
func (p *Playbook) Opens() bool { return len(p.Steps) > 0 && p.Steps[0].command.Action == step.Open }

// Bind puts values, and those of the profile, into the parsed steps.
func (p *Playbook) Bind(ctx context.Context, values Values) (cues []Cue, err error) {
	if len(p.Steps) == 0 {
		return nil, fmt.Errorf("the playbook %s has guidance for a model, and no steps to replay", p.Name)
	}
	book := sync.OnceValues(func() (*profile.Book, error) { return profile.Open(ctx) })
	value := func(name string) string {
		field, isProfile := strings.CutPrefix(name, profileSpace)
		if !isProfile {
			return values[name]
		}
		opened, openErr := book()
		if err = cmp.Or(err, openErr); openErr != nil {
			return ""
		}
		held, ok := opened.Value(field)
		if !ok {
			err = fmt.Errorf("the playbook needs {%s}, which your profile does not hold. Add it under Profile, or make it an input", name)
		}
		return held
	}
	for _, line := range p.Steps {
		cues = append(cues, p.cue(line, value))
	}
	return cues, err
}

func (p *Playbook) cue(line Line, value func(string) string) Cue {
	c := Cue{Command: line.command}
	bind := func(target *step.Target) *landmark.Landmark {
		mark, isMarked := p.Targets[target.Words]
		target.Words = expand(target.Words, func(name string) string {
			c.Named = append(c.Named, value(name))
			return value(name)
		})
		if !isMarked {
			return nil
		}
		return new(mark.Rewritten(func(text string) string {
			return expand(text, func(name string) string {
				if !slices.Contains(p.Inputs, name) {
					return ""
				}
				return value(name)
			})
		}))
	}
	c.Mark, c.OntoMark = bind(&c.Target), bind(&c.Onto)
	// A line break would begin another field's value.
	c.Details = expand(c.Details, func(name string) string { return strings.Join(strings.Fields(value(name)), " ") })
	// In an address, a value is one part of it, unless the address begins with it.
	isPart := c.Action == step.Open && !strings.HasPrefix(c.Value, "{")
	c.Value = expand(c.Value, func(name string) string {
		if isPart {
			return strings.ReplaceAll(url.QueryEscape(value(name)), "+", "%20")
		}
		return value(name)
	})
	return c
}
