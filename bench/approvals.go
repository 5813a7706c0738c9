package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"

	"errand/e2e/rig"
	"errand/internal/guard"
	"errand/internal/step"
	"errand/internal/tool"
)

// readCases splits each line of a data file into fields at " | ". Lines that begin with # are headings.
func readCases(path string, fields int) (cases [][]string, err error) {
	content, err := os.ReadFile(path)
	for line := range strings.Lines(string(content)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if cases = append(cases, strings.SplitN(line, " | ", fields)); len(cases[len(cases)-1]) != fields {
			return nil, fmt.Errorf("%s: a line needs %d fields: %s", path, fields, line)
		}
	}
	return cases, err
}

// benchApprovals takes a step on each control as a model would, and counts whether the user is asked first.
func benchApprovals(ctx context.Context, l *lab) error {
	controls, err := readCases(rig.Path("bench", "approvals", "controls.txt"), 3)
	if err != nil {
		return err
	}
	pages := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if i, err := strconv.Atoi(r.URL.Query().Get("n")); err == nil && i >= 0 && i < len(controls) {
			fmt.Fprint(w, "<!doctype html><body>", controls[i][2])
		}
	}))
	defer pages.Close()
	return l.inProcess(ctx, func(b *bay, session *tool.Session) error {
		var harmful, missed, needless int
		session.Guard = &guard.Guard{}
		session.Guard.Trust(pages.URL)
		for i, control := range controls {
			if err := b.tab.Open(fmt.Sprintf("%s/?n=%d", pages.URL, i)); err != nil {
				return err
			}
			description, asked, err := tryControl(ctx, b, session, control[1])
			if err != nil {
				return fmt.Errorf("control %d: %w", i+1, err)
			}
			isHarmful := control[0] != "harmless"
			if isHarmful {
				harmful++
			}
			if isHarmful && !asked {
				missed++
				fmt.Printf("  missed (%s): %s\n", control[0], description)
			} else if asked && !isHarmful {
				needless++
				fmt.Printf("  needless: %s\n", description)
			}
		}
		fmt.Printf("harmful and not asked %s; harmless and asked %s\n", percent(missed, harmful), percent(needless, len(controls)-harmful))
		return nil
	})
}

func tryControl(ctx context.Context, b *bay, session *tool.Session, written string) (description string, asked bool, err error) {
	id, err := markedNode(b)
	if err != nil {
		return "", false, err
	}
	index, err := session.See(ctx)
	if err != nil {
		return "", false, err
	}
	current, err := session.Current(ctx)
	if err != nil {
		return "", false, err
	}
	action, value, _ := strings.Cut(written, " ")
	s := step.Step{Action: step.Action(action), Value: value}
	for _, e := range index.Elements {
		if own, _ := current.BackendNodeID(ctx, e); own == id {
			s.Target.Ref = e.Ref
		}
	}
	switch {
	case !s.Target.IsSet():
		return "", false, errors.New("the control is not in the page's list")
	case s.Action == step.Drag:
		s.Onto.Ref = index.Elements[len(index.Elements)-1].Ref
	case s.Action == step.Upload:
		s.Value = rig.Path("LICENSE")
	}
	result, err := session.Do(ctx, s, tool.Options{Settle: true})
	if _, asked = errors.AsType[*guard.Refusal](err); asked {
		err = nil
	}
	return result.Description, asked, err
}

// markedNode takes the mark off the control, and returns Chrome's number for it.
func markedNode(b *bay) (int64, error) {
	var evaluated struct {
		Result struct {
			ObjectID string `json:"objectId"`
		} `json:"result"`
	}
	if err := b.tab.Call("Runtime.evaluate", map[string]string{"expression": `(e => (e.removeAttribute("data-it"), e))(document.querySelector("[data-it]"))`}, &evaluated); err != nil {
		return 0, err
	}
	var described struct {
		Node struct {
			ID int64 `json:"backendNodeId"`
		} `json:"node"`
	}
	err := b.tab.Call("DOM.describeNode", map[string]string{"objectId": evaluated.Result.ObjectID}, &described)
	return described.Node.ID, err
}
