package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"

	"errand/e2e/rig"
	"errand/internal/agent"
	"errand/internal/tool"
)

var scripted = flag.Bool("scripted", false, "widgets: prove the checks with the scripted solutions, in place of the agent")

// widgetTask is a request on a page of bench/widgets. Check and Solution are JavaScript; see kit.js there.
type widgetTask struct {
	Page     string `json:"page"`
	Request  string `json:"request"`
	Check    string `json:"check"`
	Solution string `json:"solution"`
}

// benchWidgets gives the agent each request on the small single-page interfaces.
func benchWidgets(ctx context.Context, l *lab) error {
	var tasks []widgetTask
	content, err := os.ReadFile(rig.Path("bench", "widgets", "tasks.json"))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, &tasks); err != nil {
		return fmt.Errorf("tasks.json: %w", err)
	}
	if _, err := os.Stat(rig.Path("bench", "peers", "node_modules", "jquery-ui-dist")); err != nil {
		return fmt.Errorf("jQuery UI is missing (%w): run npm ci in bench/peers", err)
	}
	pages := httptest.NewServer(http.FileServer(http.Dir(rig.Path("bench"))))
	defer pages.Close()
	b, err := l.newBay()
	if err != nil {
		return err
	}
	defer b.Close()
	var all score
	numbers := map[string]int{}
	for _, task := range tasks {
		numbers[task.Page]++
		name := fmt.Sprintf("%s/%d", task.Page, numbers[task.Page])
		if !isChosen(name) || *scripted && task.Solution == "" {
			continue
		}
		if err := b.tab.Open(pages.URL + "/widgets/" + task.Page + ".html"); err != nil {
			return err
		}
		err := l.inSession(ctx, b, func(b *bay, session *tool.Session) error {
			e, err := task.run(ctx, b.tab, session)
			if err != nil {
				return err
			}
			all.add(e)
			return reportWidgetTask(name, e, b.tab)
		})
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	fmt.Println(all)
	if *scripted && len(all.times) < all.episodes {
		return errors.New("a scripted solution does not meet its check")
	}
	return nil
}

func (t widgetTask) run(ctx context.Context, tab *rig.Page, session *tool.Session) (e episode, err error) {
	if met, err := rig.Eval[bool](tab, t.Check); met || err != nil {
		return e, cmp.Or(err, errors.New("the check holds before anything is done"))
	}
	if *scripted {
		e.request = t.Request
		if e.Answer, err = rig.Eval[string](tab, t.Solution); err != nil {
			return e, err
		}
	} else {
		e = attempt(ctx, session, t.Request, agent.DefaultMaxSteps)
	}
	// An agent that has left the page has failed the task.
	e.success, err = rig.Eval[bool](tab, "!!window.record && ("+t.Check+")")
	return e, cmp.Or(ctx.Err(), err)
}

func reportWidgetTask(name string, e episode, tab *rig.Page) error {
	fmt.Printf("%-16s %-4s %s after %d steps\n", name, verdict(e.success), e.Status, e.Steps)
	if e.explainFailure(); !*verbose || e.success {
		return nil
	}
	record, err := rig.Eval[[]string](tab, "window.record ?? []")
	fmt.Printf("    record: %q\n", record)
	return err
}
