package main

import (
	"encoding/json"
	"math"
	"os"
	"slices"

	"errand/e2e/rig"
	"errand/internal/find"
)

const (
	fitRounds = 3000
	fitRate   = 0.5
	// pull draws the weights towards the prior, since a few hundred instructions cannot settle rare features.
	pull = 0.008
)

// fixed weights are rules, and would otherwise learn where on a page the instructions happen to point.
var fixed = []string{"nth", "spelling", "disabled", "repeat", "submits", "low"}

// fitWeights maximises the probability of the labelled element, or of "nothing fits", among each search's matches.
func fitWeights(trials []trial) error {
	content, err := os.ReadFile(rig.Path("bench", "find", "prior.json"))
	if err != nil {
		return err
	}
	prior := find.ParseWeights(content)
	weights := *prior
	for range fitRounds {
		var slope find.Features
		for _, t := range trials {
			t.addSlope(&slope, &weights)
		}
		for f, name := range find.FeatureNames {
			if slices.Contains(fixed, name) {
				continue
			}
			weights[f] += fitRate * (slope[f]/float64(len(trials)) - pull*(weights[f]-prior[f]))
		}
	}
	named := map[string]float64{}
	for f, name := range find.FeatureNames {
		named[name] = math.Round(weights[f]*100) / 100
	}
	if content, err = json.MarshalIndent(named, "", "  "); err != nil {
		return err
	}
	return os.WriteFile(rig.Path("internal", "find", "weights.json"), append(content, '\n'), 0o644)
}

func (t trial) addSlope(slope, weights *find.Features) {
	options, right := []*find.Features{&find.NothingFits}, append([]bool{len(t.Selectors) == 0}, t.right...)
	if !slices.Contains(right, true) {
		return
	}
	for _, match := range t.Matches {
		options = append(options, &match.Features)
	}
	var all, wanted float64
	odds := make([]float64, len(options))
	for i, option := range options {
		odds[i] = math.Exp(option.Score(weights))
		if all += odds[i]; right[i] {
			wanted += odds[i]
		}
	}
	for i, option := range options {
		share := -odds[i] / all
		if right[i] {
			share += odds[i] / wanted
		}
		for f, value := range option {
			slope[f] += share * value
		}
	}
}
