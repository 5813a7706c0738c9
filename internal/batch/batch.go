// Package batch replays a playbook once for each row of a CSV file, and never submits a row twice.
package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/agent"
	"errand/internal/playbook"
	"errand/internal/protocol"
)

// maxFailures is how many rows in a row may go wrong before the fault is taken to be the page's or the playbook's.
const maxFailures = 3

// Batch is a table to be run. It must be closed.
type Batch struct {
	playbook *playbook.Playbook
	inputs   []string
	rows     []playbook.Values
	ids      []string
	retry    func(row int) bool
	journal  *journal
}

// Open checks all of a CSV file. shared holds the values for every row.
// retry is "all", or the numbers of the rows to run even if they were submitted.
func Open(p *playbook.Playbook, csv []byte, shared playbook.Values, retry string) (*Batch, error) {
	table, err := Read(csv, p, shared)
	if err != nil {
		return nil, err
	}
	for _, row := range table.Rows {
		maps.Copy(row, shared)
	}
	var numbers []int
	for _, text := range strings.Fields(strings.ReplaceAll(retry, ",", " ")) {
		number, _ := strconv.Atoi(text)
		if numbers = append(numbers, number); retry != "all" && (number < 1 || number > len(table.Rows)) {
			return nil, fmt.Errorf("there is no row %q to retry: give numbers from 1 to %d, or all", text, len(table.Rows))
		}
	}
	b := &Batch{
		playbook: p, inputs: slices.DeleteFunc(table.Inputs, p.IsSecret), rows: table.Rows, ids: identify(p, table.Rows),
		retry: func(row int) bool { return retry == "all" || slices.Contains(numbers, row) },
	}
	b.journal, err = openJournal(p.Name)
	return b, err
}

// Close lets another batch of the playbook begin.
func (b *Batch) Close() { b.journal.close() }

// Run replays the rows that have not been submitted, and writes a result for every row to out.
// start is the page on which each row begins, or "" to leave that to the playbook and the tab.
func (b *Batch) Run(ctx context.Context, runner *agent.Agent, start string, out io.Writer) (protocol.Outcome, error) {
	if runner.Private {
		return protocol.Outcome{}, errors.New("a batch keeps a journal, so it does not run in an incognito tab")
	}
	written, err := beginResults(out, b.inputs)
	if err == nil && start == "" {
		start, err = b.start(ctx, runner)
	}
	if err != nil {
		return protocol.Outcome{}, err
	}
	total, counts, failures := protocol.Outcome{Status: protocol.StatusDone}, map[protocol.RowStatus]int{}, 0
	halt := ""
	for i, values := range b.rows {
		result := protocol.RowResult{Row: i + 1, Status: protocol.RowNotRun}
		switch earlier := b.journal.latest[b.ids[i]]; {
		case earlier.Status == protocol.RowDone && !b.retry(i+1):
			result.Status, result.Answer = protocol.RowSkipped, "Done on "+earlier.At.Local().Format(time.DateTime)+"."
		case earlier.Status == protocol.RowUnsure && !b.retry(i+1):
			result.Status, result.Answer = protocol.RowUnsure, "It may have been submitted on "+earlier.At.Local().Format(time.DateTime)+", so it was not run again."
		case halt == "":
			var outcome protocol.Outcome
			outcome, result.Status, err = b.runRow(ctx, runner, i, start)
			total.Steps, total.ModelCalls, result.Answer = total.Steps+outcome.Steps, total.ModelCalls+outcome.ModelCalls, outcome.Answer
			if failures++; result.Status == protocol.RowDone {
				failures = 0
			}
			if err != nil {
				return total, err
			}
			if outcome.Status == protocol.StatusStopped || outcome.Refused || failures == maxFailures {
				total.Status, halt = outcome.Status, fmt.Sprintf(" Stopped at row %d. %s", i+1, outcome.Answer)
			}
		}
		counts[result.Status]++
		runner.Report(protocol.Event{Row: &result})
		if err := written.add(result, values, runner.Session.Guard.Secrets.Hide); err != nil {
			return total, fmt.Errorf("the results could not be written: %w", err)
		}
	}
	if total.Answer = strings.TrimSpace(summary(counts) + halt); halt == "" && counts[protocol.RowUnsure] > 0 {
		total.Status = protocol.StatusNeedsUser
	} else if halt == "" && counts[protocol.RowFailed] > 0 {
		total.Status = protocol.StatusFailed
	}
	return total, nil
}

func summary(counts map[protocol.RowStatus]int) string {
	var parts []string
	for _, kind := range []struct {
		status protocol.RowStatus
		text   string
	}{
		{protocol.RowDone, "done"}, {protocol.RowSkipped, "done earlier"}, {protocol.RowFailed, "failed"}, {protocol.RowNotRun, "not run"},
		{protocol.RowUnsure, "unsure (look on the site, and retry those that did not arrive)"},
	} {
		if counts[kind.status] > 0 {
			parts = append(parts, fmt.Sprint(counts[kind.status], " ", kind.text))
		}
	}
	return "Rows: " + strings.Join(parts, ", ") + "."
}

// start is where the playbook begins, else where this batch began before it was interrupted, else the tab's page.
func (b *Batch) start(ctx context.Context, runner *agent.Agent) (string, error) {
	if b.playbook.Opens() {
		return "", nil
	}
	earlier := ""
	for _, id := range b.ids {
		earlier = cmp.Or(b.journal.latest[id].Start, earlier)
	}
	if known := cmp.Or(b.playbook.Start, earlier); known != "" {
		return known, nil
	}
	index, err := runner.Session.See(ctx)
	if err != nil {
		return "", err
	}
	runner.Session.Guard.Know(index.URL)
	return index.URL, nil
}

func (b *Batch) runRow(ctx context.Context, runner *agent.Agent, i int, start string) (protocol.Outcome, protocol.RowStatus, error) {
	status, kept := protocol.RowFailed, playbook.WithoutCredentials(start)
	replay := agent.Replay{Playbook: b.playbook, Values: b.rows[i], BeforeSend: func() (err error) {
		if status == protocol.RowFailed {
			if err = b.journal.note(b.ids[i], protocol.RowUnsure, kept); err == nil {
				status = protocol.RowUnsure
			}
		}
		return err
	}}
	if !b.playbook.Opens() {
		replay.Open = start
	}
	outcome := runner.Replay(ctx, replay)
	if outcome.Status != protocol.StatusDone {
		return outcome, status, nil
	}
	return outcome, protocol.RowDone, b.journal.note(b.ids[i], protocol.RowDone, kept)
}
