package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"errand/e2e/rig"
	"errand/internal/agent"
	"errand/internal/playbook"
	"errand/internal/protocol"
	"errand/internal/tool"
)

//go:embed replay
var replayFiles embed.FS

var (
	// mutations leave the task possible. After a trap, the replay must stop.
	mutations = []string{"ids", "order", "wrappers", "wording", "ids,order,wrappers,wording"}
	traps     = []string{"twin", "removed", "replaced", "removed,ids,order,wording"}
)

func init() { benchmarks["replay"] = benchReplay }

// replayScore sums up replays. A wrong one acted on another control, or was done without sending the form.
type replayScore struct {
	runs, done, wrong int
	// stepTimes run from the end of one step to the end of the next: finding, acting and waiting for the page to rest.
	stepTimes []time.Duration
}

func benchReplay(ctx context.Context, l *lab) error {
	scores, err := measureReplay(ctx, l, slices.Concat(mutations, traps), *offset+1, *seeds)
	if err != nil {
		return err
	}
	for _, group := range [][]string{mutations, traps} {
		var all replayScore
		for _, name := range group {
			s := scores[name]
			fmt.Printf("%-28s done %s; wrong %d\n", name, percent(s.done, s.runs), s.wrong)
			all = replayScore{all.runs + s.runs, all.done + s.done, all.wrong + s.wrong, append(all.stepTimes, s.stepTimes...)}
		}
		if fmt.Printf("%-28s done %s; wrong %d\n", "all of these", percent(all.done, all.runs), all.wrong); all.done > 0 {
			slices.Sort(all.stepTimes)
			fmt.Printf("a step: median %s, 95th percentile %s\n", median(all.stepTimes), all.stepTimes[len(all.stepTimes)*95/100].Round(time.Millisecond))
		}
	}
	return nil
}

func measureReplay(ctx context.Context, l *lab, changes []string, firstSeed, count int) (map[string]*replayScore, error) {
	files, _ := fs.Sub(replayFiles, "replay")
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(files))
	mux.HandleFunc("/app", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><body><script src="page.js"></script>`)
	})
	site := httptest.NewServer(mux)
	defer site.Close()
	var tasks map[string]struct{ HeldOut bool }
	text, _ := fs.ReadFile(files, "tasks.json")
	if err := json.Unmarshal(text, &tasks); err != nil {
		return nil, err
	}
	scores := map[string]*replayScore{}
	for _, change := range changes {
		scores[change] = &replayScore{}
	}
	return scores, l.inProcess(ctx, func(b *bay, session *tool.Session) error {
		runner := &agent.Agent{Session: session, Playbooks: playbook.Folder(l.dir), Report: func(protocol.Event) {}}
		for number, name := range slices.Sorted(maps.Keys(tasks)) {
			if tasks[name].HeldOut != *heldOut || !isChosen(name) {
				continue
			}
			open := func(change string, seed int) error {
				return errors.Join(b.tab.Open(fmt.Sprintf("%s/app?task=%s&mutations=%s&seed=%d", site.URL, name, change, seed*100+number)), b.tab.Until("task"))
			}
			if err := open("", 0); err != nil {
				return err
			}
			p, err := recordTask(ctx, b.tab, runner, name)
			for _, change := range changes {
				for seed := firstSeed; seed < firstSeed+count && err == nil; seed++ {
					if err = open(change, seed); err == nil {
						err = scores[change].replay(ctx, b.tab, *runner, p, fmt.Sprint(name, " ", change, " ", seed))
					}
				}
			}
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		return nil
	})
}

// recordTask does a task with the mouse and the keyboard, while Errand records it.
func recordTask(ctx context.Context, tab *rig.Page, runner *agent.Agent, name string) (*playbook.Playbook, error) {
	type wanted struct {
		Key   string `json:"key"`
		Kind  string `json:"kind"`
		Value string `json:"value"`
	}
	steps, failure := rig.Eval[[]wanted](tab, "task.then(t => t.wanted)")
	_, err := runner.Record(ctx, name, func(context.Context) bool {
		for _, s := range steps {
			at, err := rig.Eval[protocol.Point](tab, fmt.Sprintf("task.then(t => (t.focus(%q), t.centre(%[1]q)))", s.Key))
			failure = errors.Join(failure, err)
			keys := s.Value
			if day, err := time.Parse(time.DateOnly, s.Value); err == nil {
				keys = day.Format("01022006")
			} else if s.Kind != "select" {
				failure = errors.Join(failure, tab.ClickAt(at.X, at.Y))
			}
			if s.Value != "on" {
				failure = errors.Join(failure, tab.TypeKeys(keys))
			}
		}
		return true
	})
	if err = errors.Join(err, failure, tab.Until("task.then(t => t.outcome.sent)")); err != nil {
		return nil, err
	}
	if text, _ := runner.Playbooks.Text(name); *verbose && *only != "" {
		fmt.Println(string(text))
	}
	return runner.Playbooks.Load(name)
}

func (s *replayScore) replay(ctx context.Context, tab *rig.Page, runner agent.Agent, p *playbook.Playbook, title string) error {
	var times []time.Duration
	var log []string
	last := time.Now()
	runner.Report = func(event protocol.Event) {
		if event.Step != nil && event.Step.State != protocol.StepRunning {
			times, last, log = append(times, time.Since(last)), time.Now(), append(log, event.Step.Text)
		}
	}
	outcome := runner.Replay(ctx, agent.Replay{Playbook: p, Values: playbook.Values{"password": "correct-horse"}})
	truth, err := rig.Eval[struct {
		Wrong []string `json:"wrong"`
		Sent  bool     `json:"sent"`
	}](tab, "task.then(t => t.outcome)")
	isDone := outcome.Status == protocol.StatusDone
	isWrong := len(truth.Wrong) > 0 || isDone != truth.Sent || outcome.ModelCalls > 0
	if s.runs++; isWrong {
		s.wrong++
	} else if isDone {
		s.done, s.stepTimes = s.done+1, append(s.stepTimes, times...)
	}
	if isTrap := slices.ContainsFunc(traps, func(trap string) bool { return strings.Contains(title, trap) }); *verbose && (isWrong || !isDone && !isTrap) {
		fmt.Printf("  %s: wrong %v; %s\n    %q\n", title, truth.Wrong, strings.Join(log, "; "), outcome.Answer)
	}
	return errors.Join(err, ctx.Err())
}
