package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

const (
	// nearMeaning is the similarity from which an option counts as another word for what was asked, and nearMargin its lead over the next.
	nearMeaning = 0.4
	nearMargin  = 0.03
	// maxCounted is the most things that "the first…" may ask for.
	maxCounted = 12
)

var pathSeparator = regexp.MustCompile(`\s*(?:->|[>→›»])\s*`)

// list reads "A, B and C" as one goal each. What stands before the first name and after the last belongs to all.
func (s *situation) list() Decision {
	items := parts(s.open.body)
	if counted := s.counted(); counted != nil {
		items = counted
	} else if s.wantsOutcome() && !slices.Contains([]intent{choose, check, uncheck}, s.open.intent) {
		items = s.sharing(items)
	}
	if len(items) < 2 || s.find(s.body, "similar") >= 0 || s.creates && s.open.body.Prefix("indefinite") > 0 || s.edits || s.open.intent == enter && !s.attaches {
		return Decision{}
	}
	var goals []goal
	for _, item := range items {
		goals = append(goals, goal{intent: s.open.intent, verb: s.open.verb, body: item, scope: s.open.scope})
	}
	goals[0].progress = s.open.progress
	decision := s.groundAlone(goals[:1])
	// Each thing may have to be looked for.
	if s.wantsOutcome() && s.open.intent != choose && !decision.Found() {
		return Decision{Met: true, instead: goals}
	}
	return decision.followedBy(goals[1:]...)
}

// sharing gives each item of "the books A and B to my list" the words around the list, or is nil if the items are not several things.
func (s *situation) sharing(items []step.Tokens) []step.Tokens {
	if len(items) < 2 || s.find(s.body, "lead.detail") >= 0 {
		return nil
	}
	var tail step.Tokens
	first, last := items[0], items[len(items)-1]
	for i := len(last) - 1; i > 0; i-- {
		if !last[i].Quoted && (last[i:].Prefix("link.destination") > 0 || last[i].Text == "from") {
			tail, items[len(items)-1] = last[i:], last[:i]
		}
	}
	if last = items[len(items)-1]; len(last) > 1 && last[len(last)-1:].Prefix("things") > 0 {
		items[len(items)-1] = last[:len(last)-1]
	}
	start := slices.IndexFunc(first, func(t step.Token) bool { return isName(t, false) })
	if start < 0 || slices.ContainsFunc(first, isOrdinal) {
		start = min(len(first)-1, first.Prefix("determiner"))
	}
	// "Pride and Prejudice" is one name, unless a control has the first half as its whole name.
	isNamed := slices.ContainsFunc(s.mentions, func(m find.Mention) bool { return words.Fold(m.Title()) == words.Fold(first[start:].String()) })
	if !first[start].Quoted && !isNamed && !isOrdinal(first[start]) && !isNumber(first[start].Text) && len(items) == 2 || slices.ContainsFunc(items[:len(items)-1], func(item step.Tokens) bool { return len(item) > maxLabelTokens }) {
		return nil
	}
	items[0] = first[start:]
	for i := range items {
		items[i] = slices.Concat(first[:start], items[i], tail)
	}
	return items
}

// counted reads "the first three" as a list of positions. What is deleted makes way for the next.
func (s *situation) counted() (items []step.Tokens) {
	at := s.ordinalAt()
	if at < 0 || at+1 == s.scope || words.Ordinal(s.tokens[at].Text) != 1 {
		return nil
	}
	count, _ := strconv.Atoi(cmp.Or(words.Number(s.tokens[at+1].Text), s.tokens[at+1].Text))
	for i := range count * int(flag(count <= maxCounted)) {
		position := ordinal(1 + i*int(flag(!words.Means(words.Split(s.open.verb.String()), "delete"))))
		if after := s.tokens[at+2 : s.scope]; len(after) == 0 || s.marks[at+2].isLead {
			position = append(position, step.Tokenize("one")...)
		}
		items = append(items, slices.Concat(s.tokens[s.body:at], position, s.tokens[at+2:s.scope]))
	}
	return items
}

func ordinal(position int) step.Tokens { return step.Tokenize(strconv.Itoa(position) + "th") }

// pathGoals reads "File > Export > PDF" as one goal each.
func pathGoals(g goal) (goals []goal) {
	names := pathSeparator.Split(value(g.body), -1)
	if len(names) < 2 || slices.Contains(names, "") || g.intent != click && g.intent != visit && g.intent != choose && len(g.verb) > 0 {
		return []goal{g}
	}
	if len(g.verb) == 0 {
		g.intent, g.verb = click, step.Tokenize("click")
	}
	for i, name := range names {
		goals = append(goals, goal{intent: g.intent, verb: g.verb, body: step.Tokenize(name), isOnTheWay: i < len(names)-1})
	}
	return goals
}

// none meets "select nothing", which asks for no step.
func (s *situation) none() Decision {
	isChecked := slices.ContainsFunc(s.index.Elements, func(e *page.Element) bool { return e.Role == "checkbox" && e.Is(protocol.Checked) })
	return Decision{Met: len(s.open.body) > 0 && s.open.body.Prefix("nothing") == len(s.open.body) && !isChecked}
}

// alike ticks, for each word listed after "similar to", the option that is nearest in meaning.
func (s *situation) alike() Decision {
	at := s.find(s.body, "similar")
	boxes := slices.DeleteFunc(slices.Clone(s.index.Elements), func(e *page.Element) bool { return !e.IsToggle() || e.Title() == "" })
	if at < 0 || len(boxes) == 0 || len(boxes) > maxHunches {
		return Decision{}
	}
	var names []string
	for _, e := range boxes {
		names = append(names, e.Title())
	}
	var chosen []*page.Element
	for _, item := range parts(s.tokens[at+s.tokens[at:].Prefix("similar") : s.scope]) {
		var similarities []float64
		if similarities, s.err = s.index.Similarities(s.ctx, value(item), names); s.err != nil {
			return Decision{}
		}
		best := slices.Index(similarities, slices.Max(similarities))
		top := similarities[best]
		if similarities[best] = 0; top < nearMeaning || top-slices.Max(similarities) < nearMargin || slices.Contains(chosen, boxes[best]) {
			return Decision{Proposals: stepsOn(boxes[best:best+1], step.Check, ""), Tied: true}
		}
		chosen = append(chosen, boxes[best])
	}
	if len(chosen) == 0 {
		return Decision{}
	}
	goals := decidedGoals([]*assignment{{steps: stepsOn(chosen, step.Check, "")}})
	return sure(*goals[0].decided).followedBy(goals[1:]...)
}

// suggestion meets a goal that gives only the start of an entry, and perhaps its end, for a field that completes it.
func (s *situation) suggestion() Decision {
	affix := func(class words.Class) string {
		if at := s.find(s.body, class); at >= 0 && at+s.tokens[at:].Prefix(class) < s.scope {
			return s.tokens[at+s.tokens[at:].Prefix(class)].Text
		}
		return ""
	}
	start, end := affix("affix.start"), affix("affix.end")
	if start == "" {
		return Decision{}
	}
	fields := slices.DeleteFunc(slices.Clone(s.index.Elements), func(e *page.Element) bool { return !e.IsTypable() })
	if into := s.find(s.body, "link.place"); into >= 0 && s.search(s.tokens[into+1:s.scope].String(), find.Valued, false).Verdict == find.Sure {
		fields = s.search(s.tokens[into+1:s.scope].String(), find.Valued, false).Alike()
	}
	var steps []Proposal
	for _, e := range fields[:min(len(fields), maxProposals)] {
		steps = append(steps, Proposal{Step: step.Step{Action: step.Select, Target: step.Target{Ref: e.Ref}, Value: strings.TrimSpace(start) + find.Wildcard + end}, Element: e})
	}
	decision := Decision{Proposals: steps, Sure: len(fields) == 1, Tied: len(fields) > 1}
	if decision.Sure {
		return decision.followedBy(s.entering(fields[0])...)
	}
	return decision
}
