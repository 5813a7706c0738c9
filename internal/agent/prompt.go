package agent

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/plan"
	"errand/internal/step"
	"errand/internal/tool"
	"errand/internal/view"
	"errand/internal/words"
)

//go:embed system.txt
var systemPrompt string

// SystemPrompt begins every step's prompt, so a model can read it ahead of need.
func SystemPrompt() string { return systemPrompt }

// Sizes in bytes.
const (
	minView = 300
	// maxView keeps a large window from making every step slow.
	maxView  = 6000
	maxFacts = 1200
	// A prompt with less room than this goes without a playbook's guidance, or its examples.
	guidanceRoom, examplesRoom = 2000, 3500
	// maxQuote is the most characters of a quoted text that a model reads. The host types the whole.
	maxQuote = 200
)

// turn is all that one prompt is built from. Each is built afresh, so nothing grows.
type turn struct {
	situation
	chat          *Conversation
	request, goal string
	checklist     []plan.Item
	index         *find.Index
	// isTicked is set where the planner follows the task well enough to tick its parts off.
	isTicked bool
	// ledger has the task's steps, and answers what the user told it on the way.
	ledger, answers []string
	// feedback is what came of the last step, or what was wrong with the last reply.
	feedback string
	snapshot *page.Snapshot
	wanted   []*page.Element
}

// write shares about room bytes among the parts of the prompt. Those that change least come first, for a server's cache.
func (t turn) write(room int) (string, offer) {
	past, task := t.past(room), t.task(room)
	budget := min(maxView, max(minView, room*3/4-len(past)-len(task)))
	seen, controls := view.Look(t.snapshot, budget, t.wanted)
	t.controls, t.isCut = controls, strings.Contains(seen, "\n(Left out:")
	o := t.offer()
	seen = "\n<page>\n" + strings.ReplaceAll(seen, "</page>", "</ page>") + "\n</page>\n\n"
	return t.hide(past + t.guidance(room, o) + task + seen + t.question(o)), o
}

// clip hides secrets first, since half of one could not be found afterwards.
func (t turn) clip(text string, bytes int) string {
	if text = t.hide(text); len(text) > bytes {
		return strings.ToValidUTF8(text[:bytes], "") + "…"
	}
	return text
}

// list writes a heading and its lines, or nothing if there are none.
func list(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return heading + "\n" + strings.Join(lines, "\n") + "\n"
}

// newest returns as many of the last lines as fit, and at least a part of the very last.
func (t turn) newest(lines []string, room int) (kept []string) {
	for _, line := range slices.Backward(lines) {
		line = t.clip(line, 800)
		if len(kept) == 0 {
			line = t.clip(line, room)
		} else if len(line) > room {
			break
		}
		kept, room = append(kept, line), room-len(line)-1
	}
	slices.Reverse(kept)
	return kept
}

func (t turn) past(room int) string {
	earlier := t.newest(t.chat.history, room/3)
	if t.chat.summary != "" {
		earlier = slices.Insert(earlier, 0, t.clip(t.chat.summary, room/8))
	}
	text := list("Earlier tasks:", earlier)
	var facts []string
	left := min(maxFacts, room/8)
	for _, fact := range t.chat.facts(t.hide(t.request), text+oneLine(t.hide(strings.Join(slices.Concat([]string{t.request}, t.answers, t.ledger), " "))), t.hide) {
		if fact = words.Clip(fact, maxFact); len(fact) < left {
			facts, left = append(facts, fact), left-len(fact)
		}
	}
	return text + list("From earlier, exactly:", facts)
}

func (t turn) guidance(room int, o offer) string {
	if t.playbook == nil || t.mustStop || room < guidanceRoom {
		return ""
	}
	text := fmt.Sprintf("Playbook %s: %s\n", t.playbook.Name, t.playbook.Guidance)
	for _, example := range t.playbook.Examples {
		isOnOffer := slices.ContainsFunc(o.tools(), func(name step.Action) bool { return strings.Contains(example.Reply, `"tool": "`+string(name)+`"`) })
		if room >= examplesRoom && isOnOffer {
			text += fmt.Sprintf("Example: for %q on a page with %s, reply %s\n", example.Task, example.Page, example.Reply)
		}
	}
	return text + "\n"
}

// abridged is the user's words with each long quoted text cut short.
func (t turn) abridged(text string) string {
	text = t.hide(text)
	for _, token := range slices.Backward(step.Tokenize(text)) {
		if short := words.Clip(token.Text, maxQuote); short != token.Text {
			text = text[:token.Start] + `"` + step.Escape(short) + `"` + text[token.End:]
		}
	}
	return text
}

func (t turn) task(room int) string {
	var items, steps []string
	for _, item := range t.checklist {
		mark := "[ ] "
		if item.Done {
			mark = "[x] "
		} else if !t.isTicked {
			// A box that stayed empty would have the model do that part again.
			mark = "- "
		}
		items = append(items, mark+t.clip(item.Text, min(120, room/4/len(t.checklist))))
	}
	if len(items) == 1 {
		items = nil
	}
	for _, line := range t.ledger {
		steps = append(steps, "- "+t.clip(line, 200))
	}
	text := "Task: " + t.abridged(t.request) + "\n" + list("Checklist:", items) + list("The user answered:", t.newest(t.answers, room/6)) + list("Done so far:", t.newest(steps, room/8))
	if t.feedback != "" {
		text += "Result: " + t.clip(t.feedback, min(maxView, room/4)) + "\n"
	}
	return text
}

// question ends the prompt with what may be done now.
func (t turn) question(o offer) string {
	if t.mustStop {
		return "Your steps are going round in circles. Stop now: finish as failed, and tell the user what was done and what did not work."
	}
	var choices, names, extras []string
	for i, c := range o.choices {
		s := c.Step
		if s.Value = t.clip(s.Value, 80); c.Element != nil {
			s.Target = step.Target{Words: fmt.Sprintf("[%d] %s", c.Element.Ref, view.Name(c.Element))}
		}
		choices = append(choices, fmt.Sprintf("%d. %s", i+1, t.clip(s.String(), 200)))
	}
	for _, name := range o.tools() {
		names = append(names, string(name))
		if described := tool.Named(name); described.Name != "" && !slices.Contains(coreTools, name) {
			var params []string
			for _, p := range o.forms[slices.IndexFunc(o.forms, func(f form) bool { return f.tool == name })].params {
				params = append(params, p.name)
			}
			extras = append(extras, fmt.Sprintf("%s {%s}: %s\n", name, strings.Join(params, ", "), described.Description))
		}
	}
	text := "Tools now: " + strings.Join(names, ", ") + "\n" + strings.Join(extras, "") + list("Choices, likeliest first:", choices)
	if len(o.playbooks) > 0 {
		text += "Playbooks to pick for other tools: " + strings.Join(o.playbooks, ", ") + "\n"
	}
	if t.goal != "" {
		text += "Do only this part now, then finish: " + t.abridged(t.goal) + "\n"
	}
	return text + "Next step?"
}
