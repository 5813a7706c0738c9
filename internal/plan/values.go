package plan

import (
	"net/mail"
	"slices"
	"strings"
	"time"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/widget"
	"errand/internal/words"
)

const (
	// maxFieldWords is the longest description of a field that is tried without a linking word.
	maxFieldWords = 6
	// maxJoined is how many comma-separated parts one value may span.
	maxJoined = 8
	// optionFirst is the prior of a reading that holds only for an option which a list really has.
	optionFirst = 0.7
)

// pairing is one way to read a stretch of the request as a value for a field.
type pairing struct {
	Decision
	// field is the user's words for it.
	field string
	score float64
}

// value is a span of the user's own words, so that nothing is respelled.
func (g *grounding) value(tokens step.Tokens) string {
	if len(tokens) == 1 {
		return tokens[0].Text
	}
	return tokens.In(g.request)
}

// values reads any number of fields and values, in either order. Where the list is cut, and where
// a value ends, is decided by the page: the reading wins whose fields are most clearly there.
func (g *grounding) values(open goal) Decision {
	body := open.body
	// "the form with…" only introduces the list.
	if at := slices.IndexFunc(body, func(t step.Token) bool { return t.Text == "with" || t.Text == ":" }); at >= 0 && !slices.ContainsFunc(body[:at], func(t step.Token) bool {
		return t.Quoted || !words.Filler.Has(words.Fold(t.Text)) && !slices.Contains([]string{"form", "fields", "following"}, words.Fold(t.Text))
	}) || at > 0 && words.Fold(body[at-1].Text) == "form" {
		body = body[at+1:]
	}
	items := parts(body)
	if len(items) == 0 {
		return Decision{}
	}
	// A part is a slice of body, so its capacity gives its place.
	span := func(from, to int) step.Tokens {
		return body[cap(body)-cap(items[from]) : cap(body)-cap(items[to-1])+len(items[to-1])]
	}
	type reading struct {
		score float64
		first pairing
		goals []goal
		used  []*page.Element
	}
	best := make([]reading, len(items)+1)
	for from := len(items) - 1; from >= 0; from-- {
		// A part that fits nothing yet waits its turn: its field may appear once another is filled.
		waiting := best[from+1]
		waiting.goals, waiting.first = slices.Concat([]goal{{intent: open.intent, verb: open.verb, body: items[from]}}, waiting.goals), pairing{}
		best[from] = waiting
		for to := from + 1; to <= min(len(items), from+maxJoined); to++ {
			pair, rest := g.pair(open.intent, span(from, to), len(items) == to-from), best[to]
			if !pair.Sure {
				if from == 0 && to == 1 {
					best[0].first = pair
				}
				continue
			}
			proposal := pair.Proposals[0]
			isRepeat := slices.Contains(rest.used, proposal.Element) && !proposal.Element.Is(protocol.Multiple)
			// Covering more of the request breaks ties.
			if score := pair.score + 0.01*float64(to-from) + rest.score; score > best[from].score && !isRepeat {
				decided := proposal.Step
				decided.Target.Words = pair.field
				best[from] = reading{score, pair, slices.Concat([]goal{{decided: &decided}}, rest.goals), slices.Concat(rest.used, []*page.Element{proposal.Element})}
			}
		}
	}
	return best[0].first.followedBy(best[0].goals[1:]...)
}

// pair returns the best reading of a stretch as one value for one field. MiniLM is asked only if words find none.
func (g *grounding) pair(verb intent, tokens step.Tokens, isWhole bool) (best pairing) {
	tokens, recase := recased(tokens)
	defer func() {
		for i := range best.Proposals {
			best.Proposals[i].Step.Value = recase(best.Proposals[i].Step.Value)
		}
	}()
	for _, byMeaning := range []bool{false, true} {
		for _, c := range g.cuts(verb, tokens) {
			if byMeaning && c.prior < 0.9 {
				continue
			}
			if pair := g.weigh(verb, c, byMeaning, isWhole); pair.Sure && !best.Sure || pair.Sure == best.Sure && pair.score > best.score {
				best = pair
			}
		}
		if toggle := g.search(tokens.In(g.request), find.Toggle, false); !best.Sure && toggle.Verdict == find.Sure && verb != blank && verb != enter {
			best = pairing{propose(toggle, step.Check, ""), tokens.In(g.request), 0.8}
		}
		if best.Found() {
			break
		}
	}
	return best
}

// cut divides a stretch into a field's description and a value.
type cut struct {
	field string
	value step.Tokens
	prior float64
	// isOpen is set when nothing marks where the value ends.
	isOpen bool
}

func (g *grounding) cuts(verb intent, tokens step.Tokens) (cuts []cut) {
	if verb == blank {
		return []cut{{field: tokens.In(g.request), prior: 1}}
	}
	for i, token := range tokens {
		if token.Quoted {
			before, after := tokens[:i], tokens[i+1:]
			// In `the number "7" into Age` and `the name "Ada" into the form`, only one side names the field.
			lead, tail := before[before.Prefix("descriptor"):].In(g.request), after[after.Prefix("link.into"):].In(g.request)
			if find.NamesSomething(lead) && !find.NamesSomething(tail) {
				tail = ""
			}
			field := strings.TrimSpace(lead + " " + tail)
			prior := 0.9
			if after.Prefix("link.into") > 0 == (verb != fill) {
				prior = 1
			}
			cuts = append(cuts, cut{field: field, value: tokens[i : i+1], prior: prior})
		}
	}
	if len(cuts) > 2 || len(cuts) > 0 && len(parts(tokens)) > 1 && len(cuts) > 1 {
		return nil
	}
	quoted := len(cuts)
	for i := 1; i < len(tokens); i++ {
		head, tail := tokens[:i], tokens[i:]
		if n := tail.Prefix("link.into"); n > 0 && n < len(tail) && len(tail)-n <= 2*maxFieldWords {
			cuts = append(cuts, cut{field: tail[n:].In(g.request), value: head, prior: map[bool]float64{true: 0.9, false: 1}[verb == fill]})
		}
		n := tail.Prefix("link.is")
		if tail[0].Text == ":" || tail[0].Text == "=" {
			n = 1
		}
		if n > 0 && n < len(tail) && i <= 2*maxFieldWords {
			cuts = append(cuts, cut{field: head.In(g.request), value: tail[n:], prior: map[bool]float64{true: 1, false: 0.9}[verb == fill], isOpen: true})
		} else if i <= maxFieldWords && tail.Prefix("link.into", "kind.field") == 0 && !tail[0].IsSeparator() {
			cuts = append(cuts, cut{field: head.In(g.request), value: tail, prior: 0.85 - 0.001*float64(i), isOpen: true})
		}
	}
	// "the Family plan" has its value first.
	for i := max(1, len(tokens)-2); i < len(tokens) && verb != enter; i++ {
		cuts = append(cuts, cut{field: tokens[i:].In(g.request), value: tokens[min(i-1, tokens.Prefix(words.Filler)):i], prior: optionFirst})
	}
	cuts = append(cuts, cut{value: tokens, prior: 0.6})
	// Where the user quoted something, it is the value or the field's name, and never half of a value.
	return append(cuts[:quoted], slices.DeleteFunc(cuts[quoted:], func(c cut) bool {
		return slices.ContainsFunc(c.value, func(t step.Token) bool { return t.Quoted })
	})...)
}

func (g *grounding) weigh(verb intent, c cut, byMeaning, isWhole bool) pairing {
	value, action := g.value(c.value), step.Type
	if verb == choose || verb == check {
		action = step.Select
	}
	if len(c.value) > 0 && isReference(c.value) && (verb == enter || verb == fill) {
		if value, _ = g.lookUp(c.value); value == "" {
			return pairing{}
		}
	}
	result := g.search(c.field, find.Valued, byMeaning && c.field != "")
	if !find.NamesSomething(c.field) && (result.Verdict != find.Sure || c.field == "" || c.isOpen) {
		// A bare value is known by its kind, or has only one place to go.
		if c.isOpen || (c.field == "" && len(c.value) > 1 && slices.ContainsFunc(c.value, func(t step.Token) bool { return strings.EqualFold(t.Text, "into") })) {
			return pairing{}
		}
		return g.place(value, action, c.prior, isWhole && verb == enter && (c.field != "" || len(c.value) == 1))
	}
	// An option that only one list has says which list is meant, whatever the user calls it.
	if result.Verdict < find.Sure && verb == choose && !c.isOpen && c.prior > optionFirst && words.Class("list").Occurs(words.Split(c.field)) {
		if pair := g.place(value, action, c.prior, false); pair.Sure {
			return pair
		}
	}
	if result.Verdict == find.Nothing || len(result.Matches) == 0 {
		return pairing{}
	}
	field := result.Best()
	pair := pairing{propose(result, action, value), c.field, c.prior * result.Matches[0].Fit()}
	pieces := parts(c.value)
	switch {
	case field.Type == "select":
		if !hasOption(field, value) {
			pair.score /= 2
		}
		pair.Sure = pair.Sure && (g.index.Offers(g.ctx, field, value) || len(pieces) == 1 && c.prior >= 0.9 || isDate(value))
	case c.prior == optionFirst, action == step.Select && find.KindOf(field) == find.Field && !isDate(value) && c.prior < 0.9:
		pair.Sure = false
	case len(pieces) > 1 && c.isOpen:
		// "name Ada and shoe size 42" must not all go into Name because the page has no shoe size.
		pair.Sure = pair.Sure && (field.Type == "textarea" || field.Type == "editor" || isDate(value) || words.Means(words.Split(c.field), "address"))
	case len(pieces) > 1:
		pair.Sure = pair.Sure && !slices.ContainsFunc(c.value, func(t step.Token) bool { return strings.EqualFold(t.Text, "into") })
	}
	return pair
}

// place finds the field for a value that came without one. anyField allows the page's only text field.
func (g *grounding) place(value string, action step.Action, prior float64, anyField bool) pairing {
	address, err := mail.ParseAddress(value)
	isEmail := err == nil && address.Address == value
	var suited, typable []*page.Element
	for _, e := range g.index.Elements {
		if e.Is(protocol.Disabled) {
			continue
		}
		isEmailField := e.Type == "email" || e.IsTypable() && words.Means(words.Split(e.Title()), "email")
		if hasOption(e, value) || isEmail && isEmailField || e.Type == "date" && isDate(value) {
			suited = append(suited, e)
		}
		if e.IsTypable() {
			typable = append(typable, e)
		}
	}
	if len(suited) == 0 && anyField {
		suited = typable
	}
	pair := pairing{Decision: Decision{Sure: len(suited) == 1, Tied: len(suited) > 1}, score: 0.8 * prior}
	for _, e := range suited[:min(len(suited), maxProposals)] {
		pair.Proposals, pair.field = append(pair.Proposals, stepOn(e, action, value)), e.Title()
	}
	return pair
}

func hasOption(e *page.Element, value string) bool {
	return slices.ContainsFunc(e.Options, func(option string) bool { return strings.EqualFold(option, value) })
}

func isDate(text string) bool {
	_, ok := widget.ParseDate(text, protocol.Locale{}, time.Now())
	return ok
}
