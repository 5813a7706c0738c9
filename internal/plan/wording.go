package plan

import (
	"slices"
	"strings"
	"unicode"

	"errand/internal/step"
	"errand/internal/words"
)

const (
	// maxNameWords is the longest quoted text that may be the name of something on a page.
	maxNameWords = 16
	// maxMentioned bounds the words of a goal that are looked for on a page.
	maxMentioned = 120
)

// part is what a word does in its goal.
type part int

const (
	// subject words say where to go, or what to act on.
	subject part = iota
	action
	// attribute words say what to change about the subject.
	attribute
	// detail words give values, or a destination.
	detail
)

// mark is what can be told of a token without a page.
type mark struct {
	part part
	// from and to are the token's range in wording.words.
	from, to int
	// isBreak is a comma or "and", and isLead a preposition.
	isBreak, isLead, isFiller, isName bool
	// isSoft marks a word that only says what sort of thing a name is, as "book" does in "the book Dune".
	isSoft bool
}

// wording is a goal's verb, body and scope as one run of tokens.
type wording struct {
	tokens step.Tokens
	marks  []mark
	words  []words.Word
	// body and scope are where those parts begin.
	body, scope int
	// creates is set for a goal that makes something, attaches for one that puts a thing into another, and edits for one that alters a thing.
	creates, attaches, edits bool
	// says is set for a goal whose detail is a text, as a reply's is.
	says bool
}

func newWording(g goal) *wording {
	w := &wording{tokens: slices.Concat(g.verb, g.body, g.scope), body: len(g.verb), scope: len(g.verb) + len(g.body)}
	var texts []string
	for i, token := range w.tokens {
		own := words.Split(token.Text)
		if len(own) > maxNameWords || len(texts) > maxMentioned {
			own = nil
		}
		rest := w.tokens[i:]
		m := mark{from: len(texts), to: len(texts) + len(own), isName: i >= w.body && isName(token, i == 0 || i == w.scope)}
		m.isBreak = token.IsSeparator() || rest.Prefix("link.and") > 0 && !m.isName
		m.isLead = !m.isName && rest.Prefix("lead", "lead.detail") > 0
		// A field may be called To or From.
		isCalled := m.isName && i > 0 && w.marks[i-1].isLead && rest.Prefix("lead") > 0
		m.isFiller = m.isBreak || m.isLead || !token.Quoted && !(m.isName && len(token.Text) == 1) && !isCalled && m.to > m.from && !slices.ContainsFunc(own, func(word string) bool { return !words.Filler.Has(word) })
		texts, w.marks = append(texts, own...), append(w.marks, m)
	}
	w.words = words.Analyse(texts)
	isVerb := func(class words.Class) bool { return g.verb.Prefix(class) > 0 }
	hasTo := w.find(w.body, "link.destination") >= 0
	isIndefinite := g.body.Prefix("indefinite") > 0
	w.attaches = isVerb("verb.attach") && hasTo && !isIndefinite && w.find(w.body, "lead.name") < 0
	w.creates = isVerb("verb.create") && !w.attaches && (isIndefinite || !isVerb("verb.edit") && g.intent != enter)
	w.edits, w.says = isVerb("verb.edit") && !w.creates, isVerb("verb.saying")
	w.markParts(g.intent)
	w.markSoft()
	return w
}

func isName(token step.Token, opensSentence bool) bool {
	return token.Quoted || token.Text != "I" && !opensSentence && token.Text != strings.ToLower(token.Text) ||
		strings.ContainsFunc(token.Text, func(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune("@_./", r) && len(token.Text) > 1 }) && words.Ordinal(token.Text) == 0 || isPossessive(token)
}

func isPossessive(token step.Token) bool {
	return !token.Quoted && (strings.HasSuffix(token.Text, "'s") || strings.HasSuffix(token.Text, "’s"))
}

// find returns where a phrase of any of the classes first stands in the body, or -1.
func (w *wording) find(from int, classes ...words.Class) int {
	for i := from; i < w.scope; i++ {
		if !w.marks[i].isName && w.tokens[i:w.scope].Prefix(classes...) > 0 {
			return i
		}
	}
	return -1
}

func (w *wording) markParts(asked intent) {
	details := w.scope
	for i := w.scope - 1; i >= w.body; i-- {
		rest := w.tokens[i:w.scope]
		switch {
		case rest[0].Quoted && len(rest) == 1 && w.says && (i == w.body || !w.tokens[w.body].Quoted), w.isSubstitution(i):
			details = i
		case rest[0].Quoted || w.marks[i].isName && !w.creates:
		case rest.Prefix("lead.name") > 0 && !w.creates, asked == visit || asked == click:
		case w.creates && rest[0].Text == "as" && rest[1:].Prefix("indefinite") > 0:
		case w.attaches && rest.Prefix("link.destination") > 0:
			details = i
		case rest[0].Text == ":", rest.Prefix("lead.detail") > 0, rest[0].Text == "to" && asked != search && !w.says, w.creates && w.marks[i].isBreak:
			details = i
		case w.creates && w.marks[i].isName && i > w.body && !w.marks[i-1].isLead && !w.marks[i-1].isName && !w.marks[i-1].isFiller:
			details = i
		}
	}
	for i := range w.marks[:w.scope] {
		if i < w.body {
			w.marks[i].part = action
		} else if i >= details {
			w.marks[i].part = detail
		}
	}
	// A text to be typed or added is nothing to go and look for.
	for i := w.body; i < w.scope; i++ {
		isText := i > w.body && w.tokens[i-1:].Prefix("textual") > 0
		if w.tokens[i].Quoted && (w.says && i == w.body && w.tokens[i+1:].Prefix("lead") > 0 || asked == enter && !w.attaches || isText && (w.attaches || w.creates)) {
			w.marks[i].part = detail
		}
	}
	if !w.edits && asked != fill && asked != check && asked != uncheck && asked != blank {
		return
	}
	// In "the price of Dune" and "Dune's price", the price is not a place to go.
	from, to := w.body, w.find(w.body, "lead.owner")
	if owner := slices.IndexFunc(w.tokens[:details], isPossessive); owner >= 0 {
		from, to = owner+1, details
	} else if to < 0 && w.scope < len(w.tokens) {
		to = details
	}
	for i := from; i < to && to <= details; i++ {
		w.marks[i].part = attribute
	}
}

func (w *wording) markSoft() {
	for i := w.body; i < len(w.marks); i++ {
		m, rest := &w.marks[i], w.tokens[i:]
		if m.isName || m.isFiller {
			continue
		}
		beforeName := i+1 < len(w.marks) && (w.marks[i+1].isName && i+1 != w.scope || rest[1:].Prefix("lead.name") > 0 || rest[1:].Prefix("lead.source") > 0 && i > 0 && w.tokens[i-1].Text == "the" && i+2 < len(w.marks) && w.marks[i+2].isName)
		afterLead := i == w.body || w.marks[i-1].isFiller || w.marks[i-1].isSoft
		// "written by", "sent by"
		isParticiple := len(rest) > 2 && rest[1].Text == "by" && slices.ContainsFunc([]string{"ed", "en", "nt"}, func(ending string) bool { return strings.HasSuffix(rest[0].Text, ending) })
		m.isSoft = isParticiple || rest.Prefix("generic", "kind.field", "kind.choice", "kind.toggle", "kind.button", "kind.icon", "kind.box", "kind.any", "form") > 0 ||
			m.part == subject && (beforeName && afterLead || rest.Prefix("things") > 0 || w.isWhatIsMade(i))
	}
}

// isSubstitution reports whether a token is the old text in: replace "red" with "blue".
func (w *wording) isSubstitution(token int) bool {
	return token+2 < w.scope && w.tokens[token].Quoted && w.tokens[token+1:].Prefix("link.becomes") == 1 && w.tokens[token+2].Quoted && w.tokens.Prefix("verb.substitute") > 0
}

// isWhatIsMade reports whether a token is the noun in "book a table".
func (w *wording) isWhatIsMade(token int) bool {
	isLast := token+1 >= w.scope || w.marks[token+1].isFiller || w.marks[token+1].isName
	return w.creates && isLast && token < w.scope && token <= w.body+3 && w.tokens[w.body:].Prefix("indefinite") > 0 && !slices.ContainsFunc(w.marks[w.body:token], func(m mark) bool { return m.isLead || m.isName })
}

func (w *wording) wordsOf(token int) []words.Word {
	return w.words[w.marks[token].from:w.marks[token].to]
}

// covers reports whether all that matters of a token is matched. matches has an entry for each of the goal's words.
func (w *wording) covers(matches []float64, token int) bool {
	m, matched := w.marks[token], false
	for i := m.from; i < m.to; i++ {
		if matches[i] >= words.Alike {
			matched = true
		} else if !words.Filler.Has(w.words[i].Text) {
			return false
		}
	}
	return matched
}

// nameRun returns the range of the name that a token belongs to. "Of" and "the" may stand inside one.
func (w *wording) nameRun(token int) (from, to int) {
	joins := func(i int) bool {
		return i >= w.body && i < len(w.marks) && (i < w.scope) == (token < w.scope) && w.marks[i].isName && !w.tokens[i].Quoted && w.marks[i].part == w.marks[token].part
	}
	isInner := func(i int) bool {
		return i >= w.body && i < len(w.marks) && slices.Contains([]string{"of", "the", "de", "van", "von", "der", "&"}, w.tokens[i].Text)
	}
	reach := func(at, direction int) int {
		for next := at + direction; joins(token); next += direction {
			if joins(next) {
				at = next
			} else if !isInner(next) {
				break
			}
		}
		return at
	}
	return reach(token, -1), reach(token, 1) + 1
}

// value is a span of the user's own words, so that nothing is respelled.
func value(tokens step.Tokens) string {
	if len(tokens) == 1 {
		return tokens[0].Text
	}
	return tokens.String()
}
