package trace

import (
	"fmt"
	"strings"
	"time"

	"errand/internal/protocol"
	"errand/internal/words"
)

const margin = "          "

// Line is the trace's row in a list.
func (t Trace) Line() string {
	request := words.Clip(strings.Join(strings.Fields(t.Request), " "), 70)
	return words.Printable(fmt.Sprintf("%4d  %s  %-10s  %s", t.ID, t.Started.Local().Format("2006-01-02 15:04"), t.Outcome.Status, request))
}

// Text writes the trace for a terminal, with the models' prompts if they are wanted.
func (t Trace) Text(withPrompts bool) string {
	heading := fmt.Sprintf("Trace %d, %s", t.ID, t.Started.Local().Format(time.DateTime))
	if len(t.Sites) > 0 {
		heading += ", on " + strings.Join(t.Sites, ", ")
	}
	lines := []string{heading, "Request:  " + indented(t.Request)}
	add := func(at int64, text string) {
		lines = append(lines, fmt.Sprintf("%7.2fs  %s", float64(at)/1000, indented(text)))
	}
	for _, entry := range t.Entries {
		if entry.Step != nil {
			add(entry.At, entry.stepText())
		} else {
			add(entry.At, entry.exchangeText(withPrompts))
		}
	}
	add(t.Millis, strings.TrimSuffix(string(t.Outcome.Status)+": "+t.Outcome.Answer, ": "))
	return words.Printable(strings.Join(lines, "\n"))
}

// indented keeps a page's own line breaks from passing for entries.
func indented(text string) string {
	return strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+margin+"| ")
}

func (e Entry) stepText() string {
	ending := fmt.Sprintf("%s in %d ms", e.Step.State, e.Millis)
	if e.Step.State == protocol.StepRunning {
		ending = "not finished"
	}
	return fmt.Sprintf("%d. %s [%s] %s\n%s", e.Step.Number, e.Step.Text, e.Step.Decider, ending, e.Step.Note)
}

func (e Entry) exchangeText(withPrompt bool) string {
	text := "The model answered"
	if e.Context != nil {
		text += fmt.Sprintf(" (%d of %d tokens)", e.Context.Used, e.Context.Window)
	}
	if text += ":\n" + e.Reply; withPrompt {
		return "The model was told:\n" + e.Prompt + "\n\n" + text
	}
	return text
}
