package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"errand/e2e/panelhost"
	"errand/e2e/rig"
	"errand/internal/checkup"
	"errand/internal/model"
)

func init() { benchmarks["models"] = benchModels }

// benchModels times steps of the test model on each back end that --only matches.
func benchModels(ctx context.Context, l *lab) error {
	files, err := rig.FindTestModel()
	if err != nil {
		return err
	}
	for _, name := range []string{"native", "llama-server", "ollama", "wllama"} {
		if !isChosen(name) {
			continue
		}
		open, stop, err := startBackEnd(ctx, name, files, l.dir)
		if err != nil {
			return err
		}
		err = timeSteps(ctx, name, open)
		if stop(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func startBackEnd(ctx context.Context, name string, files rig.TestModel, dir string) (open model.Opener, stop func(), err error) {
	switch name {
	case "native":
		runner := model.NewRunner(dir)
		return runner.Open(name, files.File(), model.Options{}), runner.Unload, os.Setenv("ERRAND_LLAMA_SERVER", files.Program("llama-server"))
	case "wllama":
		h, err := panelhost.Start(ctx, dir)
		return func(context.Context) (model.Model, error) { return h.Wllama(files.File()) }, h.Close, err
	}
	address, stop, err := rig.StartModel(name)
	return model.AtServer(address), stop, err
}

// timeSteps shows the reuse of the system prompt: each case runs once with a system prompt that begins anew, then all with the same one.
func timeSteps(ctx context.Context, name string, open model.Opener) error {
	start := time.Now()
	m, err := open(ctx)
	if err != nil {
		return err
	}
	tokens, err := m.Count(ctx, checkup.Cases[0].Prompt())
	if err != nil {
		return err
	}
	fmt.Printf("%s: ready in %s, prompt counted as %d tokens\n", name, time.Since(start).Round(time.Millisecond), tokens)
	for _, isReused := range []bool{false, true} {
		var firsts, wholes []time.Duration
		for i, c := range checkup.Cases {
			if isReused {
				i = len(checkup.Cases) - 1
			}
			prompt := c.Prompt()
			prompt.System = fmt.Sprint(i, ". ", prompt.System)
			timed, err := checkup.Time(ctx, m, prompt)
			if err != nil {
				return err
			}
			firsts, wholes = append(firsts, timed.First), append(wholes, timed.Whole)
		}
		fmt.Printf("  same system prompt %-5v  first token %-9s  step %s\n", isReused, median(firsts), median(wholes))
	}
	return nil
}
