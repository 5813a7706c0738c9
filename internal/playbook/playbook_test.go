package playbook

import (
	"slices"
	"strings"
	"testing"

	"errand/e2e/rig"
	"errand/internal/embed"
)

const head = "name: claim\ndescription: File a claim\n"

func TestStepsAreKeptWhole(t *testing.T) {
	text := head + "inputs: [merchant]\nsteps:\n  # first\n  - type \"{merchant}\" into Merchant\n  - 'click Order #12' # note\n"
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		p, err := Parse([]byte(saved))
		if err != nil || !slices.Equal(texts(p), []string{`type "{merchant}" into Merchant`, "click Order #12"}) || p.Inputs[0] != "merchant" {
			t.Errorf("got %+v, %v", p, err)
		}
	}
}

func TestBadPlaybooksNameTheirFault(t *testing.T) {
	for text, want := range map[string]string{
		"": "needs a name", "name: a\n": "description", head: "guidance or steps", head + "advice: x": "advice",
		head + "version: 2\nnew: x": "version 2", head + "guidance: x\ntools: [fly]": `"fly"`, head + "steps:\n- click Order #12": "line 4: YAML cuts",
		head + "steps:\n- type \"a: b\" into C": "colon", strings.Repeat("#", MaxSize+1): "at most",
		head + "steps:\n- click Save\n- tap Save": "line 5: \"tap Save\" is not a step", head + "steps:\n- type \"{x}\" into Y": "line 4: {x} is not an input",
		head + "inputs: [x]\nsteps:\n- type {x} into Y": "double quotes", head + "steps:\n\t- back": "line 4: found character that cannot start any token. Indent with spaces",
		head + "steps: back": "line 3: `steps` must be a list", head + "Steps: [back]": `line 3: a playbook has no key "Steps"`,
		head + "steps: [back]\n---\nname: b": "line 4: a second document", head + "steps:\n- open https://a.org/{profile.email}": "only be typed or selected",
		head + "steps: [back]\ndefaults: {x: 1}": `line 4: "x" is not an input`, head + "steps:\n- screenshot \"a.png\"": "file name",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: want %q, got %v", text, want, err)
		}
	}
}

func TestTheNearestPlaybookIsPreselected(t *testing.T) {
	if err := rig.UseBuiltRuntime(); err != nil {
		t.Fatal(err)
	}
	var embedder embed.Embedder
	for request, want := range map[string]string{
		"sign me up with my usual details": "forms", "update my billing address": "forms", "search for a cheap tent": "search",
		"which row has the highest total?": "reading", "summarise this article": "reading", "forward the last email from Bo to Cy": "mail",
		"close the other tab": "tabs", "move the volume slider to 40": "widgets", "pick next Tuesday in the calendar": "widgets", "zebra": "",
	} {
		if got, err := BuiltIn().Nearest(t.Context(), &embedder, request); err != nil || got != BuiltIn().Named(want) {
			t.Errorf("%q: want %q, got %+v, %v", request, want, got, err)
		}
	}
}

func texts(p *Playbook) (lines []string) {
	for _, line := range p.Steps {
		lines = append(lines, line.Text)
	}
	return lines
}
