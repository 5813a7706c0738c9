package serve

import (
	"context"
	"encoding/base64"
	"strings"

	"errand/internal/agent"
	"errand/internal/batch"
	"errand/internal/playbook"
	"errand/internal/protocol"
	"errand/internal/trace"
)

func servePlaybooks(_ context.Context, h *host) (stop func()) {
	handle(h, protocol.MethodPlaybooks, inFolder(func(_ context.Context, f playbook.Folder, _ any) ([]protocol.PlaybookEntry, error) {
		_, entries, err := f.List()
		return entries, err
	}))
	handle(h, protocol.MethodPlaybookText, inFolder(func(_ context.Context, f playbook.Folder, name string) (string, error) {
		text, err := f.Text(name)
		return string(text), err
	}))
	handle(h, protocol.MethodDeletePlaybook, inFolder(func(_ context.Context, f playbook.Folder, name string) (any, error) {
		return nil, f.Delete(name)
	}))
	handle(h, protocol.MethodSavePlaybook, inFolder(h.savePlaybook))
	return func() {}
}

func inFolder[P, R any](work func(context.Context, playbook.Folder, P) (R, error)) func(context.Context, P, func(any)) (R, error) {
	return func(ctx context.Context, params P, _ func(any)) (result R, err error) {
		folder, err := playbook.Saved()
		if err != nil {
			return result, err
		}
		return work(ctx, folder, params)
	}
}

func (h *host) savePlaybook(ctx context.Context, folder playbook.Folder, request protocol.SavePlaybook) (string, error) {
	text, err := base64.StdEncoding.DecodeString(request.File)
	if request.Trace != 0 {
		text, err = trace.Draft(ctx, h.store.Load(), request.Trace, request.Name)
	}
	if err != nil {
		return "", err
	}
	saved, err := folder.Save(text, request.Replaces)
	if err != nil {
		return "", err
	}
	return saved.Name, nil
}

// runPlaybook records a playbook, replays it, or replays it for each row of a table.
func runPlaybook(ctx context.Context, runner *agent.Agent, job protocol.PlaybookJob) (protocol.Outcome, error) {
	if job.Record {
		return runner.Record(ctx, job.Name, func(ctx context.Context) bool {
			choice, _ := runner.Session.Guard.Ask(ctx, "Recording. Do the task in the tab, then come back here.", []string{"Finish and save", "Discard"})
			return choice != 1
		})
	}
	p, err := runner.Playbooks.Load(job.Name)
	if err != nil {
		return protocol.Outcome{}, err
	}
	values, err := p.Read(job.Set)
	if err != nil {
		return protocol.Outcome{}, err
	}
	if job.CSV == nil {
		return runner.Replay(ctx, agent.Replay{Playbook: p, Values: values}), nil
	}
	table, err := base64.StdEncoding.DecodeString(*job.CSV)
	if err != nil {
		return protocol.Outcome{}, err
	}
	rows, err := batch.Open(p, table, values, job.Retry)
	if err != nil {
		return protocol.Outcome{}, err
	}
	defer rows.Close()
	var results strings.Builder
	outcome, err := rows.Run(ctx, runner, "", &results)
	outcome.Results = results.String()
	return outcome, err
}
