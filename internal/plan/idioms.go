package plan

import (
	"slices"
	"strings"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/step"
	"errand/internal/words"
)

// quantities reads "3 tea towels" as the number field in that thing's row, or as the page's only one.
func (s *situation) quantities() (all []*assignment) {
	for at := s.body; at < s.scope-1; at++ {
		if !isNumber(s.tokens[at].Text) || at > s.body && !s.marks[at-1].isBreak || s.open.intent != named && !s.attaches {
			continue
		}
		from := at + 1 + s.tokens[at+1:s.scope].Prefix("units")
		for to := from + 1; to <= min(s.scope, from+maxLabelTokens) && !s.marks[to-1].isBreak; to++ {
			for _, text := range []string{"quantity for ", "the field for "} {
				result := s.lookFor(text+s.tokens[from:to].String(), find.Valued, false)
				if result.Verdict == find.Sure && suitability(result.Best(), s.tokens[at].Text) > 0 && !s.marks[to-1].isFiller {
					all = append(all, &assignment{from: at, to: to, steps: s.writing(result.Best(), step.Type, s.tokens[at].Text), features: Features{fWrites: 1, fLabel: 0.6, fSuits: 1}})
					break
				}
			}
		}
	}
	return all
}

// substitutions replace a quoted text where a field holds it once.
func (s *situation) substitutions() (all []*assignment) {
	for at := s.body; at < s.scope; at++ {
		var steps []Proposal
		for _, e := range s.index.Elements {
			if old := s.tokens[at].Text; s.isSubstitution(at) && old != "" && e.IsTypable() && !isSearchBox(e) && strings.Count(e.Value, old) == 1 {
				steps = append(steps, stepOn(e, step.Type, strings.Replace(e.Value, old, s.tokens[at+2].Text, 1)))
			}
		}
		if len(steps) > 0 {
			all = append(all, &assignment{from: at, to: at + 3, steps: steps[:1], rivals: steps[1:], features: Features{fWrites: 1, fLabel: 1, fQuoted: 1}})
		}
	}
	return all
}

// qualifiers reads "mystery novels" in a search as a value for whichever field the other values leave.
func (s *situation) qualifiers() (all []*assignment) {
	at := s.body
	if s.open.intent != search || at+2 >= s.scope || !s.isDue[at] || s.marks[at+1].isFiller || !strings.HasSuffix(s.tokens[at+1].Text, "s") || !(s.marks[at+2].isLead || s.marks[at+2].isSoft) {
		return nil
	}
	for _, e := range s.index.Elements {
		if e.IsTypable() && e.Value == "" && suitability(e, s.tokens[at].Text) >= 0 && !isSearchBox(e) {
			all = append(all, &assignment{from: at, to: at + 2, steps: s.writing(e, step.Type, s.tokens[at].Text), features: Features{fWrites: 1}})
		}
	}
	return all
}

// personsName divides a full name between the fields for its parts, if those are the fields.
func personsName(fields []*page.Element, name string) []Proposal {
	named := func(phrase string) int {
		return slices.IndexFunc(fields, func(e *page.Element) bool { return words.Means(words.Split(e.Title()), phrase) })
	}
	given, family, isSplit := strings.Cut(name, " ")
	// A middle initial or name stays with the first, and a particle with the last.
	if parts := strings.Fields(family); len(parts) > 1 && !words.Class("particle").Has(words.Fold(parts[0])) {
		given, family = given+" "+parts[0], strings.Join(parts[1:], " ")
	}
	if first, last := named("first name"), named("last name"); isSplit && first >= 0 && last >= 0 && !strings.ContainsAny(name, ",;0123456789") && !strings.Contains(name, " and ") {
		return []Proposal{stepOn(fields[first], step.Type, given), stepOn(fields[last], step.Type, family)}
	}
	return nil
}
