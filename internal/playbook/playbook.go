// Package playbook reads and keeps playbooks: guidance and tools that a model gets on demand, steps to replay, or both.
package playbook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"errand/internal/landmark"
	"errand/internal/step"
	"errand/internal/tool"
)

const (
	version = 1
	// MaxSize is the most bytes of a playbook's file.
	MaxSize = 1 << 20
	// MaxSteps is the most steps of a playbook.
	MaxSteps = 500
)

// Playbook is one YAML file.
type Playbook struct {
	Version     int
	Name        string
	Description string `yaml:",omitempty"`

	Guidance string `yaml:",omitempty"`
	// Tools are offered beside the core ones, in this order, while there is room.
	Tools    []step.Action `yaml:",omitempty"`
	Examples []Example     `yaml:",omitempty"`

	// Start is the address of the page on which the steps begin.
	Start  string `yaml:",omitempty"`
	Inputs Names  `yaml:",omitempty,flow"`
	// Secrets are the inputs that are never stored or shown.
	Secrets  Names             `yaml:",omitempty,flow"`
	Defaults map[string]string `yaml:",omitempty"`
	Steps    []Line            `yaml:",omitempty"`
	// Targets holds what was seen of each step's element, under the words by which the step names it.
	Targets map[string]landmark.Landmark `yaml:",omitempty"`
}

// Example is a worked turn: a task, a little of a page, and the right reply.
// Its elements have high numbers, so that a model which copies one does not hit a real element.
type Example struct{ Task, Page, Reply string }

// Names is a list, which people also write without its brackets.
type Names []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (n *Names) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*n = strings.Fields(strings.ReplaceAll(node.Value, ",", " "))
	} else if node.Decode((*[]string)(n)) != nil {
		return fmt.Errorf("line %d: this must be a list of names, such as [merchant, kind]. Values go under `defaults`", node.Line)
	}
	return nil
}

const namePattern = `\pL[\pL\pN_-]{0,59}`

var validName = regexp.MustCompile("^" + namePattern + "$")

const nameRule = "begins with a letter, and has at most 60 letters, digits, - and _"

// Parse reads and checks a playbook.
func Parse(data []byte) (*Playbook, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("a playbook may have at most %d bytes", MaxSize)
	}
	p := &Playbook{Version: version}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err := decoder.Decode(p)
	// Only the tree knows on which line each key stands.
	var tree, next yaml.Node
	_ = yaml.Unmarshal(data, &tree)
	if err == nil {
		err = decoder.Decode(&next)
	}
	switch {
	case p.Version != version:
		return nil, faultAt(&tree, "version", "the playbook has version %d, and this Errand reads version %d. Upgrade Errand", p.Version, version)
	case err != nil && !errors.Is(err, io.EOF):
		return nil, explain(err)
	case len(next.Content) > 0 && next.Content[0].Tag != "!!null":
		return nil, fmt.Errorf("line %d: a second document begins. Give each playbook a file of its own", next.Line)
	}
	if err := p.check(&tree); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Playbook) check(tree *yaml.Node) error {
	switch {
	case !validName.MatchString(p.Name):
		return faultAt(tree, "name", "a playbook needs a name that %s, such as `name: claim`", nameRule)
	case p.Description == "" && len(p.Steps) == 0:
		return faultAt(tree, "description", "the playbook %s needs a description, and guidance or steps", p.Name)
	case p.Guidance == "" && len(p.Steps) == 0:
		return faultAt(tree, "steps", "the playbook %s needs guidance or steps", p.Name)
	case len(p.Steps) > MaxSteps:
		return faultAt(tree, "steps", "a playbook may have at most %d steps; this one has %d. Split it", MaxSteps, len(p.Steps))
	case p.Start != "" && step.Address(p.Start) == "":
		return faultAt(tree, "start", "%q is not a web address. Write one such as https://example.org/claims", p.Start)
	}
	for _, name := range p.Tools {
		if tool.Named(name).Name == "" {
			return faultAt(tree, "tools", "the playbook %s names a tool %q, which there is not", p.Name, name)
		}
	}
	for i, name := range p.Inputs {
		if !validName.MatchString(name) || slices.Contains(p.Inputs[:i], name) {
			return faultAt(tree, "inputs", "the input %q needs a name of its own that %s", name, nameRule)
		}
	}
	for _, name := range p.Secrets {
		if !slices.Contains(p.Inputs, name) {
			return faultAt(tree, "secrets", "%q is not an input. Add it to `inputs`", name)
		}
	}
	for name := range p.Defaults {
		if !slices.Contains(p.Inputs, name) {
			return faultAt(tree, "defaults", "%q is not an input. Add it to `inputs`", name)
		}
	}
	for i := range p.Steps {
		if err := p.Steps[i].parse(p.Inputs); err != nil {
			return fmt.Errorf("line %d: %w", p.Steps[i].number, err)
		}
	}
	return nil
}

// faultAt is an error on the line of a key, or on the first if the key is missing.
func faultAt(tree *yaml.Node, key, format string, args ...any) error {
	line := 1
	for _, document := range tree.Content {
		for i := 0; i < len(document.Content); i += 2 {
			if document.Content[i].Value == key {
				line = document.Content[i].Line
			}
		}
	}
	return fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
}

// fixes turn the YAML library's errors into advice. The first that fits is used.
var fixes = []struct {
	cause  *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`field (.*) not found in type playbook.Playbook`), `a playbook has no key "$1". Its keys are name, description, start, inputs, secrets, defaults, steps and targets, in lower case`},
	{regexp.MustCompile(`field (.*) not found in type .*`), `there is no key "$1" here. Remove it`},
	{regexp.MustCompile(`cannot unmarshal .* into \[\]playbook.Line`), "`steps` must be a list. Begin each step's line with a dash and a space"},
	{regexp.MustCompile(`cannot unmarshal .* into playbook.Playbook`), "this is not a playbook. One begins with a line such as `name: claim`"},
	{regexp.MustCompile(`cannot unmarshal .* into int`), "this must be a whole number, without quotes"},
	{regexp.MustCompile(`cannot unmarshal .* into string`), "this must be one text. Put it in single quotes"},
	{regexp.MustCompile(`cannot unmarshal .*`), "this has the wrong form. `errand playbook show` of a saved playbook has an example"},
	{regexp.MustCompile(`mapping key .* already defined.*`), "$0. Keep one of the two"},
	{regexp.MustCompile(`found (a tab|character that cannot start).*`), "$0. Indent with spaces, not tabs, and put a text that begins with a sign in single quotes"},
	{regexp.MustCompile(`(invalid|incomplete) .*(UTF|Unicode).*|control characters.*`), "the file is not UTF-8 text. Save it as UTF-8"},
	{regexp.MustCompile(`(mapping values|did not find|could not find|found unexpected|found unknown|block sequence).*`), "$0. On this line or the next few, check the indentation, close every quote and bracket, and put a text with a colon in single quotes"},
}

func explain(err error) error {
	text := strings.TrimPrefix(err.Error(), "yaml: ")
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		text = typeErr.Errors[0]
	}
	// The library names no line for a fault on the first.
	if strings.HasPrefix(text, "found") || strings.HasPrefix(text, "did not") || strings.HasPrefix(text, "mapping") {
		text = "line 1: " + text
	}
	for _, fix := range fixes {
		if fix.cause.MatchString(text) {
			return errors.New(fix.cause.ReplaceAllString(text, fix.advice))
		}
	}
	return errors.New(text)
}

// YAML writes the playbook as a file.
func (p *Playbook) YAML() ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(p), encoder.Close())
	return text.Bytes(), err
}
