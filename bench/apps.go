package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/chromedp/cdproto/target"

	"errand/e2e/rig"
	"errand/internal/agent"
	"errand/internal/tool"
)

// visit is a task whose application is freshly seeded and open at the task's first page.
type visit struct {
	appTask
	app     *application
	tab     *rig.Page
	session *tool.Session
}

func (v visit) String() string { return v.app.name + "/" + v.ID }

// benchApps gives the agent each task on the real applications.
func benchApps(ctx context.Context, l *lab) error {
	var names []string
	var development score
	scores := map[string]*score{}
	err := l.eachAppTask(ctx, func(v visit) (bool, error) {
		e := attempt(ctx, v.session, v.Request, agent.DefaultMaxSteps)
		unmet, err := v.unmet(ctx)
		if err != nil {
			return false, err
		}
		e.success = unmet == ""
		name := v.app.name
		if v.app.HeldOut {
			name += " (held out)"
		} else {
			development.add(e)
		}
		if scores[name] == nil {
			names, scores[name] = append(names, name), &score{}
		}
		scores[name].add(e)
		fmt.Printf("%-36s %-4s %s after %d steps\n", v, verdict(e.success), e.Status, e.Steps)
		if e.explainFailure(); *verbose && !e.success {
			fmt.Println("   ", unmet)
		}
		return e.success, nil
	})
	for _, name := range names {
		fmt.Printf("%s: %v\n", name, scores[name])
	}
	if development.episodes > 0 {
		fmt.Println("all that are not held out:", development)
	}
	return err
}

func verdict(passed bool) string {
	if passed {
		return "ok"
	}
	return "FAIL"
}

// eachAppTask starts each application in turn, and calls work with each of its chosen tasks.
func (l *lab) eachAppTask(ctx context.Context, work func(visit) (passed bool, err error)) error {
	apps, err := chosenApplications()
	if err != nil {
		return err
	}
	b, err := l.newBay()
	if err != nil {
		return err
	}
	defer b.Close()
	for _, app := range apps {
		err = errors.Join(err, app.whileServing(ctx, func() error {
			for _, task := range app.Tasks {
				v := visit{appTask: task, app: app}
				if err := l.runVisit(ctx, b, v, work); err != nil {
					return fmt.Errorf("%v: %w", v, err)
				}
			}
			return nil
		}))
	}
	return err
}

func (l *lab) runVisit(ctx context.Context, b *bay, v visit, work func(visit) (bool, error)) error {
	if err := errors.Join(b.forget(v.app.address), v.app.command(ctx, "reset").Run()); err != nil {
		return err
	}
	v.tab = b.tab
	if v.SignedIn {
		if err := l.signIn(ctx, b, v); err != nil {
			return fmt.Errorf("signing in: %w", err)
		}
	}
	if err := v.tab.Open(v.app.address + v.Start); err != nil {
		return err
	}
	return l.inSession(ctx, b, func(_ *bay, session *tool.Session) error {
		v.session = session
		passed, err := work(v)
		if err != nil || passed || *shots == "" {
			return err
		}
		return v.saveScreenshot()
	})
}

// forget leaves the browser with one new tab, and nothing stored for an origin.
func (b *bay) forget(origin string) (err error) {
	old := b.Targets("page", "")
	b.tab.Detach()
	if b.tab, err = b.NewTab(""); err != nil {
		return err
	}
	for _, id := range old {
		err = errors.Join(err, b.Call(target.CloseTarget.Method, target.CloseTargetParams{TargetID: id}, nil))
	}
	return errors.Join(err, b.tab.Call("Network.clearBrowserCookies", nil, nil),
		b.tab.Call("Storage.clearDataForOrigin", map[string]string{"origin": origin, "storageTypes": "all"}, nil))
}

// signIn has a session of its own, so that the task's session has seen no page and no password.
func (l *lab) signIn(ctx context.Context, b *bay, v visit) error {
	if err := v.tab.Open(v.app.address + v.app.Login.Path); err != nil {
		return err
	}
	return l.inSession(ctx, b, func(_ *bay, session *tool.Session) error {
		v.session = session
		for _, reference := range v.app.Login.Steps {
			located, err := v.locate(ctx, reference)
			if err == nil {
				err = v.perform(ctx, located)
			}
			if err != nil {
				return fmt.Errorf("%v: %w", reference, err)
			}
		}
		return nil
	})
}

// unmet says why the task is not done, and is empty if it is.
func (v visit) unmet(ctx context.Context) (string, error) {
	if err := v.tab.Until(`document.readyState === "complete"`); err != nil {
		return "", err
	}
	address, err := rig.Eval[string](v.tab, "location.href")
	if err != nil {
		return "", err
	}
	matches, err := regexp.MatchString(v.URL, address)
	if err != nil || !matches {
		return fmt.Sprintf("the address %s does not match %s", address, v.URL), err
	}
	if v.Check == "" {
		return "", ctx.Err()
	}
	return v.app.check(ctx, v.Check)
}

func (v visit) saveScreenshot() error {
	var shot struct {
		Data []byte `json:"data"`
	}
	if err := errors.Join(os.MkdirAll(*shots, 0o755), v.tab.Call("Page.captureScreenshot", nil, &shot)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(*shots, v.app.name+"-"+v.ID+".png"), shot.Data, 0o644)
}
