package plan

import (
	"slices"
	"strings"

	"errand/internal/step"
	"errand/internal/words"
)

// pastDeterminers steps back over "the" and "my".
func (s *situation) pastDeterminers(at int) int {
	for at > max(s.body, 1) && s.tokens[at-1:].Prefix("determiner", "indefinite") > 0 {
		at--
	}
	return at
}

// around pairs a label with each value that may stand after it or before it.
func (s *situation) around(l label) (all []*assignment) {
	if len(l.fields) == 0 {
		return nil
	}
	// The form that takes the other values decides between fields of one name.
	if forms := byForm(l.fields); len(forms) > 1 && s.tokens[l.from:].Prefix("several") == 0 {
		for _, l.fields = range forms {
			all = append(all, s.around(l)...)
		}
		return all
	}
	if s.open.intent == blank {
		return []*assignment{{from: l.from, to: l.to, steps: stepsOn(l.fields[:1], step.Type, ""), rivals: stepsOn(l.fields[1:], step.Type, ""), features: Features{fWrites: 1, fLabel: l.fit}}}
	}
	link, isLinked := s.linkAfter(l.to)
	// In "add a new address to…", the address is what is made.
	isType := s.creates && s.tokens[s.pastDeterminers(l.from):].Prefix("indefinite") > 0 && s.pastDeterminers(l.from) == s.body && l.to+link < s.scope && !s.marks[l.to+link].isName && s.tokens[l.to:].Prefix("lead.name") == 0
	// The rest of a field's name is not its value.
	isHalf := link == 0 && l.to < s.scope && s.pastOwnWords(l.fields[0], l.to) > l.to && l.fields[0].Type != "select"
	if start := l.to + link; start < s.scope && !isType && !isHalf && (isLinked || !s.marks[start].isLead && (!s.needsLink() || s.marks[l.from].part == detail)) && (!l.isSort || isLinked && s.open.intent != enter || s.tokens[start].Quoted) {
		for end := start + 1; end <= min(s.scope, start+maxValueTokens); end++ {
			// "Make the title shorter" gives no value.
			if a := s.assign(l, start, end); a != nil && (isLinked || !s.edits || s.marks[start].isName || a.features[fOption]+a.features[fSuits] > 0) {
				a.from, a.to = l.from, max(a.to, end)
				a.features[fLinked], a.features[fReversed] = flag(isLinked), flag(s.open.intent == enter && !isLinked)*0.5+flag(s.open.intent == enter && isLinked)
				a.features[fRagged] += s.raggedEnd(a, start, end) + 0.5*flag(link == 0 && s.marks[start-1].isName && s.marks[start].isName && !a.isExact())
				a.features[fHoldsBreak] = s.breaksIn(a, start, end)
				all = append(all, a)
			}
		}
	}
	end := s.pastDeterminers(l.from)
	link = 0
	for n := 1; n <= 2 && end-n > s.body; n++ {
		if s.tokens[end-n:end].Prefix("link.into") == n {
			link = n
		}
	}
	for start := max(s.body, end-link-maxValueTokens); start < end-link && (link > 0 || end == l.from && !l.isSort); start++ {
		a := s.assign(l, start, end-link)
		// Only a number or an option goes straight before its label, as in "4 guests".
		if a == nil || link == 0 && a.features[fOption]+a.features[fSuits]+a.features[fQuoted] == 0 && !(end-start == 1 && (isNumber(s.tokens[start].Text) || s.open.intent == search)) {
			continue
		}
		// In "the gateway from Status into Host", Status is only where the value is.
		if s.open.intent == enter && start > s.body && s.marks[start-1].isLead && !a.isExact() {
			continue
		}
		// In "set the price of Dune to 5", Dune is no value.
		if s.needsLink() && s.marks[start].part != detail && s.tokens[end-link].Text != "as" {
			continue
		}
		a.from, a.to = start, l.to
		a.features[fLinked], a.features[fReversed] = flag(link > 0), flag(s.open.intent != enter && s.open.intent != choose)
		a.features[fRagged] += s.raggedStart(a, start)
		a.features[fHoldsBreak] = 0.3*s.breaksIn(a, start, end-link) + flag(s.holds(start, end-link, "into"))
		all = append(all, a)
	}
	return all
}

// needsLink reports whether a value must follow "to" or the like, since the other words say which thing to change.
func (s *situation) needsLink() bool {
	return s.edits && s.find(s.body, "link.becomes") >= 0 && s.find(s.body, "link.becomes") != s.find(s.body, "link.with")
}

// linkAfter measures the words between a label and its value.
func (s *situation) linkAfter(at int) (length int, isLinked bool) {
	rest := s.tokens[at:s.scope]
	switch {
	case len(rest) == 0:
	case !rest[0].Quoted && (rest[0].Text == ":" || rest[0].Text == "="):
		length = 1
	case rest[0].Text == "from" && s.edits:
		length = 1 + slices.IndexFunc(rest, func(t step.Token) bool { return t.Text == "to" && !t.Quoted })
	case s.needsLink() && s.marks[at-1].part != detail:
		length = rest.Prefix("link.becomes")
	default:
		length = rest.Prefix("link.is", "lead.words", "lead.name")
		// "arriving on 7 May"
		if length == 0 && len(rest) > 1 && (rest[0].Text == "on" || rest[0].Text == "at") && s.marks[at+1].isName && !s.edits && s.open.intent != enter {
			return 1, false
		}
	}
	if rest[length:].Prefix("descriptor") > 0 && len(rest) > length+rest[length:].Prefix("descriptor") && length > 0 {
		length += rest[length:].Prefix("descriptor")
	}
	return length, length > 0
}

func (s *situation) holds(from, to int, word string) bool {
	return slices.ContainsFunc(s.tokens[from:to], func(t step.Token) bool { return !t.Quoted && strings.EqualFold(t.Text, word) })
}

func (s *situation) raggedEnd(a *assignment, start, end int) float64 {
	switch {
	case end == s.scope || s.marks[end].isBreak || a.isExact():
		return 0
	case s.marks[end].isLead || a.features[fSuits] == 1 && !s.marks[end].isName:
		return 0.35
	case s.marks[end].isName && s.marks[end-1].isName && end > start:
		return 2
	}
	return 1
}

func (s *situation) raggedStart(a *assignment, start int) float64 {
	switch {
	case start == s.body || s.marks[start-1].isBreak || a.isExact() || start >= 2 && s.tokens[start-2:].Prefix("descriptor") == 2:
		return 0
	case s.marks[start-1].isLead || a.features[fSuits] == 1 && !s.marks[start-1].isName:
		return 0.35
	case s.marks[start].isName && s.marks[start-1].isName || s.pastDeterminers(start) < start:
		return 3
	}
	return 1
}

// breaksIn counts the commas and "and"s in a value: "name Ada and shoe size 42" must not all go into Name because the page has no shoe size.
func (s *situation) breaksIn(a *assignment, start, end int) (count float64) {
	field := a.steps[0].Element
	if a.isExact() || a.features[fSuits] == 1 || len(a.steps) > 1 {
		return 0
	}
	for i := start + 1; i < end-1; i++ {
		if s.marks[i].isBreak && !(s.marks[i-1].isName && !slices.ContainsFunc(s.marks[i:end], func(m mark) bool { return !m.isName && !m.isFiller })) {
			count++
		}
	}
	// A name ends where the sentence goes on in small letters: "Ada King as a guest".
	if lead := slices.IndexFunc(s.marks[start:end], func(m mark) bool { return m.isLead }); lead > 0 && s.marks[start+lead-1].isName && !s.marks[end-1].isName {
		count += 0.7
	}
	if isProse(field) || words.Means(words.Split(field.Title()), "address") {
		return count / 10
	}
	return count
}

// valueAt returns the value that a stretch gives or describes, and where the words about it end.
func (s *situation) valueAt(start, end int) (text string, past int, ok bool) {
	tokens, last := s.tokens[start:end], s.marks[end-1]
	if tokens[0].Quoted {
		change, length := recasing(tokens[1:])
		return change(tokens[0].Text), end, len(tokens) == 1+length
	}
	if s.marks[start].isBreak || s.marks[start].isLead && (start > s.body || s.open.intent != enter) && !s.says || last.isBreak || last.isFiller && end < s.scope && !s.marks[end].isBreak && !s.marks[end].isLead {
		return "", end, false
	}
	if isReference(tokens) && s.open.intent != choose && !strings.HasSuffix(tokens[len(tokens)-1].Text, "]") {
		if text, _ = s.lookUp(tokens); text != "" || !isMoment(value(tokens)) && s.tokens[max(0, start-1):].Prefix("lead.words") == 0 {
			return text, end, text != ""
		}
	}
	// In "file a claim", the claim is no value.
	if start == s.body && s.creates && tokens.Prefix("indefinite") > 0 {
		return "", end, false
	}
	// Where the user quoted something, it is the value or the field's name, and never half of a value.
	return value(tokens), end, !slices.ContainsFunc(tokens, func(t step.Token) bool { return t.Quoted })
}
