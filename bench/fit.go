package main

import (
	"encoding/json"
	"math"
	"os"
	"slices"

	"errand/e2e/rig"
	weighing "errand/internal/score"
)

const (
	fitRounds = 3000
	fitRate   = 0.5
)

// contest is a choice among rivals, each given by its features, of which some are right.
type contest struct {
	rivals [][]float64
	right  []bool
}

// fitting names the weights of one package.
type fitting struct {
	pkg   string
	names []string
	// fixed weights are rules, and would otherwise learn the accidents of the examples.
	fixed []string
	// pull draws the weights towards the prior, since a few hundred examples cannot settle rare features.
	pull float64
}

// write maximises the probability of the right rivals, and writes the package's weights.
func (f fitting) write(contests []contest) error {
	content, err := os.ReadFile(rig.Path("bench", f.pkg, "prior.json"))
	if err != nil {
		return err
	}
	prior := weighing.Weights(content, f.names)
	weights := slices.Clone(prior)
	for range fitRounds {
		slope := make([]float64, len(weights))
		for _, c := range contests {
			c.addSlope(slope, weights)
		}
		for i, name := range f.names {
			if !slices.Contains(f.fixed, name) {
				weights[i] += fitRate * (slope[i]/float64(len(contests)) - f.pull*(weights[i]-prior[i]))
			}
		}
	}
	named := map[string]float64{}
	for i, name := range f.names {
		named[name] = math.Round(weights[i]*100) / 100
	}
	if content, err = json.MarshalIndent(named, "", "  "); err != nil {
		return err
	}
	return os.WriteFile(rig.Path("internal", f.pkg, "weights.json"), append(content, '\n'), 0o644)
}

func (c contest) addSlope(slope, weights []float64) {
	if !slices.Contains(c.right, true) {
		return
	}
	scores := make([]float64, len(c.rivals))
	for i, rival := range c.rivals {
		scores[i] = weighing.Sum(rival, weights)
	}
	shares, wanted := weighing.Shares(scores), 0.0
	for i, share := range shares {
		wanted += share * weighing.Flag(c.right[i])
	}
	for i, rival := range c.rivals {
		for f, value := range rival {
			slope[f] += shares[i] * (weighing.Flag(c.right[i])/wanted - 1) * value
		}
	}
}
