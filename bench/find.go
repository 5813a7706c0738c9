package main

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"errand/e2e/rig"
	"errand/internal/find"
	"errand/internal/tool"
)

type instruction struct {
	Page, Instruction, Kind string
	Selectors               []string
}

// isHeldOut keeps about a third of the pages out of all tuning.
func (i instruction) isHeldOut() bool { return crc32.ChecksumIEEE([]byte(i.Page))%3 == 0 }

// trial is an instruction with the search's answer to it.
type trial struct {
	instruction
	find.Result
	// right tells which of the matches are labelled targets.
	right []bool
}

func benchFind(ctx context.Context, l *lab) error {
	file, err := os.Open(rig.Path("bench", "find", "instructions.jsonl"))
	if err != nil {
		return err
	}
	defer file.Close()
	var trials []trial
	err = l.inProcess(ctx, func(b *bay, session *tool.Session) error {
		var index *find.Index
		for lines, opened := json.NewDecoder(file), ""; lines.More(); {
			var t trial
			if err := lines.Decode(&t.instruction); err != nil {
				return err
			}
			if t.isHeldOut() != (*heldOut && !*fit) {
				continue
			}
			if t.Page != opened {
				if opened, err = t.Page, b.open(t.Page); err == nil {
					index, err = session.See(ctx)
				}
			}
			if err == nil {
				err = t.run(ctx, b, session, index)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", t.Page, err)
			}
			trials = append(trials, t)
		}
		return nil
	})
	if err != nil {
		return err
	}
	reportFind(trials)
	if *fit {
		return fitWeights(trials)
	}
	return nil
}

func (t *trial) run(ctx context.Context, b *bay, session *tool.Session, index *find.Index) (err error) {
	var targets []int64
	document, err := cdp.Call(ctx, b.tab.Session(), dom.GetDocument, dom.GetDocumentParams{})
	if err != nil {
		return err
	}
	for _, selector := range t.Selectors {
		found, _ := cdp.Call(ctx, b.tab.Session(), dom.QuerySelector, dom.QuerySelectorParams{NodeID: document.Root.NodeID, Selector: selector})
		described, err := cdp.Call(ctx, b.tab.Session(), dom.DescribeNode, dom.DescribeNodeParams{NodeID: found.NodeID})
		if err != nil {
			return fmt.Errorf("%s: %w", selector, err)
		}
		targets = append(targets, int64(described.Node.BackendNodeID))
	}
	if t.Result, err = index.Search(ctx, t.Instruction, find.Any); err != nil {
		return err
	}
	current, err := session.Current(ctx)
	for _, match := range t.Matches {
		id, _ := current.BackendNodeID(ctx, match.Element)
		t.right = append(t.right, slices.Contains(targets, id))
	}
	return err
}

func reportFind(trials []trial) {
	type tally struct{ first, five, all int }
	kinds, total := map[string]*tally{}, &tally{}
	var absent, absentSaid, absentActed, sure, sureRight, presentDenied int
	count := func(n *int, yes bool) {
		if yes {
			*n++
		}
	}
	for _, t := range trials {
		rank := slices.Index(t.right, true)
		count(&sure, t.Verdict == find.Sure)
		count(&sureRight, t.Verdict == find.Sure && rank == 0)
		if *verbose && (t.Kind == "absent" && t.Verdict == find.Sure || t.Kind != "absent" && rank != 0) {
			t.explain(rank)
		}
		if t.Kind == "absent" {
			absent++
			count(&absentSaid, t.Verdict == find.Nothing)
			count(&absentActed, t.Verdict == find.Sure)
			continue
		}
		count(&presentDenied, t.Verdict == find.Nothing)
		if kinds[t.Kind] == nil {
			kinds[t.Kind] = &tally{}
		}
		for _, n := range []*tally{total, kinds[t.Kind]} {
			n.all++
			count(&n.first, rank == 0)
			count(&n.five, rank >= 0 && rank < 5)
		}
	}
	kinds["ALL"] = total
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		fmt.Printf("%-8s first %-20s in five %s\n", kind, percent(kinds[kind].first, kinds[kind].all), percent(kinds[kind].five, kinds[kind].all))
	}
	fmt.Printf("nothing fits: said of %s absent targets, and of %s present ones\n", percent(absentSaid, absent), percent(presentDenied, total.all))
	fmt.Printf("sure enough to act: right in %s; on an absent target %s\n", percent(sureRight, sure), percent(absentActed, absent))
}

func (t trial) explain(rank int) {
	fmt.Printf("%s %q rank %d verdict %d (%.20s)\n", t.Kind, t.Instruction, rank, t.Verdict, t.Page)
	for i, m := range t.Matches {
		if i == 0 || i == rank {
			fmt.Printf("    %.1f %s %q", m.Score, m.Brief(), m.Label)
			for f, value := range m.Features {
				if value > 0.15 {
					fmt.Printf(" %.4s%.1f", find.FeatureNames[f], value)
				}
			}
			fmt.Println()
		}
	}
}

// fitWeights fits element search to the labelled element, or to "nothing fits", among each search's matches.
func fitWeights(trials []trial) error {
	var contests []contest
	for _, t := range trials {
		c := contest{[][]float64{find.NothingFits[:]}, append([]bool{len(t.Selectors) == 0}, t.right...)}
		for _, match := range t.Matches {
			c.rivals = append(c.rivals, match.Features[:])
		}
		contests = append(contests, c)
	}
	return fitting{"find", find.FeatureNames[:], []string{"nth", "spelling", "disabled", "repeat", "submits", "low"}, 0.008}.write(contests)
}
