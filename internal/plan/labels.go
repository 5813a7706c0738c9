package plan

import (
	"slices"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/words"
)

const (
	// maxLabelTokens is the longest description of a field.
	maxLabelTokens = 12
	// maxValueTokens is the longest value that need not be quoted.
	maxValueTokens = 60
)

// label is a stretch of the goal that names a field.
type label struct {
	from, to int
	// fields has several entries where they fit alike.
	fields []*page.Element
	fit    float64
	// isSort is set for words such as "the text field", which name nothing in particular.
	isSort bool
}

// spansNaming yields the stretches that have a word of some element of the wanted sorts, or a word for such a sort.
func (s *situation) spansNaming(kinds find.Kind) func(func(from, to int) bool) {
	touches := make([]bool, s.scope)
	for i := s.body; i < s.scope; i++ {
		touches[i] = s.tokens[i:].Prefix("kind.field", "kind.area", "kind.box", "kind.choice", "kind.slider", "kind.toggle", "list") > 0 || s.open.intent == blank && s.tokens[i:].Prefix("textual") > 0
		for _, m := range s.mentions {
			if find.KindOf(m.Element)&kinds != 0 && !s.marks[i].isFiller {
				touches[i] = touches[i] || slices.ContainsFunc(m.Own[s.marks[i].from:s.marks[i].to], func(match float64) bool { return match > 0.5 })
			}
		}
	}
	return func(yield func(from, to int) bool) {
		for from := s.body; from < s.scope; from++ {
			for to := from + 1; to <= min(s.scope, from+maxLabelTokens) && !s.tokens[to-1].IsSeparator() && !s.marks[from].isFiller; to++ {
				isWhole := !s.marks[to-1].isFiller || s.tokens[to-1:].Prefix("place.after", "place.before") > 0
				if isWhole && slices.Contains(touches[from:to], true) && !yield(from, to) {
					return
				}
			}
		}
	}
}

// labelAt finds the fields that a stretch names, if it names any.
func (s *situation) labelAt(from, to int, byMeaning bool) label {
	tokens := s.tokens[from:to]
	text := tokens[tokens.Prefix("several"):].String()
	if _, length := verbAt(tokens); length > 0 {
		text = "the " + text
	}
	l := label{from: from, to: to, isSort: !find.NamesSomething(text)}
	if s.open.intent == blank && tokens.Prefix("textual") == len(tokens) {
		l.fields = slices.DeleteFunc(slices.Clone(s.index.Elements), func(e *page.Element) bool { return !isProse(e) })
		return l
	}
	// "The big list" is whichever list has the option.
	if tokens[len(tokens)-1:].Prefix("list") > 0 && s.open.intent == choose && s.lookFor(text, find.Valued, false).Verdict < find.Tied && s.tokens[s.pastDeterminers(from)-1:].Prefix("link.into") > 0 {
		l.fields, l.isSort = slices.DeleteFunc(slices.Clone(s.index.Elements), func(e *page.Element) bool { return find.KindOf(e)&find.Choice == 0 }), true
		return l
	}
	result := s.lookFor(text, find.Valued, byMeaning)
	// A list is not named by one of its options, nor any field by a bare "first".
	isOption := result.Verdict >= find.Tied && result.Best().Type == "select" && result.Matches[0].IsByClueAlone() && offering(result.Best(), text) > 0
	if result.Verdict < find.Tied || isOption || len(tokens) == 1 && isOrdinal(tokens[0]) && !result.IsLiteral() {
		return l
	}
	l.fields, l.fit = s.inNamedForm(result.Alike()), (result.Matches[0].Fit()-0.3)/0.7
	if l.isSort {
		l.fit = 0.4
	} else if byMeaning {
		l.fit = 0.5
	}
	// The site's search box is not the "Name" of a record, whatever its hint says.
	if len(l.fields) == 1 && isSearchBox(l.fields[0]) && s.open.intent != enter && s.open.intent != search && !words.Means(words.Split(text), "search") {
		l.fields = nil
	}
	return l
}

// inNamedForm keeps, of fields that fit alike, those whose form has the verb on its button: Register beside Log in.
func (s *situation) inNamedForm(fields []*page.Element) []*page.Element {
	if kept := slices.DeleteFunc(slices.Clone(fields), func(e *page.Element) bool { return !s.hasNamedButton(e) }); len(kept) > 0 {
		return kept
	}
	return fields
}

func (s *situation) hasNamedButton(field *page.Element) bool {
	return slices.ContainsFunc(s.mentions, func(m find.Mention) bool {
		return isButton(m.Element) && formOf(m.Element) == formOf(field) && s.namesVerb(m)
	})
}

// assignmentsByMeaning tries the first words of each unexplained phrase as another word for a field.
func (s *situation) assignmentsByMeaning(skipped []int) (all []*assignment) {
	for _, from := range skipped {
		if slices.Contains(skipped, from-1) || !slices.ContainsFunc(s.index.Elements, func(e *page.Element) bool { return e.IsField() && !isSearchBox(e) }) {
			continue
		}
		to := from
		for to < min(s.scope, from+3) && !s.marks[to].isFiller && s.marks[to].isName == s.marks[from].isName {
			to++
		}
		if !s.marks[from].isName || from > 0 && s.tokens[s.pastDeterminers(from)-1:].Prefix("link.into") > 0 && s.open.intent == enter {
			all = append(all, s.around(s.labelAt(from, to, true))...)
		}
	}
	return slices.DeleteFunc(all, func(a *assignment) bool { return a.features[fMisfits] > 0 })
}

func byForm(fields []*page.Element) (forms [][]*page.Element) {
	for _, e := range fields {
		at := slices.IndexFunc(forms, func(form []*page.Element) bool { return formOf(form[0]) == formOf(e) })
		if at < 0 {
			at, forms = len(forms), append(forms, nil)
		}
		forms[at] = append(forms[at], e)
	}
	return forms
}
