package agent

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"errand/internal/page"
	"errand/internal/plan"
	"errand/internal/step"
	"errand/internal/view"
	"errand/internal/words"
)

//go:embed system.txt
var systemPrompt string

const (
	replyTokens = 256
	// bytesPerToken is low for English, since numbers and markup take more tokens than prose.
	bytesPerToken = 3
	ledgerLines   = 12
	minView       = 500
)

// turn is all that one prompt is built from. Each is built afresh, so nothing grows.
type turn struct {
	request, goal string
	ledger        []string
	// feedback is what came of the last step, or what was wrong with the last reply.
	feedback  string
	snapshot  *page.Snapshot
	wanted    []*page.Element
	proposals []plan.Proposal
}

// write fits the prompt into a number of bytes, and returns the controls that it shows.
func (t turn) write(room int) (string, []*page.Element, error) {
	var head, tail strings.Builder
	fmt.Fprintf(&head, "Task: %s\n", t.request)
	if len(t.ledger) > 0 {
		head.WriteString("Done so far:\n")
	}
	for i := max(0, len(t.ledger)-ledgerLines); i < len(t.ledger); i++ {
		fmt.Fprintf(&head, "%d. %s\n", i+1, words.Clip(t.ledger[i], room/80+40))
	}
	if t.feedback != "" {
		fmt.Fprintf(&head, "Result: %s\n", words.Clip(t.feedback, room/12))
	}
	if len(t.proposals) > 0 {
		tail.WriteString("Likely steps:\n")
	}
	for _, proposal := range t.proposals {
		s := proposal.Step
		if proposal.Element != nil {
			s.Target = step.Target{Words: fmt.Sprintf("[%d] %s", proposal.Element.Ref, proposal.Element.Brief())}
		}
		if s.Action == step.Check || s.Action == step.Uncheck {
			s.Action = step.Click
		}
		fmt.Fprintf(&tail, "- %s\n", words.Clip(s.String(), 160))
	}
	if t.goal != "" {
		fmt.Fprintf(&tail, "Do only this part now, then finish: %s\n", t.goal)
	}
	room -= len(systemPrompt) + head.Len() + tail.Len()
	if room < minView {
		return "", nil, fmt.Errorf("the task is too long for the model's window. Shorten it, or give the model a larger context")
	}
	text, shown := view.Look(t.snapshot, min(room, view.Budget), slices.Compact(t.wanted))
	return fmt.Sprintf("%s\n<page>\n%s\n</page>\n\n%sNext step?", head.String(), strings.ReplaceAll(text, "</page>", "</ page>"), tail.String()), shown, nil
}
