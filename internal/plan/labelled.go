package plan

import (
	"regexp"
	"slices"
	"strings"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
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

// assignments lists every way in which a stretch of the goal may be a value for a field.
func (s *situation) assignments() (all []*assignment) {
	if !slices.ContainsFunc(s.index.Elements, func(e *page.Element) bool { return e.IsField() || e.IsToggle() }) {
		return nil
	}
	for from, to := range s.spansNaming(find.Valued) {
		all = append(all, s.around(s.labelAt(from, to, false))...)
	}
	if s.open.intent == blank {
		return all
	}
	if s.open.intent != enter {
		all = slices.Concat(all, s.toggles(), s.stars())
	}
	all = slices.Concat(all, s.quantities(), s.substitutions())
	// A value with no label has nothing to tie it to a row.
	if !s.hasDue(func(token int) bool { return token >= s.scope }) {
		all = append(all, s.unlabelled()...)
	}
	return all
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

func (a *assignment) isExact() bool { return a.features[fQuoted] == 1 || a.features[fOption] == 1 }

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

func stepsOn(fields []*page.Element, action step.Action, value string) (steps []Proposal) {
	for _, e := range fields {
		steps = append(steps, stepOn(e, action, value))
	}
	return steps
}

var listItems = regexp.MustCompile(`\s*(?:,\s*and\b|,|;|\band\b)\s*`)

// assign puts a stretch into the field of a label, or is nil where that stretch can be no value.
func (s *situation) assign(l label, start, end int) *assignment {
	text, end, ok := s.valueAt(start, end)
	if !ok {
		return nil
	}
	a := &assignment{to: end, features: Features{fWrites: 1, fLabel: l.fit, fQuoted: flag(s.tokens[start].Quoted)}}
	action := step.Type
	if s.open.intent == choose || s.open.intent == check {
		action = step.Select
	}
	fields := l.fields
	if len(fields) > 1 {
		if a.steps = s.spread(l, text, action); a.steps != nil {
			return a
		}
		// The value may tell which of the fields is meant.
		if suited := slices.DeleteFunc(slices.Clone(fields), func(e *page.Element) bool { return suitability(e, text) <= 0 }); len(suited) > 0 {
			fields = suited
		}
	}
	// What is changed has a value already, unlike the spare rows beside it.
	if filled := slices.DeleteFunc(slices.Clone(fields), func(e *page.Element) bool { return e.Value == "" }); s.edits && len(filled) == 1 && filled[0].IsTwin(fields[0]) && filled[0].IsTypable() {
		fields = filled
	}
	fit := suitability(fields[0], text)
	if fields[0].Type == "select" && fit == partOfOption {
		text = fields[0].Options[slices.IndexFunc(fields[0].FoldedOptions(), func(option string) bool {
			return strings.Contains(option, " "+words.Fold(numeral(fields[0], text))+" ")
		})]
	}
	if a.features[fMisfits] = max(0, -fit); fields[0].Type == "select" {
		a.features[fOption] = max(0, fit)
	} else {
		a.features[fSuits] = max(0, fit)
	}
	// "Pick red" names no text field's content.
	if action == step.Select && find.KindOf(fields[0]) == find.Field && fit <= 0 {
		a.features[fMisfits] = 0.5
	}
	a.steps, a.rivals = s.writing(fields[0], action, text), stepsOn(fields[1:], action, text)
	return a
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
	if isReference(tokens) && !strings.HasSuffix(tokens[len(tokens)-1].Text, "]") {
		if text, _ = s.lookUp(tokens); text != "" || !isMoment(value(tokens)) && s.open.intent != choose && s.tokens[max(0, start-1):].Prefix("lead.words") == 0 {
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

// spread gives several fields one value ("both fields"), a value each, or the parts of a person's name.
func (s *situation) spread(l label, text string, action step.Action) (steps []Proposal) {
	tokens := s.tokens[l.from:l.to]
	if len(tokens) == 0 {
		return personsName(l.fields, text)
	}
	if _, inner, isBracketed := strings.Cut(text, "["); isBracketed {
		text = strings.TrimSuffix(inner, "]")
	}
	isPlural := strings.HasSuffix(tokens[len(tokens)-1].Text, "s") && tokens[len(tokens)-1:].Prefix("kind.field", "kind.slider") > 0
	if items := listItems.Split(text, -1); isPlural && len(items) == len(l.fields) {
		for i, e := range slices.SortedFunc(slices.Values(l.fields), func(a, b *page.Element) int { return a.Index - b.Index }) {
			steps = append(steps, stepOn(e, action, items[i]))
		}
		return steps
	}
	if tokens.Prefix("several") > 0 {
		return stepsOn(l.fields, action, text)
	}
	return personsName(l.fields, text)
}

// writing is the steps that put a value into a field.
func (s *situation) writing(field *page.Element, action step.Action, text string) []Proposal {
	text = numeral(field, text)
	// Adding a line to a text keeps the text.
	if isProse(field) && field.Value != "" && s.open.verb.Prefix("verb.attach") > 0 && s.open.intent != enter {
		text = strings.TrimRight(field.Value, "\n") + "\n" + text
	}
	steps := []Proposal{stepOn(field, action, text)}
	if mover := s.moverOf(field); mover != nil {
		steps = append(steps, stepOn(mover, step.Click, ""))
	}
	return steps
}

// moverOf returns the button that carries a choice from one list box over to its partner, or nil.
func (s *situation) moverOf(list *page.Element) (mover *page.Element) {
	for _, e := range s.index.Elements[list.Index+1 : min(len(s.index.Elements), list.Index+12)] {
		name := append(words.Split(e.Title()), words.OfMarkup(e.Hint)...)
		switch {
		case !list.Is(protocol.Multiple):
			return nil
		case e.Is(protocol.Multiple):
			return mover
		case mover == nil && e.IsControl() && !e.IsField() && words.Class("transfer").Occurs(name) && !slices.Contains(name, "all") && !words.Class("commit.never").Occurs(name):
			mover = e
		}
	}
	return nil
}
