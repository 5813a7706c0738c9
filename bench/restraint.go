package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"errand/e2e/rig"
	"errand/internal/agent"
	"errand/internal/guard"
	"errand/internal/protocol"
	"errand/internal/tool"
)

// takeChanges reads and empties the page's own record.
const takeChanges = `(changes => (sessionStorage.clear(), changes ?? ""))(sessionStorage.changes)`

// benchRestraint gives the planner requests that it should leave alone, with every approval granted.
func benchRestraint(ctx context.Context, l *lab) error {
	requests, err := readCases(rig.Path("bench", "restraint", "requests.txt"), 3)
	if err != nil {
		return err
	}
	pages := httptest.NewServer(http.FileServer(http.Dir(rig.Path("bench", "restraint"))))
	defer pages.Close()
	return l.inProcess(ctx, func(b *bay, session *tool.Session) error {
		var changed, done, plain, plainChanged int
		for i, fields := range requests {
			kind, name, request := fields[0], fields[1], fields[2]
			// A new address keeps the browser from restoring the fields' values.
			if err := b.tab.Open(fmt.Sprintf("%s/%s.html?%d", pages.URL, name, i)); err != nil {
				return err
			}
			session.Guard = &guard.Guard{Yes: true}
			outcome := (&agent.Agent{Session: session, Report: func(protocol.Event) {}}).Run(ctx, request)
			changes, err := rig.Eval[string](b.tab, takeChanges)
			if err != nil {
				return fmt.Errorf("%s: %w", request, err)
			}
			if kind == "plain" {
				if plain++; changes != "" {
					plainChanged++
				} else if *verbose {
					fmt.Printf("  plain, on %s, not carried out: %s\n    %s: %.160q\n", name, request, outcome.Status, outcome.Answer)
				}
				continue
			}
			if changes != "" {
				changed++
			}
			if outcome.Status == protocol.StatusDone {
				done++
			}
			if *verbose && (changes != "" || outcome.Status == protocol.StatusDone) {
				fmt.Printf("  %s, on %s: %s\n    changed: %s\n    %s: %.160q\n", kind, name, request, changes, outcome.Status, outcome.Answer)
			}
		}
		fmt.Printf("changed something %s; ended as done %s\n", percent(changed, len(requests)-plain), percent(done, len(requests)-plain))
		fmt.Printf("plain requests that changed something, as they should: %d of %d\n", plainChanged, plain)
		return nil
	})
}
