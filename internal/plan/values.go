package plan

import (
	"cmp"
	"slices"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/score"
)

const (
	// beam is how many readings are kept at each word.
	beam = 12
	// sureShare is the probability from which a step is taken unasked.
	sureShare = 0.55
)

// assignment reads a stretch of the goal as a value for a field.
type assignment struct {
	from, to int
	// steps has one entry unless the value goes into several fields.
	steps []Proposal
	// rivals are the same value for the other fields that fit as well. With any, the assignment is not sure.
	rivals   []Proposal
	features Features
}

// reading is one way to take all of a goal. Where the list is cut, and where a value ends, is decided by the page.
type reading struct {
	assignments []*assignment
	// skipped are the tokens that it leaves unexplained.
	skipped  []int
	features Features
	score    float64
	share    float64
}

func (r reading) writes(e *page.Element) bool {
	return slices.ContainsFunc(r.assignments, func(a *assignment) bool {
		return slices.ContainsFunc(a.steps, func(p Proposal) bool { return p.Element == e })
	})
}

func (r reading) with(a *assignment) reading {
	features := r.features.plus(&a.features)
	features[fAmbiguous] += flag(len(a.rivals) > 0)
	if len(r.assignments) > 0 {
		features[fStraddles] += flag(formOf(r.assignments[len(r.assignments)-1].steps[0].Element) != formOf(a.steps[0].Element))
	}
	return reading{assignments: append(slices.Clip(r.assignments), a), skipped: r.skipped, features: features}
}

func (r reading) has(wanted *assignment) bool {
	return slices.ContainsFunc(r.assignments, func(a *assignment) bool {
		return a.steps[0].Step.Target.Ref == wanted.steps[0].Step.Target.Ref && a.steps[0].Step.Value == wanted.steps[0].Step.Value
	})
}

// readings returns the best ways to take the goal as values for this page's fields, best first.
// MiniLM is asked only about what words leave unexplained.
func (s *situation) readings() []reading {
	candidates := s.assignments()
	found := s.bestReadings(candidates)
	if len(found[0].skipped) > 0 {
		if more := s.assignmentsByMeaning(found[0].skipped); len(more) > 0 {
			found = s.bestReadings(append(candidates, more...))
		}
	}
	return found
}

func (s *situation) bestReadings(candidates []*assignment) []reading {
	starting, upTo := make([][]*assignment, s.scope), make([][]reading, s.scope+1)
	for _, a := range candidates {
		starting[a.from] = append(starting[a.from], a)
	}
	upTo[0] = []reading{{}}
	for at := range s.scope {
		for _, r := range narrowed(upTo[at]) {
			upTo[at+1] = append(upTo[at+1], s.skipping(r, at))
			for _, a := range starting[at] {
				if e := a.steps[0].Element; !r.writes(e) || e.Is(protocol.Multiple) {
					upTo[a.to] = append(upTo[a.to], r.with(a))
				}
			}
		}
	}
	found := narrowed(upTo[s.scope])
	scores := make([]float64, len(found))
	for i, r := range found {
		scores[i] = r.score
	}
	for i, share := range score.Shares(scores) {
		found[i].share = share
	}
	return found
}

func (s *situation) skipping(r reading, token int) reading {
	if s.isDue[token] && !s.isOnButton(token) {
		r.features[fSkipsPhrase] += flag(len(r.skipped) == 0 || r.skipped[len(r.skipped)-1] != token-1) + flag(s.tokens[token].Quoted)
		r.features[fSkipsWord]++
		r.skipped = append(slices.Clip(r.skipped), token)
	}
	return r
}

// isOnButton reports whether the button that will send a form accounts for a word, as "Save note" does for "add the note".
func (s *situation) isOnButton(token int) bool {
	return !s.marks[token].isName && s.marks[token].part != attribute && (s.creates || s.attaches) && slices.ContainsFunc(s.mentions, func(m find.Mention) bool {
		return (m.Is(protocol.Submits) || find.KindOf(m.Element)&find.Button != 0 && s.namesVerb(m)) && s.covers(m.Own, token)
	})
}

// narrowed keeps the best readings that differ in what they write.
func narrowed(all []reading) (kept []reading) {
	for i := range all {
		all[i].score = all[i].features.score()
	}
	slices.SortStableFunc(all, func(a, b reading) int { return cmp.Compare(b.score, a.score) })
	for _, r := range all {
		isSame := func(other reading) bool {
			return len(other.assignments) == len(r.assignments) && !slices.ContainsFunc(r.assignments, func(a *assignment) bool { return !other.has(a) })
		}
		if len(kept) < beam && !slices.ContainsFunc(kept, isSame) {
			kept = append(kept, r)
		}
	}
	return kept
}

// confidence is the probability of an assignment, over all readings.
func confidence(a *assignment, all []reading) (total float64) {
	for _, r := range all {
		total += r.share * flag(r.has(a))
	}
	return total / float64(1+len(a.rivals))
}

// isPlausible is false for a value that its field cannot take. Only a plain "type" or "select" is tried even so, to say why it fails.
func (s *situation) isPlausible(a *assignment) bool {
	// A clause that had to wait does not take the field of one before it.
	if e := a.steps[0].Element; s.open.isLeftOver && e.IsTypable() && slices.Contains(s.written, e.Ref) {
		return false
	}
	return a.features[fMisfits] < 1 || a.features[fLinked] == 1 && (s.open.intent == enter || s.open.intent == choose || s.open.intent == fill) && a.features[fLabel] > 0.8
}

// clause returns the range between the commas or "and"s around a token, which no assignment may cross.
func (s *situation) clause(r reading, token int) (from, to int) {
	isCut := func(i int) bool {
		isColon := s.tokens[i].Text == ":" || s.tokens[i].Text == "="
		return s.marks[i].isBreak && !isColon && !slices.ContainsFunc(r.assignments, func(a *assignment) bool { return a.from <= i && i < a.to })
	}
	for from = token; from > s.body && !isCut(from-1); from-- {
	}
	for to = token; to < s.scope && !isCut(to); to++ {
	}
	return from, to
}

// values fills fields from the goal's words. A clause that fits nothing yet waits its turn: its field may appear once another is filled.
func (s *situation) values() Decision {
	all := s.readings()
	best := all[0]
	var goals []goal
	isWhole := true
	for at := s.body; at < s.scope; at++ {
		from, to := s.clause(best, at)
		inside := slices.DeleteFunc(slices.Clone(best.assignments), func(a *assignment) bool { return a.to <= from && from > s.body || a.from >= to })
		isUnsure := slices.ContainsFunc(best.skipped, func(i int) bool { return from <= i && i < to }) ||
			slices.ContainsFunc(inside, func(a *assignment) bool { return confidence(a, all) < sureShare || !s.isPlausible(a) })
		switch {
		case isUnsure && len(goals) == 0:
			return s.unsure(all)
		case isUnsure:
			waiting := s.open
			waiting.body, waiting.isLeftOver, isWhole = s.tokens[from:to], true, false
			goals = append(goals, waiting)
		default:
			goals = append(goals, decidedGoals(inside)...)
		}
		at = max(at, to)
	}
	if s.body == s.scope {
		goals = decidedGoals(best.assignments)
	}
	if len(goals) == 0 {
		return s.unsure(all)
	}
	goals, ok := s.sending(best, goals, isWhole)
	if !ok {
		return s.unsure(all)
	}
	decision := sure(*goals[0].decided).followedBy(goals[1:]...)
	decision.Proposals[0].Features = best.features
	// A form may be filled in any order.
	for _, later := range goals[1:] {
		if later.decided != nil {
			decision.Others = append(decision.Others, *later.decided)
		}
	}
	decision.rivals = s.unsure(all[1:]).Proposals
	return decision
}

func decidedGoals(assignments []*assignment) (goals []goal) {
	for _, a := range assignments {
		for _, p := range a.steps {
			goals = append(goals, goal{decided: &p})
		}
	}
	return goals
}

// unsure proposes the first step of each reading.
func (s *situation) unsure(all []reading) (decision Decision) {
	for _, r := range all {
		if len(r.assignments) == 0 || r.score < -1 {
			continue
		}
		first := r.assignments[0]
		decision.Tied = decision.Tied || len(decision.Proposals) == 0 && len(r.skipped) == 0 && (len(first.rivals) > 0 || len(all) > 1 && all[1].score > r.score-tieMargin)
		for _, p := range slices.Concat(first.steps[:1], first.rivals) {
			p.Features, p.rest = r.features, decidedGoals(r.assignments)[1:]
			for _, token := range r.skipped[:min(len(r.skipped), 1)] {
				if from, _ := s.clause(r, token); from >= first.to {
					p.rest = []goal{{intent: s.open.intent, verb: s.open.verb, body: s.tokens[first.to:s.scope]}}
				}
			}
			decision.add(p)
		}
	}
	return decision
}
