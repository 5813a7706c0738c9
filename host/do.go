package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/agent"
	"errand/internal/playbook"
	"errand/internal/protocol"
)

// taskFlags are the flags of a command that runs tasks, and the agent that they describe.
type taskFlags struct {
	where     place
	modelName string
	runner    agent.Agent
}

func (f *taskFlags) add(command *cobra.Command) {
	f.runner = agent.Agent{Report: printStep, MaxSteps: agent.DefaultMaxSteps}
	f.where.addFlags(command)
	command.Flags().DurationVar(&f.runner.MaxTime, "max-time", agent.DefaultMaxTime, "give up after this long, not counting waits for you")
	command.Flags().StringVar(&f.modelName, "model", "", modelHelp)
}

func (f *taskFlags) equip(ctx context.Context) (release func(), err error) {
	if f.runner.Playbooks, err = playbook.Saved(); err != nil {
		return nil, err
	}
	release, err = equip(ctx, &f.runner, &f.where, f.modelName)
	f.runner.Private = f.where.incognito
	return release, err
}

func doCommand(out *output) *cobra.Command {
	var f taskFlags
	command := &cobra.Command{
		Use: "do TASK", Short: "Run a task or a direct command; with -, a conversation of one a line", Args: cobra.MinimumNArgs(1),
		Example: `  errand do "search for blue kettles, open the second result and add it to the basket" --url examples/shop/index.html`,
		RunE: func(command *cobra.Command, args []string) error {
			ctx, task := command.Context(), strings.Join(args, " ")
			release, err := f.equip(ctx)
			if err != nil {
				return printEnding(out, protocol.Outcome{}, err)
			}
			defer release()
			f.runner.Conversation = &agent.Conversation{}
			if task == "-" {
				return converse(ctx, out, &f.runner, &f.where)
			}
			return printOutcome(out, f.runner.Run(ctx, task))
		},
	}
	f.add(command)
	command.Flags().IntVar(&f.runner.MaxSteps, "max-steps", agent.DefaultMaxSteps, "give up after this many steps")
	command.Flags().BoolVar(&f.runner.EveryStep, "every-step", false, "send every step to the model")
	return command
}

// printEnding prints an error as the outcome of a task that failed.
func printEnding(out *output, outcome protocol.Outcome, err error) error {
	if err != nil {
		outcome.Status, outcome.Answer = protocol.StatusFailed, agent.Sentence(err)
	}
	return printOutcome(out, outcome)
}

// printOutcome returns errReported for a task that is not done.
func printOutcome(out *output, outcome protocol.Outcome) error {
	if err := out.print(outcome, "%s", strings.TrimSuffix(string(outcome.Status)+": "+outcome.Answer, ": ")); err != nil || outcome.Status == protocol.StatusDone {
		return err
	}
	return errReported
}

// converse runs a task for each line of input. It returns errReported if any was not done.
func converse(ctx context.Context, out *output, runner *agent.Agent, where *place) (failure error) {
	for {
		if hasTerminal() {
			fmt.Fprint(os.Stderr, "> ")
		}
		task, err := readLine(ctx)
		switch {
		case errors.Is(err, io.EOF):
			return failure
		case ctx.Err() != nil:
			return errReported
		case err != nil:
			return err
		case task == "":
			continue
		}
		// "Allow all in this task" must not outlast its task.
		runner.Session.Guard = where.guard(runner.Session.Guard.Store)
		if err := printOutcome(out, runner.Run(ctx, task)); errors.Is(err, errReported) {
			failure = err
		} else if err != nil {
			return err
		}
	}
}

// equip gives the agent its browser, its model and its user.
func equip(ctx context.Context, runner *agent.Agent, where *place, modelName string) (release func(), err error) {
	if runner.MaxSteps < 1 {
		return nil, errors.New("--max-steps must be at least 1")
	}
	if runner.MaxTime <= 0 {
		return nil, errors.New("--max-time must be more than 0, such as 90s or 5m")
	}
	if hasTerminal() {
		runner.AskText = askTextInTerminal
	}
	if runner.Session, err = where.session(ctx); err != nil {
		return nil, err
	}
	if runner.Model, err = namedModel(ctx, runner.Session.Guard.Store, modelName); err != nil {
		return nil, err
	}
	if runner.EveryStep && runner.Model == nil {
		return nil, errors.New("--every-step needs a model: pass --model")
	}
	return where.open(ctx, runner.Session)
}

func printStep(event protocol.Event) {
	if step := event.Step; step != nil && step.State == protocol.StepRunning {
		say("%d. %s [%s]", step.Number, step.Text, step.Decider)
	} else if step != nil && step.Note != "" {
		say("   %s", step.Note)
	} else if event.Hint != "" {
		say("%s", event.Hint)
	}
}
