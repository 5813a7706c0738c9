package playbook

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"errand/internal/landmark"
	"errand/internal/step"
	"errand/internal/words"
)

// drafter writes a Take down.
type drafter struct {
	*Playbook
	// inputOf names the input that each folded value became.
	inputOf map[string]string
}

// Draft makes a playbook of a take. Entered values become inputs, in the steps and in the request that describes them.
func Draft(name, request string, take Take) ([]byte, error) {
	if len(take.Deeds) == 0 {
		return nil, errors.New("nothing was done on the page, so there are no steps to save")
	}
	if err := CheckName(name); err != nil {
		return nil, err
	}
	d := drafter{&Playbook{Version: version, Name: name, Defaults: map[string]string{}, Targets: map[string]landmark.Landmark{}}, map[string]string{}}
	if take.Deeds[0].Action != step.Open {
		d.Start = take.Start
	}
	var details []string
	for _, deed := range take.Deeds {
		if deed.IsDetail {
			details = append(details, literal(deed.Target.Name)+": "+d.value(deed))
			continue
		}
		s := step.Step{Action: deed.Action, Details: strings.Join(details, "\n")}
		details = nil
		s.Target, s.Onto = d.target(deed.Target), d.target(deed.Onto)
		s.Value = d.value(deed)
		d.Steps = append(d.Steps, Line{Text: s.String()})
	}
	d.Description = d.describe(request)
	return d.YAML()
}

func (d drafter) value(deed Deed) string {
	switch {
	case deed.Profile != "":
		return "{" + profileSpace + deed.Profile + "}"
	case deed.Target == nil || !deed.Secret && deed.Action != step.Upload && (!isEntry(deed.Action) || deed.Value == ""):
		return literal(deed.Value)
	}
	label := deed.Target.Name
	if deed.Action == step.Select && words.Fold(label) == words.Fold(deed.Value) {
		// The target is the option itself.
		return literal(deed.Value)
	}
	parts := slices.DeleteFunc(words.Split(label), func(word string) bool { return words.Filler.Has(word) && word != "name" && word != "number" })
	base := strings.Join(parts[:min(len(parts), 3)], "_")
	if !validName.MatchString(base + "_99") {
		base = "value"
	}
	name := base
	for n := 2; slices.Contains(d.Inputs, name); n++ {
		name = fmt.Sprint(base, "_", n)
	}
	if d.Inputs = append(d.Inputs, name); deed.Secret || isSecretName(name) {
		d.Secrets = append(d.Secrets, name)
	} else if deed.Value != "" {
		d.Defaults[name], d.inputOf[words.Fold(deed.Value)] = deed.Value, name
	}
	return "{" + name + "}"
}

var plainWords = regexp.MustCompile(`^[\pL\pN{][\pL\pN\pM {}_'&/-]*$`)

// target names an element for people, and files its landmark under that name.
func (d drafter) target(seen *landmark.Landmark) step.Target {
	if seen == nil {
		return step.Target{}
	}
	mark := seen.Rewritten(literal)
	// What was searched for, and then picked by name, follows the input.
	for _, text := range []*string{&mark.Name, &mark.Row} {
		if input := d.inputOf[words.Fold(*text)]; input != "" && words.Fold(*text) != "" {
			*text = "{" + input + "}"
		}
	}
	quoted := func(text string) string {
		texts := strings.Fields(strings.ToLower(text))
		if plainWords.MatchString(text) && !slices.Contains([]string{"on", "over", "to", "the"}, texts[0]) && !slices.Contains(texts, "onto") {
			return text
		}
		return `"` + step.Escape(text) + `"`
	}
	base := quoted(cmp.Or(mark.Name, strings.TrimSpace(strings.Join(words.OfMarkup(strings.Join(mark.Clues, " ")), " ")+" "+mark.Role)))
	if mark.Row != "" {
		base += " for " + quoted(mark.Row)
	}
	text := base
	for n := 2; d.Targets[text].Role != "" && !reflect.DeepEqual(d.Targets[text], mark); n++ {
		text = fmt.Sprintf("%s (%d)", base, n)
	}
	d.Targets[text] = mark
	return step.Target{Words: text}
}

var secretReference = regexp.MustCompile(`\{\{secret\d+\}\}`)

// describe turns the request into a pattern that later requests can match.
func (d drafter) describe(request string) string {
	text := literal(strings.Join(strings.Fields(request), " "))
	if len(d.Secrets) == 1 {
		text = secretReference.ReplaceAllLiteralString(text, "{"+d.Secrets[0]+"}")
	}
	for _, name := range slices.SortedFunc(maps.Keys(d.Defaults), func(a, b string) int { return cmp.Or(len(d.Defaults[b])-len(d.Defaults[a]), cmp.Compare(a, b)) }) {
		whole, err := regexp.Compile(`(?i)(^|[^\pL\pN{_])` + regexp.QuoteMeta(words.Clip(d.Defaults[name], maxMatched)) + `($|[^\pL\pN}_])`)
		if err != nil {
			continue
		}
		if at := whole.FindStringSubmatchIndex(text); at != nil {
			text = text[:at[3]] + "{" + name + "}" + text[at[4]:]
		}
	}
	return words.Clip(text, maxMatched)
}
