package plan

import (
	_ "embed"
	"sync"

	"errand/internal/score"
)

// The features of a step. Its score is their weighted sum, and a reading of several values sums those of its steps.
const (
	fWrites      = iota // it puts a value in a field
	fLabel              // how well the user's words name the field
	fLinked             // a word such as "into" joins the field and the value
	fReversed           // they stand in the order that the verb does not expect
	fQuoted             // the value is in quotes
	fOption             // the field offers the value
	fSuits              // the value is of the field's kind: a date, a number, an address
	fMisfits            // it is not
	fRagged             // how many ends of the value fall in the middle of a phrase
	fHoldsBreak         // the value runs on past a comma or "and"
	fAmbiguous          // other fields of its form fit as well
	fStraddles          // it is in another form than the value before it
	fSkipsPhrase        // stretches of the request that the reading leaves unexplained
	fSkipsWord          // words in those stretches

	fVerb      // the control is named by the request's verb
	fPlace     // it names a part of the site that the request names
	fName      // it, or its row, bears the name of the thing to act on
	fAttribute // it names what is to be changed about that thing
	fDetail    // it names only a value or a destination
	fWhole     // how much of its name the request covers
	fSplits    // it has only part of a name in the request
	fLeaves    // how much of what to act on it leaves unexplained
	fCompletes // with it, every word of the request is accounted for
	fAside     // it is in a footer, or behind a dialog
	fHub       // more of the site is found behind it
	fMeaning   // MiniLM's similarity of its name and the request
	// fNothing is set only for the rival of every move: that none helps.
	fNothing
	featureCount
)

// FeatureNames are the keys of weights.json, in the order of Features.
var FeatureNames = [featureCount]string{
	"writes", "label", "linked", "reversed", "quoted", "option", "suits", "misfits", "ragged", "holds_break", "ambiguous", "straddles", "skips_phrase", "skips_word",
	"verb", "place", "name", "attribute", "detail", "whole", "splits", "leaves", "completes", "aside", "hub", "meaning", "nothing",
}

// Features describe a step.
type Features [featureCount]float64

//go:embed weights.json
var weightsJSON []byte

// `scripts/bench solutions -fit` writes the weights.
var weights = sync.OnceValue(func() []float64 { return score.Weights(weightsJSON, FeatureNames[:]) })

func (f *Features) score() float64 { return score.Sum(f[:], weights()) }

func (f Features) plus(other *Features) Features {
	for i, value := range other {
		f[i] += value
	}
	return f
}

func flag(set bool) float64 { return score.Flag(set) }
