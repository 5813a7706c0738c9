package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"errand/internal/agent"
	"errand/internal/batch"
	"errand/internal/playbook"
	"errand/internal/protocol"
)

// replayer holds the flags of `playbook run`.
type replayer struct {
	taskFlags
	set                 []string
	from                int
	csv, results, retry string
}

func playbookRunCommand(out *output) *cobra.Command {
	var r replayer
	command := &cobra.Command{
		Use: "run NAME|FILE", Short: "Replay a playbook, once or for each row of a CSV file", Args: cobra.ExactArgs(1),
		Example: "  errand playbook run claim --set merchant=Nordwind --set kind=Travel\n  errand playbook run claim --csv claims.csv",
		RunE: withFolder(func(ctx context.Context, folder playbook.Folder, args []string) error {
			outcome, err := r.run(ctx, out, folder, args[0])
			return printEnding(out, outcome, err)
		}),
	}
	r.add(command)
	flags := command.Flags()
	flags.StringArrayVar(&r.set, "set", nil, "an input's value, as KEY=VALUE")
	flags.IntVar(&r.from, "from", 0, "begin at this step")
	flags.StringVar(&r.csv, "csv", "", "run once for each row of this file that has not been submitted")
	flags.StringVar(&r.results, "results", "", "with --csv, write the results here (default: NAME.results.csv beside it)")
	flags.StringVar(&r.retry, "retry", "", "with --csv, run these rows although they were submitted, such as 3,7 or all")
	command.MarkFlagsMutuallyExclusive("csv", "from")
	return command
}

func loadPlaybook(folder playbook.Folder, arg string) (*playbook.Playbook, error) {
	if _, err := os.Stat(arg); !isPath(arg) && (err != nil || folder.Has(arg)) {
		return folder.Load(arg)
	}
	text, err := playbook.ReadFile(arg)
	if err != nil {
		return nil, err
	}
	p, err := playbook.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", arg, err)
	}
	return p, nil
}

func (r *replayer) run(ctx context.Context, out *output, folder playbook.Folder, arg string) (outcome protocol.Outcome, err error) {
	if r.csv == "" && r.results+r.retry != "" {
		return outcome, errors.New("--results and --retry need --csv")
	}
	p, err := loadPlaybook(folder, arg)
	if err != nil {
		return outcome, err
	}
	values, err := p.Read(r.set)
	if err == nil {
		err = r.readSecrets(p, values)
	}
	if err != nil {
		return outcome, err
	}
	if r.csv != "" {
		return r.runBatch(ctx, out, p, values)
	}
	release, err := r.equip(ctx)
	if err != nil {
		return outcome, err
	}
	defer release()
	return r.runner.Replay(ctx, agent.Replay{Playbook: p, Values: values, From: r.from}), nil
}

// readSecrets takes secret inputs from the environment or the terminal, where no other user and no history sees them.
func (r *replayer) readSecrets(p *playbook.Playbook, values playbook.Values) error {
	for _, name := range p.Inputs {
		if _, isGiven := values[name]; isGiven || !p.IsSecret(name) {
			continue
		}
		if value, ok := os.LookupEnv("ERRAND_INPUT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))); ok {
			values[name] = value
		} else if hasTerminal() && r.csv == "" {
			fmt.Fprintf(os.Stderr, "%s: ", name)
			typed, err := term.ReadPassword(int(os.Stdin.Fd()))
			if say(""); err != nil {
				return err
			}
			values[name] = string(typed)
		}
	}
	return nil
}

func (r *replayer) openBatch(p *playbook.Playbook, values playbook.Values) (*batch.Batch, error) {
	file, err := os.Open(r.csv)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if r.results == "" {
		r.results = strings.TrimSuffix(r.csv, filepath.Ext(r.csv)) + ".results.csv"
	}
	read, _ := file.Stat()
	if written, err := os.Stat(r.results); err == nil && os.SameFile(read, written) {
		return nil, errors.New("--results names the file that is read. Choose another")
	}
	table, err := io.ReadAll(io.LimitReader(file, batch.MaxSize+1))
	if err != nil {
		return nil, err
	}
	rows, err := batch.Open(p, table, values, r.retry)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.csv, err)
	}
	return rows, nil
}

func (r *replayer) runBatch(ctx context.Context, out *output, p *playbook.Playbook, values playbook.Values) (outcome protocol.Outcome, err error) {
	rows, err := r.openBatch(p, values)
	if err != nil {
		return outcome, err
	}
	defer rows.Close()
	release, err := r.equip(ctx)
	if err != nil {
		return outcome, err
	}
	defer release()
	results, err := os.OpenFile(r.results, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return outcome, err
	}
	r.runner.Report = func(event protocol.Event) {
		if printStep(event); event.Row != nil {
			_ = out.print(event.Row, "%s", strings.TrimSpace(fmt.Sprintf("row %d: %s. %s", event.Row.Row, event.Row.Status, event.Row.Answer)))
		}
	}
	// equip has checked the address.
	start, _ := r.where.address()
	outcome, err = rows.Run(ctx, &r.runner, start, results)
	say("The results are in %s.", r.results)
	return outcome, errors.Join(err, results.Close())
}

func playbookRecordCommand(out *output) *cobra.Command {
	var f taskFlags
	command := &cobra.Command{
		Use: "record NAME", Short: "Record what you do in a tab as a playbook", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			f.where.show = true
			release, err := f.equip(command.Context())
			if err != nil {
				return printEnding(out, protocol.Outcome{}, err)
			}
			defer release()
			f.runner.Report = func(protocol.Event) {}
			outcome, err := f.runner.Record(command.Context(), args[0], func(ctx context.Context) bool {
				say("Recording. Do the task in the tab, then press Enter here.")
				_, _ = readLine(ctx)
				return true
			})
			return printEnding(out, outcome, err)
		},
	}
	f.add(command)
	return command
}
