package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	forms "errand/internal/form"
	"errand/internal/guard"
	"errand/internal/plan"
	"errand/internal/profile"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/tool"
	"errand/internal/words"
)

const (
	maxFormPages = 12
	// maxClarified keeps the question to a model within any window.
	maxClarified = 12
)

// aboutForms carries out a request that fills a whole form, or that changes the profile.
func (r *run) aboutForms(ctx context.Context) (answer string, handled bool, err error) {
	if about, value, ok := step.ParseFact(r.request); ok {
		r.keepOutOfTrace(value)
		answer, err = Remember(ctx, "", about, value)
		return answer, true, err
	}
	command, rest, ok := leadingFill(r.request)
	if !ok {
		return "", false, nil
	}
	if r.Model != nil {
		r.Session.Clarify = r.clarify
	}
	defer func() { r.Session.Clarify = nil }()
	if command.Action == step.UndoFill {
		err = r.do(ctx, command.Step, byCommand)
		return r.last.Text, true, err
	}
	if command.Action == step.PreviewFill {
		if isWanted, err := r.preview(ctx, command.Step); !isWanted {
			return r.last.Text, true, err
		}
		command.Action = step.FillForm
	}
	if answer, err = r.fillPages(ctx, command); err != nil || rest == "" {
		return answer, true, err
	}
	r.plan = plan.Read(rest)
	after, err := r.follow(ctx)
	return strings.TrimSpace(answer + "\n" + after), true, err
}

func (r *run) keepOutOfTrace(value string) {
	if value != "" {
		r.recorder.Redact(strings.NewReplacer(value, "{value}", step.Escape(value), "{value}").Replace)
	}
}

// leadingFill reads a fill, and what is to follow it, as in "fill the form and submit it".
func leadingFill(request string) (command step.Command, rest string, ok bool) {
	tokens := step.Tokenize(request)
	for end := len(tokens); end > 0; end-- {
		next := tokens[end:]
		for len(next) > 0 && (next[0].IsSeparator() || next.Prefix("link.and") > 0) {
			next = next[1:]
		}
		if end < len(tokens) && (len(next) == len(tokens[end:]) || len(next) == 0) {
			continue
		}
		if command, ok = step.Parse(tokens[:end].In(request)); ok && slices.Contains([]step.Action{step.FillForm, step.PreviewFill, step.UndoFill}, command.Action) {
			return command, next.In(request), len(next) == 0 || command.Action == step.FillForm && next.Prefix("verb.point", "verb.other", "verb.check", "verb.submit") > 0
		}
	}
	return command, "", false
}

// wants puts a choice to the user. With nobody to ask, the answer is no.
func (r *run) wants(ctx context.Context, question, yes, no string) (bool, error) {
	if r.Session.Guard.Ask == nil {
		return false, nil
	}
	defer r.clock.pause()()
	choice, err := r.Session.Guard.Ask(ctx, question, []string{yes, no})
	if errors.Is(err, guard.ErrNobodyToAsk) {
		return false, nil
	}
	return err == nil && choice == 0, err
}

func (r *run) preview(ctx context.Context, s step.Step) (isWanted bool, err error) {
	if err := r.do(ctx, s, byCommand); err != nil || len(r.Session.Filled.Filled) == 0 {
		return false, err
	}
	return r.wants(ctx, strings.TrimSpace("Fill in these?\n"+r.Session.Filled.Lines(true)+"\n"+r.Session.Filled.Remarks()), "Fill", "Cancel")
}

// fillPages fills the form and, if the user asked for every page, goes on through its Next buttons. Each of those is guarded as any click is.
func (r *run) fillPages(ctx context.Context, command step.Command) (string, error) {
	var reports []string
	for range maxFormPages {
		err := r.fillPage(ctx, command.Step)
		if errors.Is(err, forms.ErrNoForm) && len(reports) > 0 {
			break
		}
		if err != nil {
			return "", err
		}
		report, complaint := r.Session.Filled, r.last.PageError
		text := report.String()
		if complaint != "" && len(report.Errors) == 0 {
			text += "\nThe page says: " + complaint
		}
		if slices.Contains(reports, text) {
			return "", needsUser(strings.Join(reports, "\n") + "\nThe form did not move on to its next page")
		}
		reports = append(reports, text)
		if needed := report.Needed(); len(needed) > 0 {
			return "", needsUser(strings.Join(reports, "\n") + "\n" + question(needed[0]))
		}
		if len(report.Errors) > 0 {
			return "", needsUser(strings.Join(reports, "\n"))
		}
		if report.Next == nil {
			break
		}
		if !command.EveryPage {
			reports = append(reports, `The form goes on. "Fill every page of the form" follows it.`)
			break
		}
		if err := r.do(ctx, step.Step{Action: step.Click, Target: step.Target{Ref: report.Next.Ref}}, byPlanner); err != nil {
			return "", err
		}
	}
	return strings.Join(reports, "\n"), nil
}

func question(gap forms.Gap) string { return fmt.Sprintf("What should go in %q?", gap.Field) }

// fillPage fills what it can, asks for each required field that is missing, and offers to remember the answers.
func (r *run) fillPage(ctx context.Context, s step.Step) error {
	if err := r.do(ctx, s, byCommand); err != nil {
		return err
	}
	var answers []profile.Fact
	var labels []string
	for _, gap := range r.Session.Filled.Needed() {
		answer, err := r.askText(ctx, question(gap))
		if _, isUnanswered := errors.AsType[needsUser](err); isUnanswered {
			break
		} else if err != nil {
			return err
		}
		defer r.keepOutOfTrace(oneLine(answer))
		answers, labels = append(answers, profile.Fact{About: cmp.Or(gap.Token, gap.Field), Value: answer}), append(labels, gap.Field)
	}
	if len(answers) == 0 {
		return nil
	}
	for _, answer := range answers {
		s.Details = strings.TrimSpace(s.Details + "\n" + strings.NewReplacer(":", " ", "=", " ").Replace(answer.About) + ": " + oneLine(answer.Value))
	}
	if err := r.do(ctx, s, byCommand); err != nil || r.Private || s.Value == step.NoProfile {
		return err
	}
	isWanted, err := r.wants(ctx, "Remember "+strings.Join(labels, ", ")+" for next time?", "Remember", "Not now")
	for i := 0; isWanted && err == nil && i < len(answers); i++ {
		_, err = Remember(ctx, s.Value, answers[i].About, answers[i].Value)
	}
	return err
}

// clarify asks the model which profile field each label means. It sees no value.
func (r *run) clarify(ctx context.Context, labels, kinds []string) ([]string, error) {
	if err := r.engage(ctx, ""); err != nil {
		return nil, err
	}
	labels = labels[:min(len(labels), maxClarified)]
	prompt := protocol.Prompt{System: "You match the labels of a web form to a person's own details. Answer none unless a label clearly asks for that detail.", MaxTokens: 20 * (len(labels) + 1)}
	var names []string
	var properties []*jsonschema.Schema
	for i, label := range labels {
		names, properties = append(names, strconv.Itoa(i+1)), append(properties, tool.Enum(append([]string{"none"}, kinds...)...))
		prompt.User += fmt.Sprintf("%d. %q\n", i+1, words.Clip(label, 60))
	}
	prompt.User += "Details: " + strings.Join(kinds, ", ") + "\nAnswer in JSON, with a detail or none for each number."
	prompt.Schema, _ = json.Marshal(tool.Object(names, properties...)) // a schema always marshals
	text, err := r.generate(ctx, prompt, maxReply)
	// An unusable reply leaves the fields unclear, and so reported as missing.
	var chosen map[string]string
	_ = json.Unmarshal([]byte(text), &chosen)
	answers := make([]string, len(labels))
	for i, name := range names {
		if slices.Contains(kinds, chosen[name]) {
			answers[i] = chosen[name]
		}
	}
	return answers, err
}
