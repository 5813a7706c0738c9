package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/agent"
	"errand/internal/form"
	"errand/internal/protocol"
	"errand/internal/step"
)

// fillOutcome is a task's outcome, with what became of each field.
type fillOutcome struct {
	protocol.Outcome
	*form.Report
}

func fillCommand(out *output) *cobra.Command {
	var where place
	var modelName, from string
	var values []string
	var preview bool
	fill := step.Step{Action: step.FillForm}
	command := &cobra.Command{
		Use: "fill", Short: "Fill the page's form from the profile; it is never submitted", Args: cobra.NoArgs,
		Example: `  errand fill --profile work --set "Order number=A-1042" --cdp http://127.0.0.1:9222`,
		RunE: func(command *cobra.Command, _ []string) error {
			runner := agent.Agent{Report: printStep, MaxSteps: agent.DefaultMaxSteps, MaxTime: agent.DefaultMaxTime}
			outcome := fillOutcome{Report: &form.Report{Filled: []form.Entry{}, Missing: []form.Gap{}}}
			err := addDetails(&fill, from, values)
			var release func()
			if err == nil {
				release, err = equip(command.Context(), &runner, &where, modelName)
			}
			if err != nil {
				outcome.Outcome = protocol.Outcome{Status: protocol.StatusFailed, Answer: agent.Sentence(err)}
			} else {
				defer release()
				if runner.Private = where.incognito; preview {
					fill.Action = step.PreviewFill
				}
				outcome.Outcome = runner.Run(command.Context(), fill.String())
				outcome.Report = cmp.Or(runner.Session.Filled, outcome.Report)
			}
			if err := out.print(outcome, "%s", strings.TrimSpace(fmt.Sprintf("%s\n%s: %s", outcome.Lines(true), outcome.Status, outcome.Answer))); err != nil || outcome.Status == protocol.StatusDone {
				return err
			}
			return errReported
		},
	}
	where.addFlags(command)
	flags := command.Flags()
	flags.StringVar(&fill.Value, "profile", "", "the profile, such as work (default: the first)")
	flags.StringVar(&from, "from", "", "fill from this document: a vCard, JSON, or text or PDF with a \"label: value\" on each line")
	flags.StringArrayVar(&values, "set", nil, "LABEL=VALUE, for this fill alone")
	flags.BoolVar(&preview, "preview", false, "show what would be filled, and ask first")
	flags.StringVar(&modelName, "model", "", "the model that is asked about unclear labels, as for do")
	return command
}

func addDetails(fill *step.Step, from string, values []string) error {
	if from != "" {
		content, err := readDetails(from)
		if err != nil {
			return err
		}
		if fill.Details, err = form.Document(from, content); err != nil {
			return err
		}
		fill.Value = cmp.Or(fill.Value, step.NoProfile)
	}
	for _, pair := range values {
		label, value, _ := strings.Cut(pair, "=")
		if label == "" || value == "" || strings.Contains(pair, "\n") {
			return fmt.Errorf("--set %q must be LABEL=VALUE, on one line", pair)
		}
		fill.Details = strings.TrimSpace(fill.Details + "\n" + label + ": " + value)
	}
	return nil
}
