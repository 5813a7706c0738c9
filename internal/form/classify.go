package form

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"errand/internal/profile"
	"errand/internal/protocol"
)

// How much each source of evidence counts. A kind needs minScore.
const (
	byToken       = 4.5
	byOptions     = 4
	byLabel       = 3
	byNearText    = 2.7
	byPlaceholder = 2.4
	byKey         = 2.2
	byID          = 1.7
	byClass       = 0.8
	minScore      = 1
	// vagueness scales a vague phrase, so that "Name" yields to name="first_name".
	vagueness = 0.6
	// longLabel is the number of words from which a label is a sentence, whose words may be about anything.
	longLabel = 9
)

var tokenKinds = map[string]string{
	"street-address": line1, "country-name": country, "tel-national": tel, "tel-local": tel, "tel-local-prefix": tel, "tel-local-suffix": tel,
	"bday-day": birthday, "bday-month": birthday, "bday-year": birthday, "language": other, "cc-given-name": given, "cc-family-name": family, "cc-address": line1,
}

var (
	looksLikeEmail = regexp.MustCompile(`^\S*\s?\S+@\S+\.\w+$`)
	looksLikePhone = regexp.MustCompile(`^\+\d[\d ()-]{7,}$|^\(?[\dxX_#]{3}\)?[ .-]+[\dxX_#]{3}[ .-][\dxX_#]{4}$`)
	listing        = regexp.MustCompile(`(?i)[,/()&+・（）]| (and|und|et|y|e|en|и|-) `)
	aside          = regexp.MustCompile(`[(（].*`)
)

func (form *Form) classify() {
	for _, f := range form.Fields {
		f.weigh()
	}
	form.shareLabels()
	for _, f := range form.Fields {
		f.Kind = f.best()
		if f.isDetail() && has(inLabel(form.layout.heading(f)), stranger) && !strings.Contains(compact(f.Caption), "your") {
			f.Kind = stranger
		}
	}
	form.applyOrder()
}

// weigh adds up what the field itself and the texts around it say.
func (f *Field) weigh() {
	f.scores = map[string]float64{}
	for token := range strings.FieldsSeq(strings.ToLower(f.facts.Autocomplete)) {
		if kind := tokenKinds[token]; kind != "" {
			f.scores[kind] += byToken
			f.scores[strings.TrimPrefix(token, "bday-")] += 0.9
		} else if profile.IsToken(token) {
			f.scores[token] += map[bool]float64{false: byToken, true: byKey}[token == username || token == fullName]
		} else if strings.HasPrefix(token, "cc-") {
			f.scores[secret] += byToken
		} else {
			f.weighMarkup(token, byClass)
		}
	}
	switch f.Type {
	case "email":
		f.scores[email] += byLabel
	case "tel":
		f.scores[tel] += map[bool]float64{true: minScore, false: 0.5}[f.Caption == ""]
	case "url":
		f.scores["url"] += byKey
	case "search":
		f.scores[other] += byPlaceholder
	}
	isLabelled := f.Name != f.facts.Placeholder && f.weighLabel(f.Name, byLabel)
	trust := byNearText
	if f.weighLabel(f.facts.Placeholder, byPlaceholder) && !isVague(inLabel(f.facts.Placeholder)) {
		trust = byID
	}
	if compact(f.facts.Aside) != compact(f.Name) {
		f.weighLabel(f.facts.Aside, byID)
	}
	if !f.facts.Changed && f.choices == nil && !looksLikeEmail.MatchString(f.Value) {
		f.weighLabel(f.Value, byID)
	}
	for _, sample := range []string{f.facts.Placeholder, f.Value} {
		if looksLikeEmail.MatchString(sample) {
			f.scores[email] += byKey
		} else if looksLikePhone.MatchString(sample) {
			f.scores[tel] += byID
		}
	}
	if isLabelled || f.Name != "" && f.Name != f.facts.Placeholder && f.Name != f.facts.Aside {
		trust = byClass
	}
	for i, near := range f.near {
		if looksLikeEmail.MatchString(near.text) && !strings.Contains(near.text, " ") {
			f.scores[email] += byID * near.weight
		}
		if isAgain := i > 0 && near.text == f.near[0].text; !isAgain && near.text != f.Name && f.weighLabel(near.text, trust*near.weight) && near.weight > 0.8 {
			trust *= 0.9
		}
	}
	// A label that names nothing known speaks against a guess from the markup alone.
	if len(f.scores) == 0 && f.lead == nil && len(split(f.Caption)) > 0 {
		f.scores[""] = map[bool]float64{true: 1.9, false: 1.2}[f.Caption == f.Name && len(strings.Fields(f.Name)) > 1]
	}
	// A name and an id are mostly made from each other, so the two together must not outweigh a label.
	f.weighMarkup(f.facts.ID, map[bool]float64{true: 0.3, false: byID}[f.weighMarkup(f.facts.Key, byKey) && !isVague(inMarkup(f.facts.Key))])
	f.weighMarkup(f.facts.Markup, byClass)
	f.weighChoices()
}

// weighLabel counts the first thing that a label names, and reports whether it named any.
func (f *Field) weighLabel(text string, weight float64) bool {
	if looksLikeEmail.MatchString(text) {
		return false
	}
	all := inLabel(text)
	found := inLabel(aside.ReplaceAllString(text, ""))
	// "Name (first)" says more in its brackets; "Phone (for questions about your address)" does not.
	if inner := inLabel(aside.FindString(text)); len(found) == 0 && isPlain(text, inner) || has(inner, reading) || len(inner) == 1 && len(found) > 0 && found[0].kind == fullName && has(inner, given, family, middle, secret) {
		found = inner
	}
	if has(all, never) {
		f.scores[never] += 100
	}
	if length := len(strings.Fields(aside.ReplaceAllString(text, ""))); length >= longLabel {
		weight /= 2
	}
	return f.count(found, weight, false)
}

// isPlain reports whether a label's brackets name a kind outright, or are all that it has.
func isPlain(label string, inner []mention) bool {
	return compact(aside.ReplaceAllString(label, "")) == "" || len(inner) > 0 && inner[0].to == 0
}

// weighMarkup counts the last thing that a name mentions, as in "billing.address.city".
func (f *Field) weighMarkup(text string, weight float64) bool {
	found := inMarkup(text)
	if has(found, never) && weight > byClass {
		f.scores[never] += 100
	}
	slices.Reverse(found)
	return f.count(found, weight, true)
}

func isVague(found []mention) bool {
	return !slices.ContainsFunc(found, func(m mention) bool { return !m.isVague && !m.isWhole })
}

func (f *Field) count(found []mention, weight float64, isMarkup bool) bool {
	if len(found) == 0 {
		return false
	}
	// The parts of a date qualify a kind, and do not compete with it.
	parts := slices.DeleteFunc(slices.Clone(found), func(m mention) bool { return !isDatePart(m.kind) })
	if found = slices.DeleteFunc(found, func(m mention) bool { return isDatePart(m.kind) }); len(parts) == 1 {
		f.scores[parts[0].kind] += weight
	}
	if len(found) == 0 {
		return false
	}
	first := found[max(0, slices.IndexFunc(found, func(m mention) bool { return !m.isVague && !(m.isWhole && len(found) > 1 && m.kind == number) }))]
	switch {
	case has(found, reading):
		first, weight = mention{term: term{kind: reading}}, 3*weight
	case has(found, stranger):
		first, weight = mention{term: term{kind: stranger}}, 2*weight
	case has(found, fax) && (isMarkup || first.kind != tel):
		first, weight = mention{term: term{kind: fax}}, 1.5*weight
	case first.kind == secret && !isMarkup && slices.Contains([]string{line1, city, state, postal, country, tel, email}, found[len(found)-1].kind):
		// The cardholder's address is no secret.
		first = found[len(found)-1]
	case has(found, secret) && has(found, fullName) && !has(found, given, family) && first.isVague:
		first = mention{term: term{kind: secret}}
	case has(found, line1) && has(found, house) && !isMarkup, has(found, line1) && first.kind == line2 && found[0].kind == line1 && !found[0].isVague && !isMarkup:
		first = mention{term: term{kind: line1}}
	case has(found, given) && has(found, family) && !isMarkup:
		first = mention{term: term{kind: fullName}}
	case has(found, email) && (first.kind == username || first.kind == tel) && !isMarkup && f.Type != "tel":
		f.scores[email] += weight
	case first.kind == company && len(found) > 1 && !isMarkup && !found[1].isVague && found[1].kind != company:
		// "Company phone" is a phone.
		first = found[1]
	case has(found, tel) && first.kind == country && isMarkup:
		first.kind = telCode
	case has(found, tel) && isMarkup && slices.Contains([]string{title, "honorific-suffix", number, given, family, middle}, first.kind) && first.isWhole:
		first = mention{term: term{kind: tel}}
	}
	if first.isVague || first.isWhole && isMarkup {
		weight *= vagueness
	} else if first.kind == other || first.kind == secret {
		weight *= 1.3
	}
	f.scores[first.kind] += weight
	return true
}

func isDatePart(kind string) bool { return kind == day || kind == month || kind == year }

// shareLabels gives a label to each of the fields that follow it. "City, state, ZIP" names three in turn.
func (form *Form) shareLabels() {
	for i, lead := range form.Fields {
		end := i + 1
		for end < len(form.Fields) && form.Fields[end].lead == lead {
			end++
		}
		if end == i+1 || lead.Caption == "" {
			continue
		}
		var kinds []string
		for _, piece := range listing.Split(lead.Caption, -1) {
			if found := inLabel(piece); len(found) > 0 {
				kinds = append(kinds, found[0].kind)
			}
		}
		// "PLZ Ort" lists two kinds with only a space.
		if found := inLabel(lead.Caption); len(found) == end-i && len(split(lead.Caption)) == end-i {
			kinds = nil
			for _, m := range found {
				kinds = append(kinds, m.kind)
			}
		}
		if kinds = slices.Compact(kinds); len(kinds) == end-i+1 {
			kinds = kinds[1:]
		} else if len(kinds) > 1 && len(kinds) == end-i-1 && form.Fields[end-1].isShort() {
			kinds = append(kinds, kinds[len(kinds)-1])
		}
		// Only an address, a name or a date goes on below its label's line.
		wraps := has(inLabel(lead.Caption), line1, line2, fullName, birthday, tel, telArea)
		for n, f := range form.Fields[i:end] {
			if len(kinds) == end-i && form.Fields[end-1].Name == "" {
				f.scores[kinds[n]] += byLabel + 0.1
			} else if n > 0 && (f.Name == "" || f.isShort() || f.datePart() != "") && (wraps || f.Overlaps(form.Fields[i+n-1].Element, 1)) {
				f.weighLabel(lead.Caption, map[bool]float64{true: byKey - 0.3, false: byID}[f.Overlaps(lead.Element, 1)]+0.01)
			}
		}
	}
}

// best is the kind with the most evidence, among those that the field could hold.
func (f *Field) best() (kind string) {
	if f.Is(protocol.Secret) {
		return secret
	}
	most := minScore - 0.01
	for _, candidate := range slices.Sorted(maps.Keys(f.scores)) {
		if score := f.scores[candidate]; score > most && !isDatePart(candidate) && f.suits(candidate) {
			kind, most = candidate, score
		}
	}
	return kind
}

func (f *Field) suits(kind string) bool {
	is := func(kinds ...string) bool { return slices.Contains(kinds, kind) }
	switch {
	case is("", never, secret, stranger, other, reading, fax):
		return true
	case f.radios != nil:
		return is(sex, title, country)
	case f.choices != nil:
		return !is(fullName, given, middle, family, email, line1, line2, line3, username, "url", number, house) && (kind != tel || f.hasNumbers())
	case f.Type == "tel" || f.Type == "number":
		return !is(email, fullName, given, family, city, line1, company)
	case f.Type == "textarea" || f.Type == "editor":
		return is(line1, line2) || f.scores[kind] >= byLabel+minScore
	case f.Type == "date" || f.Type == "month" || f.Type == "time" || f.Type == "datetime-local" || f.Type == "week":
		return kind == birthday && f.Type == "date"
	}
	return true
}

// datePart is day, month or year for a field that holds only that.
func (f *Field) datePart() (part string) {
	most := 0.5
	for _, kind := range []string{day, month, year} {
		if f.scores[kind] > most {
			part, most = kind, f.scores[kind]
		}
	}
	return part
}
