package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"errand/e2e/rig"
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
		var all score
		for _, task := range strings.Fields(string(list)) {
			if !isChosen(task) {
				continue
			}
			before := len(all.times)
			for seed := range *seeds {
				if err := b.tab.Open(pages.URL + "/miniwob/" + task + ".html"); err != nil {
					return err
				}
				e, err := runEpisode(ctx, b, session, seed+*offset)
				if err != nil {
					return fmt.Errorf("%s: %w", task, err)
				}
				all.add(e)
				e.explainFailure()
			}
			fmt.Printf("%-28s %d of %d\n", task, len(all.times)-before, *seeds)
		}
		fmt.Println(all)
		return nil
	})
}

func runEpisode(ctx context.Context, b *bay, session *tool.Session, seed int) (episode, error) {
	request, err := rig.Eval[string](b.tab, fmt.Sprintf(startEpisode, seed))
	if err != nil {
		return episode{}, err
	}
	e := attempt(ctx, session, request, 15)
	e.success, err = rig.Eval[bool](b.tab, "WOB_DONE_GLOBAL && WOB_RAW_REWARD_GLOBAL > 0")
	return e, cmp.Or(ctx.Err(), err)
}
