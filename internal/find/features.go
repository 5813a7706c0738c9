package find

import (
	_ "embed"
	"sync"

	"errand/internal/score"
)

// The features of a match, each from 0 to 1. A score is their weighted sum.
const (
	fHead      = iota // how much of the target's description the element's names cover
	fTail             // the same for words after "in", "for" and the like
	fNeighbour        // the same for words that describe a neighbour
	fWhole            // how much of the element's name the query covers
	fMutual           // each covers the other
	fPhrase           // the name stands in the query word for word
	fLater            // the name is all of the later words, and the earlier ones fit nothing better
	fLiteral          // the name is the whole query
	fSpelling         // and with the same case and signs, which tells "C++" from "C#"
	fClue             // words matched only in the markup or the address
	fContext          // words matched only in the element's row, heading or containers
	fExplained        // every word of the query is accounted for, by any of these
	fFollows          // it is next to the named neighbour in reading order
	fPlaced           // it is next to the named neighbour on the screen
	fRegion           // it is in the named part of the page
	fFits             // it is of the sort asked for
	fClashes          // it is of a sort that cannot be meant
	fText             // it is not a control
	fLong             // its name is long
	fIcon             // an icon was asked for, and it shows no text
	fOpposed          // its name has the opposite of a word of the query
	fNth              // it has the position asked for; -1 if another has
	fMeaning          // MiniLM's similarity
	fBehind           // a modal dialog is open, and it is outside
	fDisabled         // it is disabled
	// The features from here on only order equals. They are no evidence that an element was meant.
	fRepeat  // an element that looks the same comes before it
	fSubmits // it sends a form
	fLow     // how far down the page it is
	// fNothing is set only for the rival of every match: that nothing fits.
	fNothing
	featureCount
)

// FeatureNames are the keys of weights.json, in the order of Features.
var FeatureNames = [featureCount]string{
	"head", "tail", "neighbour", "whole", "mutual", "phrase", "later", "literal", "spelling", "clue", "context", "explained", "follows", "placed", "region",
	"fits", "clashes", "text", "long", "icon", "opposed", "nth", "meaning", "behind", "disabled", "repeat", "submits", "low", "nothing",
}

// Features describe a match, or weigh such a description.
type Features [featureCount]float64

// NothingFits describes the answer that no element is meant.
var NothingFits = Features{fNothing: 1}

//go:embed weights.json
var weightsJSON []byte

// Weights returns the fitted weights. `scripts/bench find --fit` writes them.
var Weights = sync.OnceValue(func() *Features { return (*Features)(score.Weights(weightsJSON, FeatureNames[:])) })

// Score weighs the features.
func (f *Features) Score(weights *Features) float64 { return score.Sum(f[:], weights[:]) }

func (f *Features) evidence() float64 { return score.Sum(f[:fRepeat], Weights()[:]) }

func flag(set bool) float64 { return score.Flag(set) }
