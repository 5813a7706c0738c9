package plan

import (
	"slices"
	"strings"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/words"
)

// maxKindTokens is the longest date, phone number or option that is known without a label.
const maxKindTokens = 10

var prepositions = map[string]words.Class{"from": "by.from", "to": "by.to", "until": "by.to", "by": "by.by", "in": "by.in", "for": "by.for"}

// unlabelled finds the fields of values that came without one: by the value's kind, by the word before it, or since there is only one.
func (s *situation) unlabelled() (all []*assignment) {
	fields := slices.DeleteFunc(slices.Clone(s.index.Elements), func(e *page.Element) bool {
		return !e.IsField() || e.Is(protocol.Disabled) || isSearchBox(e) && s.open.intent != enter
	})
	for start := s.body; start < s.scope && len(fields) > 0; start++ {
		// The words before "to" say which thing to change.
		if s.marks[start].isBreak || (s.edits || s.attaches) && s.marks[start].part != detail && s.find(s.body, "link.becomes") >= 0 && !s.isAddition(start) {
			continue
		}
		introduced, from := s.introducedAt(start, fields)
		isLed := from < start && prepositions[strings.ToLower(s.tokens[from].Text)] != ""
		for end := start + 1; end <= min(s.scope, start+maxValueTokens); end++ {
			l := label{fields: introduced, fit: 0.45}
			if end-start <= maxKindTokens {
				if suited := s.suitedTo(value(s.tokens[start:end]), fields, introduced); len(suited) > 0 && (len(introduced) == 0 || slices.Contains(introduced, suited[0]) || isLed) {
					l = label{fields: suited, fit: l.fit * flag(slices.Contains(introduced, suited[0]))}
				}
			}
			// A preposition alone does not make a date of a name, or a name of a number.
			if len(l.fields) == 0 || isLed && suitability(l.fields[0], value(s.tokens[start:end])) <= 0 && isNumber(s.tokens[start].Text) {
				continue
			}
			if a := s.assign(l, start, end); a != nil && (a.features[fOption] != partOfOption || s.marks[start].isName) {
				a.from, a.to = from, s.pastOwnWords(a.steps[0].Element, end)
				a.features[fRagged] = s.raggedEnd(a, start, end) + s.raggedStart(a, start)*flag(len(introduced) == 0)
				a.features[fHoldsBreak] = s.breaksIn(a, start, end) + 2*flag(s.holds(start, end, "into"))
				all = append(all, a)
			}
		}
	}
	return all
}

// pastOwnWords steps over the words after a value that only repeat its field's name, as in "the Editors group".
func (s *situation) pastOwnWords(field *page.Element, at int) int {
	isOwn := at < s.scope && !s.marks[at].isName && slices.ContainsFunc(s.mentions, func(m find.Mention) bool { return m.Element == field && s.covers(m.Own, at) })
	return at + int(flag(isOwn))
}

// isAddition reports whether a token is the text in: add "a line" to the page.
func (s *situation) isAddition(token int) bool {
	return s.attaches && s.tokens[token].Quoted && token < s.find(s.body, "link.becomes") && (s.open.acted || s.marks[token].part == detail)
}

// suitedTo lists the fields that offer a value, or that ask for its kind.
func (s *situation) suitedTo(text string, fields, preferred []*page.Element) (suited []*page.Element) {
	best := 0.0
	for _, e := range fields {
		fit := suitability(e, text)
		// A bare number is no more a day of the month than a quantity.
		if isNumber(text) && e.Type == "select" && s.open.intent != choose {
			fit /= 2
		}
		if fit += 2 * flag(fit > 0 && slices.Contains(preferred, e)); fit > best {
			best, suited = fit, nil
		}
		if fit == best && fit > 0 {
			suited = append(suited, e)
		}
	}
	return suited
}

// introducedAt returns the fields that the words before a value point to, and where those words begin.
func (s *situation) introducedAt(start int, fields []*page.Element) (introduced []*page.Element, from int) {
	where := func(test func(*page.Element) bool) []*page.Element {
		return slices.DeleteFunc(slices.Clone(fields), func(e *page.Element) bool { return !test(e) })
	}
	ledBy := func(class words.Class) bool {
		for from = start - 1; from >= max(s.body, start-3); from-- {
			if s.tokens[from:].Prefix(class) == start-from {
				return true
			}
		}
		from = start
		return false
	}
	before, isFirst := "", start == s.body
	if !isFirst {
		before = strings.ToLower(s.tokens[start-1].Text)
	}
	// "Lima to Manila" leaves out its "from".
	if _, end := s.nameRun(start); isName(s.tokens[start], false) && (isFirst || !s.marks[start-1].isName && !s.marks[start-1].isLead) && end < s.scope && s.tokens[end].Text == "to" && !s.edits && !s.attaches {
		if origins := where(func(e *page.Element) bool { return words.Fold(e.Title()) == "from" }); len(origins) == 1 {
			return origins, start
		}
	}
	if class := prepositions[before]; class != "" && !s.edits && !s.attaches && (s.marks[start].isName || before == "from" || before == "to") && s.open.intent != enter {
		introduced = where(func(e *page.Element) bool {
			name := words.Split(e.Title())
			return class.Prefix(name) > 0 && len(name) <= 3
		})
		if at := slices.IndexFunc(introduced, func(e *page.Element) bool { return words.Fold(e.Title()) == before }); at >= 0 && !isMoment(s.tokens[start].Text) {
			return introduced[at : at+1], start - 1
		}
		return introduced, start - 1
	}
	isQuoted := s.tokens[start].Quoted
	switch {
	case s.open.intent == enter:
		isLast := s.tokens[start:s.scope].Prefix("descriptor") == 0 && s.find(start, "affix.start", "affix.end") < 0
		if (isFirst && (isQuoted || s.find(start, "link.into") < 0) || ledBy("descriptor")) && isLast {
			if plain := where(func(e *page.Element) bool { return e.IsTypable() && !isSearchBox(e) }); len(plain) > 0 || !isFirst || start+1 < s.scope {
				return plain, start
			}
			return where((*page.Element).IsTypable), start
		}
	case ledBy("lead.words"), s.isAddition(start), s.says && (before == "with" || before == ":"):
		return where(isProse), from
	case isQuoted && s.edits && s.find(s.body, "textual") >= 0 && s.find(s.body, "textual") < start && !s.isSubstitution(start) && !s.isSubstitution(max(s.body, start-2)):
		return where(isProse), start
	case s.open.verb.Prefix("verb.rename") > 0 && (before == "to" || before == "as"):
		return s.primary(fields), start - 1
	case s.creates && (ledBy("lead.name") || s.isFirstName(start)) && s.primary(fields) != nil:
		return s.primary(fields), from
	case isQuoted && (s.creates || s.open.acted || s.says && s.marks[start].part == detail):
		return where(func(e *page.Element) bool { return isProse(e) && e.Value == "" }), start
	case before == "as" && s.creates && !s.marks[start].isFiller:
		return s.primary(fields), start - 1
	}
	return nil, start
}

// isFirstName reports whether a token begins the name in "add Ada King", "a member, Ada King" or "create user ada".
func (s *situation) isFirstName(token int) bool {
	if !s.isDue[token] || isNumber(s.tokens[token].Text) || slices.ContainsFunc(s.marks[s.body:token], func(m mark) bool { return m.isName || m.isLead }) || slices.Contains(s.isDue[s.body:token], true) {
		return false
	}
	return s.marks[token].isName || token > s.body && s.isKnown[token-1] && !s.marks[token-1].isFiller && (token+1 == s.scope || s.marks[token+1].isFiller)
}

// primary is the field for a thing's name: the first that is called so, with the last name where it is a first name.
func (s *situation) primary(fields []*page.Element) []*page.Element {
	fields = s.inNamedForm(fields)
	for i, e := range fields {
		if name := words.Split(e.Title()); e.IsTypable() && !isProse(e) && !e.Is(protocol.Secret) && words.Class("primary").Occurs(name) {
			if words.Means(name, "first name") || words.Means(name, "last name") {
				return fields[i:min(len(fields), i+2)]
			}
			return fields[i : i+1]
		}
	}
	return nil
}
