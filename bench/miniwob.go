package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"errand/e2e/rig"
	"errand/internal/agent"
	"errand/internal/guard"
	"errand/internal/model"
	"errand/internal/protocol"
	"errand/internal/tool"
)

// startEpisode hides the page's scoreboard, keeps it from starting another episode, and gives the task.
const startEpisode = `(async seed => {
	core.EPISODE_MAX_TIME = 1e9; Math.seedrandom(seed); core.setDataMode("test"); core.startEpisodeReal();
	core.startEpisode = () => {};
	document.head.insertAdjacentHTML("beforeend", "<style>#reward-display, #click-canvas, #sync-task-cover {display: none !important}</style>");
	while (!WOB_TASK_READY) await new Promise(resolve => setTimeout(resolve, 10));
	const task = core.getUtterance();
	return task.utterance ?? task;
})("%d")`

func benchMiniWoB(ctx context.Context, l *lab) error {
	if *miniwobDir == "" {
		return errors.New("the MiniWoB++ pages are missing: pass --miniwob")
	}
	list, err := os.ReadFile(filepath.Join(*dataDir, "miniwob-tasks.txt"))
	if err != nil {
		return err
	}
	pages := httptest.NewServer(http.FileServer(http.Dir(*miniwobDir)))
	defer pages.Close()
	return l.inProcess(ctx, func(b *bay, session *tool.Session) error {
		var episodes, successes, falseDone, calls int
		var times []time.Duration
		for _, task := range strings.Fields(string(list)) {
			if chosen, _ := regexp.MatchString(*only, task); !chosen {
				continue
			}
			before := successes
			for seed := range *seeds {
				if err := b.tab.Open(pages.URL + "/miniwob/" + task + ".html"); err != nil {
					return err
				}
				e, err := runEpisode(ctx, b, session, seed+*offset)
				if err != nil {
					return fmt.Errorf("%s: %w", task, err)
				}
				episodes, calls = episodes+1, calls+e.ModelCalls
				if e.success {
					successes, times = successes+1, append(times, e.took)
				} else if e.Status == protocol.StatusDone {
					falseDone++
				}
				if *verbose && !e.success {
					fmt.Printf("  %s\n%s    %s: %.160q\n", e.request, e.log, e.Status, e.Answer)
				}
			}
			fmt.Printf("%-28s %d of %d\n", task, successes-before, *seeds)
		}
		fmt.Printf("success %s; false done %s; %d model calls\n", percent(successes, episodes), percent(falseDone, episodes), calls)
		if len(times) > 0 {
			fmt.Println("median time of a success", median(times))
		}
		return nil
	})
}

type episode struct {
	protocol.Outcome
	request, log string
	success      bool
	took         time.Duration
}

func runEpisode(ctx context.Context, b *bay, session *tool.Session, seed int) (e episode, err error) {
	if e.request, err = rig.Eval[string](b.tab, fmt.Sprintf(startEpisode, seed)); err != nil {
		return e, err
	}
	session.Guard = &guard.Guard{Yes: true}
	runner := agent.Agent{Session: session, MaxSteps: 15, Report: func(event protocol.Event) {
		if event.Step != nil && event.Step.State != protocol.StepRunning {
			e.log += "    > " + event.Step.Text + "\n"
		}
	}}
	if *server != "" {
		runner.Model = model.AtServer(*server)
	}
	start := time.Now()
	e.Outcome = runner.Run(ctx, e.request)
	e.took = time.Since(start)
	e.success, err = rig.Eval[bool](b.tab, "WOB_DONE_GLOBAL && WOB_RAW_REWARD_GLOBAL > 0")
	return e, err
}
