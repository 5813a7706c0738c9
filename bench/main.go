// Command bench measures Errand on outside data, and beside its peers. docs/benchmarks.md has the figures.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"errand/e2e/rig"
)

var (
	dataDir    = flag.String("data", rig.Path("..", "shared", "data"), "the folder that holds articles/, forms/ and miniwob-tasks.txt")
	fit        = flag.Bool("fit", false, "find: fit the weights on the development pages, and write them")
	heldOut    = flag.Bool("held-out", false, "find: score the pages that are kept out of tuning")
	miniwobDir = flag.String("miniwob", "", "miniwob: the miniwob/html folder of the PyPI package miniwob")
	seeds      = flag.Int("seeds", 5, "miniwob: episodes per task")
	only       = flag.String("only", "", "miniwob: run only the tasks that match this pattern")
	server     = flag.String("model", "", "miniwob: the /v1 address of a local model server")
	verbose    = flag.Bool("v", false, "list each miss or timing")
	settle     = flag.Duration("settle", 500*time.Millisecond, "speed, scale: how long each page is left after loading, for every tool alike")
	offset     = flag.Int("offset", 0, "speed, names: take another dozen articles; miniwob: the first seed")
)

var benchmarks = map[string]func(context.Context, *lab) error{"find": benchFind, "names": benchNames, "speed": benchSpeed, "scale": benchScale, "miniwob": benchMiniWoB}

func main() {
	log.SetFlags(0)
	names, flags := os.Args[1:], []string{}
	if at := slices.IndexFunc(names, func(arg string) bool { return benchmarks[arg] == nil }); at >= 0 {
		names, flags = names[:at], names[at:]
	}
	if _ = flag.CommandLine.Parse(flags); flag.NArg() > 0 {
		log.Fatal("usage: scripts/bench [speed|scale|names|find|miniwob]... [flags]")
	}
	if len(names) == 0 {
		names = []string{"speed", "scale", "names", "find"}
	}
	if err := run(names); err != nil {
		log.Fatal(err)
	}
}

func run(names []string) error {
	if _, err := os.Stat(*dataDir + "/articles"); err != nil {
		return fmt.Errorf("the outside data is missing (%w): pass --data", err)
	}
	l, err := newLab()
	if err != nil {
		return err
	}
	defer l.close()
	for _, name := range names {
		fmt.Println("==", name)
		err = errors.Join(err, benchmarks[name](context.Background(), l))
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
