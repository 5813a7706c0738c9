// Package score weighs named features. Element search and the planner both rank with it.
package score

import (
	"encoding/json"
	"math"
	"slices"
)

// Weights reads weights by feature name. The data is embedded, so a fault in it is the build's.
func Weights(data []byte, names []string) []float64 {
	var named map[string]float64
	if err := json.Unmarshal(data, &named); err != nil {
		panic(err)
	}
	weights := make([]float64, len(names))
	for i, name := range names {
		weights[i] = named[name]
	}
	return weights
}

// Sum is the weighted sum of features.
func Sum(features, weights []float64) (total float64) {
	for i, value := range features {
		total += value * weights[i]
	}
	return total
}

// Shares turns the scores of rivals into probabilities.
func Shares(scores []float64) []float64 {
	shares, best, total := make([]float64, len(scores)), slices.Max(scores), 0.0
	for i, s := range scores {
		shares[i] = math.Exp(s - best)
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// Flag is the value of a feature that holds or does not.
func Flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
