// Command bench measures Errand on outside data, and beside its peers. docs/benchmarks.md has the figures.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"errand/e2e/rig"
)

var (
	dataDir    = flag.String("data", rig.Path("..", "shared", "data"), "the folder that holds articles/, forms/ and miniwob-tasks.txt")
	fit        = flag.Bool("fit", false, "find, solutions: fit the weights of element search or of the planner, and write them")
	heldOut    = flag.Bool("held-out", false, "find: score the pages that are kept out of tuning; apps, solutions: add the application that is")
	miniwobDir = flag.String("miniwob", "", "miniwob: the miniwob/html folder of the PyPI package miniwob")
	seeds      = flag.Int("seeds", 5, "miniwob: episodes per task")
	only       = flag.String("only", "", "miniwob, widgets, apps, solutions: run only the tasks that match this pattern")
	shots      = flag.String("shots", "", "apps, solutions: a folder for a screenshot of each failed task")
	server     = flag.String("model", "", "miniwob, widgets, apps: the /v1 address of a local model server")
	verbose    = flag.Bool("v", false, "list each miss or timing")
	settle     = flag.Duration("settle", 500*time.Millisecond, "speed, scale: how long each page is left after loading, for every tool alike")
	offset     = flag.Int("offset", 0, "speed, names: take another dozen articles; miniwob: the first seed")
)

type benchmark func(context.Context, *lab) error

var benchmarks = map[string]benchmark{
	"find": withData(benchFind), "names": withData(benchNames), "speed": withData(benchSpeed), "scale": benchScale,
	"miniwob": withData(benchMiniWoB), "apps": benchApps, "solutions": benchSolutions, "widgets": benchWidgets, "approvals": benchApprovals, "restraint": benchRestraint,
}

func main() {
	log.SetFlags(0)
	names, flags := os.Args[1:], []string{}
	if at := slices.IndexFunc(names, func(arg string) bool { return benchmarks[arg] == nil }); at >= 0 {
		names, flags = names[:at], names[at:]
	}
	if _ = flag.CommandLine.Parse(flags); flag.NArg() > 0 {
		log.Fatalf("usage: scripts/bench [%s]... [flags]", strings.Join(slices.Sorted(maps.Keys(benchmarks)), "|"))
	}
	if len(names) == 0 {
		names = []string{"speed", "scale", "names", "find"}
	}
	if err := run(names); err != nil {
		log.Fatal(err)
	}
}

func withData(measure benchmark) benchmark {
	return func(ctx context.Context, l *lab) error {
		if _, err := os.Stat(*dataDir + "/articles"); err != nil {
			return fmt.Errorf("the outside data is missing (%w): pass --data", err)
		}
		return measure(ctx, l)
	}
}

// isChosen applies --only.
func isChosen(task string) bool {
	chosen, _ := regexp.MatchString(*only, task)
	return chosen
}

func run(names []string) error {
	if _, err := regexp.Compile(*only); err != nil {
		return fmt.Errorf("--only: %w", err)
	}
	// An interrupt ends the run in order, so that no server or browser is left behind.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	l, err := newLab()
	if err != nil {
		return err
	}
	defer l.close()
	for _, name := range names {
		fmt.Println("==", name)
		err = errors.Join(err, benchmarks[name](ctx, l))
	}
	return err
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.1f%% (%d of %d)", 100*float64(part)/float64(max(whole, 1)), part, whole)
}

func median(times []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(times))
	return ((sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2).Round(100 * time.Microsecond)
}
