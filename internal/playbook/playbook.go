// Package playbook reads playbooks: guidance and tools that a model gets on demand, steps to replay, or both.
package playbook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"go.yaml.in/yaml/v3"

	"errand/internal/step"
	"errand/internal/tool"
)

const (
	version = 1
	maxSize = 1 << 20
)

// Playbook is one YAML file.
type Playbook struct {
	Version     int
	Name        string
	Description string

	Guidance string
	// Tools are offered beside the core ones, in this order, while there is room.
	Tools    []step.Action
	Examples []Example

	Inputs []string
	Steps  []Line
}

// Example is a worked turn: a task, a little of a page, and the right reply.
// Its elements have high numbers, so that a model which copies one does not hit a real element.
type Example struct{ Task, Page, Reply string }

// Line is a step as it was written, with its inputs not yet put in.
type Line string

// UnmarshalYAML refuses a step that YAML has cut, since what is left would act on something else.
func (l *Line) UnmarshalYAML(node *yaml.Node) error {
	isQuoted := node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
	switch {
	case node.Kind != yaml.ScalarNode:
		return fmt.Errorf("line %d: a step must be one text. If it holds a colon, put it in single quotes", node.Line)
	case node.LineComment != "" && !isQuoted:
		return fmt.Errorf("line %d: YAML cuts this step at %q. Put the step in single quotes", node.Line, node.LineComment)
	}
	*l = Line(node.Value)
	return nil
}

var validName = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)

// Parse reads and checks a playbook.
func Parse(data []byte) (*Playbook, error) {
	if len(data) > maxSize {
		return nil, fmt.Errorf("a playbook may have at most %d bytes; this one has %d", maxSize, len(data))
	}
	p := &Playbook{Version: version}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err := decoder.Decode(p)
	switch {
	case p.Version != version:
		return nil, fmt.Errorf("the playbook has version %d, and this Errand reads version %d", p.Version, version)
	case err != nil && !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("the playbook cannot be read: %w", err)
	case !validName.MatchString(p.Name):
		return nil, errors.New("a playbook needs a name that begins with a letter, and has only letters, digits, - and _")
	case p.Description == "":
		return nil, fmt.Errorf("the playbook %s needs a description", p.Name)
	case p.Guidance == "" && len(p.Steps) == 0:
		return nil, fmt.Errorf("the playbook %s needs guidance or steps", p.Name)
	}
	for _, name := range p.Tools {
		if tool.Named(name).Name == "" {
			return nil, fmt.Errorf("the playbook %s names a tool %q, which there is not", p.Name, name)
		}
	}
	return p, nil
}
