package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/agent"
	"errand/internal/model"
	"errand/internal/protocol"
)

func doCommand(out *output) *cobra.Command {
	var where place
	var modelName string
	runner := agent.Agent{Report: printStep}
	command := &cobra.Command{
		Use: "do TASK", Short: "Run a task or a direct command", Args: cobra.MinimumNArgs(1),
		Example: `  errand do "search for blue kettles, open the second result and add it to the basket" --url examples/shop/index.html`,
		RunE: func(command *cobra.Command, args []string) error {
			outcome, err := runTask(command.Context(), &runner, &where, modelName, strings.Join(args, " "))
			if err != nil {
				outcome = protocol.Outcome{Status: protocol.StatusFailed, Answer: agent.Sentence(err)}
			}
			if err := out.print(outcome, "%s", strings.TrimSuffix(string(outcome.Status)+": "+outcome.Answer, ": ")); err != nil || outcome.Status == protocol.StatusDone {
				return err
			}
			return errReported
		},
	}
	where.addFlags(command)
	command.Flags().IntVar(&runner.MaxSteps, "max-steps", agent.DefaultMaxSteps, "give up after this many steps")
	command.Flags().StringVar(&modelName, "model", "", "none, or the /v1 address of a model server on this machine (default: the panel's server, else none)")
	command.Flags().BoolVar(&runner.EveryStep, "every-step", false, "send every step to the model")
	return command
}

func runTask(ctx context.Context, runner *agent.Agent, where *place, modelName, task string) (outcome protocol.Outcome, err error) {
	if runner.MaxSteps < 1 {
		return outcome, errors.New("--max-steps must be at least 1")
	}
	if runner.Session, err = where.session(ctx); err != nil {
		return outcome, err
	}
	if modelName == "" {
		settings, err := runner.Session.Guard.Store.Settings(ctx)
		if modelName = settings.Server; err != nil {
			return outcome, err
		}
	}
	switch {
	case strings.Contains(modelName, "://"):
		runner.Model = model.AtServer(modelName)
	case modelName != "" && modelName != "none":
		return outcome, fmt.Errorf("--model %q is neither none nor a server's address. To use a GGUF file, run `llama-server -m FILE` and pass http://127.0.0.1:PORT/v1", modelName)
	case runner.EveryStep:
		return outcome, errors.New("--every-step needs a model: pass --model")
	}
	release, err := where.open(ctx, runner.Session)
	if err != nil {
		return outcome, err
	}
	defer release()
	return runner.Run(ctx, task), nil
}

func printStep(event protocol.Event) {
	if step := event.Step; step != nil && step.State == protocol.StepRunning {
		say("%d. %s [%s]", step.Number, step.Text, step.Decider)
	} else if step != nil && step.Note != "" {
		say("   %s", step.Note)
	}
}
