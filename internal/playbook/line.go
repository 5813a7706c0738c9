package playbook

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"errand/internal/step"
)

// profileSpace begins a reference to the profile, such as {profile.email}.
const profileSpace = "profile."

// reference also matches one in double braces, which stands for itself in single ones.
var reference = regexp.MustCompile(`\{\{` + referent + `\}\}|\{` + referent + `\}`)

const referent = `(?:profile\.[^{}"]+|` + namePattern + `)`

// Line is a step as it was written, with its inputs not yet put in.
type Line struct {
	Text    string
	command step.Command
	number  int
}

// UnmarshalYAML refuses a step that YAML has cut, since what is left would act on something else.
func (l *Line) UnmarshalYAML(node *yaml.Node) error {
	switch {
	case node.Kind != yaml.ScalarNode:
		return fmt.Errorf("line %d: a step must be one text. If it holds a colon, put it in single quotes", node.Line)
	case node.LineComment != "" && node.Style == 0:
		return fmt.Errorf("line %d: YAML cuts this step at %q. Put the step in single quotes, or the comment on a line of its own", node.Line, node.LineComment)
	}
	*l = Line{Text: strings.TrimSpace(node.Value), number: node.Line}
	return nil
}

// MarshalYAML implements yaml.Marshaler.
func (l Line) MarshalYAML() (any, error) { return l.Text, nil }

// unchecked are the steps whose value can be judged only once its inputs are in.
var unchecked = regexp.MustCompile(`^(?i:(open|press)) +"?([^\s"]*\{[^\s"]*)"?$`)

func (l *Line) parse(inputs []string) error {
	var ok bool
	if parts := unchecked.FindStringSubmatch(l.Text); parts != nil {
		l.command.Step = step.Step{Action: step.Action(strings.ToLower(parts[1])), Value: parts[2]}
	} else if l.command, ok = step.Parse(l.Text); !ok {
		return fmt.Errorf(`%q is not a step. Write one command, with its value in double quotes: click TARGET, type "TEXT" into TARGET, select "OPTION" in TARGET, check TARGET, press KEY, open URL or expect "TEXT"`, l.Text)
	}
	s := l.command.Step
	if s.Action == step.Screenshot && s.Value != "" {
		return errors.New("a playbook cannot choose where a screenshot is written. Leave out the file name")
	}
	for i, text := range []string{s.Details, s.Value, s.Target.Words, s.Onto.Words} {
		for _, name := range references(text) {
			switch isProfile := strings.HasPrefix(name, profileSpace); {
			case isProfile && i > 0 && (i > 1 || !isEntry(s.Action)):
				return fmt.Errorf("{%s} can only be typed or selected. Use an input here", name)
			case !isProfile && !slices.Contains(inputs, name):
				return fmt.Errorf("{%[1]s} is not an input. Add it to `inputs`, or write {{%[1]s}} to mean those characters", name)
			}
		}
	}
	return nil
}

func isEntry(action step.Action) bool { return action == step.Type || action == step.Select }

func references(text string) (names []string) {
	expand(text, func(name string) string {
		names = append(names, name)
		return ""
	})
	return names
}

// expand puts values in for references, in one pass, so that a value is never read as one.
func expand(text string, value func(name string) string) string {
	return reference.ReplaceAllStringFunc(text, func(written string) string {
		inner := written[1 : len(written)-1]
		if inner[0] == '{' {
			return inner
		}
		return value(inner)
	})
}

// literal writes a text so that expand gives it back.
func literal(text string) string { return reference.ReplaceAllString(text, "{$0}") }
