package find

import (
	"slices"
	"strings"

	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/words"
)

// maxTerms bounds the work of one search. Longer queries are cut.
const maxTerms = 48

const minParagraph = 15

// Kind is a set of sorts of element.
type Kind uint

// The sorts of element.
const (
	Field Kind = 1 << iota
	Choice
	Toggle
	Slider
	Button
	Link
	Tab
	Option
	Heading
	Image
	Text
	// Area is a field of several lines, and Paragraph a text of some length.
	Area
	Paragraph
	// Swatch is a control that shows nothing but a colour.
	Swatch

	// Valued elements hold a value that can be set.
	Valued   = Field | Choice | Slider
	pressing = Button | Link | Tab | Option
	// Any is every sort.
	Any = ^Kind(0)
)

// KindOf returns the sort of an element. A box that is typed in and suggests values is two sorts.
func KindOf(e *page.Element) Kind {
	switch {
	case e.Role == "slider":
		return Slider
	case e.IsTypable() && e.Role == "combobox":
		return Field | Choice
	case e.Role == "combobox", e.IsField() && e.Is(protocol.ReadOnly):
		return Choice
	case e.Type == "textarea":
		return Field | Area
	case e.Role == "text" && len(e.Name) >= minParagraph:
		return Text | Paragraph
	case e.IsField():
		return Field
	case e.IsToggle():
		return Toggle
	case strings.HasPrefix(e.Colour, "rgb("):
		return kindOfRole[e.Role] | Swatch
	}
	return kindOfRole[e.Role]
}

// sorts says which elements a word asks for, and which it tolerates, as links are often drawn as buttons.
type sorts struct{ fit, tolerated Kind }

type relation int

const (
	none relation = iota
	within
	near
	after
	rightOf
	before
	leftOf
)

var (
	verbs = []words.Entry[sorts]{
		{Class: "verb.type", Value: sorts{Field, Valued}}, {Class: "verb.fill", Value: sorts{Valued, Any}}, {Class: "verb.clear", Value: sorts{Field, Any}},
		{Class: "verb.check", Value: sorts{Toggle, pressing | Valued}}, {Class: "verb.uncheck", Value: sorts{Toggle, Toggle}},
		{Class: "verb.select", Value: sorts{pressing | Toggle | Choice, Any}}, {Class: "verb.click", Value: sorts{pressing | Toggle, Any}},
		{Class: "verb.visit", Value: sorts{Link | Tab | Option, Any &^ Field}},
	}
	nouns = []words.Entry[sorts]{
		{Class: "kind.field", Value: sorts{Field, Valued}}, {Class: "kind.box", Value: sorts{Field | Toggle, Valued | Swatch}},
		{Class: "kind.choice", Value: sorts{Choice, pressing}}, {Class: "kind.toggle", Value: sorts{Toggle, Button}},
		{Class: "kind.button", Value: sorts{Button, pressing | Toggle}}, {Class: "kind.icon", Value: sorts{Button | Link, Image | pressing}},
		{Class: "kind.link", Value: sorts{Link, pressing}}, {Class: "kind.tab", Value: sorts{Tab, pressing}},
		{Class: "kind.area", Value: sorts{Area, Valued}}, {Class: "kind.paragraph", Value: sorts{Paragraph, Text}},
		{Class: "kind.slider", Value: sorts{Slider, Any}}, {Class: "kind.heading", Value: sorts{}}, {Class: "kind.any", Value: sorts{}},
	}
	relations = []words.Entry[relation]{
		{Class: "place.after", Value: after}, {Class: "place.right", Value: rightOf}, {Class: "place.before", Value: before},
		{Class: "place.left", Value: leftOf}, {Class: "place.near", Value: near}, {Class: "place.within", Value: within},
	}
	regions = []words.Entry[string]{
		{Class: "region.top", Value: "top"}, {Class: "region.bottom", Value: "bottom"}, {Class: "region.left", Value: "left"}, {Class: "region.right", Value: "right"},
		{Class: "region.menu", Value: "menu"}, {Class: "region.side", Value: "side"}, {Class: "region.dialog", Value: "dialog"}, {Class: "region.any"},
	}
)

// term is a word of a query. One of weight 0 may match a name, but need not.
type term struct {
	words.Word
	weight float64
	// place is how the term's part of the query relates to the target. It is none in the part that names the target.
	place relation
}

type query struct {
	terms []term
	// spoken is the whole query, folded.
	spoken string
	// literal is the query without its verb, for an element that has exactly that name.
	literal string
	// subject is what gets embedded.
	subject   string
	sorts     sorts
	relation  relation
	regions   []string
	ordinal   int
	ordinalAt int
	// listed is set when the query asks for an entry of a list, such as a result.
	listed bool
	icon   bool
}

// verbFirst moves what comes before the instruction to its end: "Under Billing, click Edit" becomes "click Edit under Billing".
func verbFirst(text string) string {
	if _, length := words.Longest(verbs, words.Split(words.Clip(text, 40))); length > 0 {
		return text
	}
	for at, r := range words.Clip(text, 200) {
		if !strings.ContainsRune(",.?:;", r) {
			continue
		}
		lead, rest := words.Split(text[:at]), words.Split(text[at:])
		if _, length := words.Longest(verbs, rest[words.Class("courtesy").Prefix(rest):]); length == 0 || length >= len(rest) {
			continue
		}
		if _, length := words.Longest(relations, lead); length == 0 {
			lead = append([]string{"for"}, lead...)
		}
		return strings.Join(append(rest, lead...), " ")
	}
	return text
}

func parse(text string) *query {
	texts := words.Split(verbFirst(text))
	texts = texts[:min(len(texts), maxTerms)]
	q := &query{spoken: strings.Join(texts, " ")}
	for _, word := range words.Analyse(texts) {
		q.terms = append(q.terms, term{Word: word, weight: 1})
	}
	start := 0
	for n := 1; n > 0 && start < len(texts); start += n {
		n = words.Class("courtesy").Prefix(texts[start:])
	}
	asked, length := words.Longest(verbs, texts[start:])
	// "first name" and "next" are names, unless a verb follows.
	if length == 0 || start+length == len(texts) {
		start, length, asked = 0, 0, sorts{}
	}
	q.sorts, q.literal = asked, strings.Join(texts[start+length:], " ")
	q.optional(0, start+length)
	q.readBody(texts, start+length)
	q.finish(start + length)
	return q
}

func (q *query) optional(from, to int) {
	for i := from; i < to; i++ {
		q.terms[i].weight = 0
	}
}

func (q *query) readBody(texts []string, start int) {
	place, hasNoun := none, false
	for i := start; i < len(texts); {
		related, relationLength := words.Longest(relations, texts[i:])
		asked, nounLength := words.Longest(nouns, texts[i:])
		region, regionLength := words.Longest(regions, texts[i:])
		length := 1
		switch {
		case q.terms[i].InPhrase && relationLength+nounLength <= 1 && regionLength == 0:
			length = 0
		case relationLength > 0 && i > start && i+relationLength < len(texts):
			place, length = max(place, related), relationLength
			q.relation = place
		case words.Ordinal(texts[i]) != 0 && q.ordinal == 0:
			q.ordinal, q.ordinalAt = words.Ordinal(texts[i]), i
		case (region == "top" || region == "bottom") && place == none && q.ordinal == 0 && words.Class("kind.entry").Prefix(texts[i+1:]) > 0:
			q.ordinal, q.ordinalAt = map[string]int{"top": 1, "bottom": -1}[region], i
		case q.ordinal != 0 && i <= q.ordinalAt+3 && words.Class("kind.entry").Prefix(texts[i:]) > 0:
			q.listed, length = true, words.Class("kind.entry").Prefix(texts[i:])
		case regionLength > 0 && regionLength >= nounLength && (place != none || (region != "menu" && region != "dialog" && region != "" && i+regionLength < len(texts))):
			q.regions, length = append(q.regions, region), regionLength
		case nounLength > 0:
			// In "the box next to the Save button", the second noun describes the neighbour.
			if length = nounLength; asked.fit != 0 && !hasNoun && place <= within {
				hasNoun, q.icon = true, words.Class("kind.icon").Prefix(texts[i:]) > 0
				if narrowed := asked.fit & q.sorts.fit; narrowed != 0 && q.sorts.fit&pressing == 0 {
					asked.fit = narrowed
				}
				q.sorts = asked
			}
		case !words.Filler.Has(texts[i]):
			length = 0
		}
		q.optional(i, i+length)
		for end := i + max(1, length); i < end; i++ {
			q.terms[i].place = place
		}
	}
}

func (q *query) finish(start int) {
	var head, tail []string
	for _, t := range q.terms {
		if t.weight > 0 && t.place == none {
			head = append(head, t.Text)
		} else if t.weight > 0 {
			tail = append(tail, t.Text)
		}
	}
	switch {
	case len(head)+len(tail) == 0 && q.ordinal == 0:
		// Words such as "Title" and "Top" are all there is, so they may be a name.
		for i := start; i < len(q.terms); i++ {
			if t := &q.terms[i]; !words.Filler.Has(t.Text) && q.sorts.fit == 0 {
				t.weight, t.place = 1, none
			}
		}
		q.subject = q.literal
	case len(head) == 0 && q.ordinal == 0:
		// In "the field for your name", what follows the preposition names the target.
		first := true
		for i := range q.terms {
			if t := &q.terms[i]; t.place == within && (first || t.weight > 0) {
				t.place, first = none, first && t.weight == 0
			} else if !first {
				break
			}
		}
		q.subject = strings.Join(tail, " ")
	default:
		q.subject = strings.Join(head, " ")
	}
}

var kindOfRole = map[string]Kind{
	"button": Button, "clickable": Button | Link, "link": Link, "tab": Tab, "heading": Heading, "image": Image, "text": Text,
	"option": Option, "menuitem": Option | Link, "treeitem": Option,
}

// NamesSomething reports whether a description has more to it than "the text field".
func NamesSomething(text string) bool {
	q := parse(text)
	return q.ordinal != 0 || slices.ContainsFunc(q.terms, func(t term) bool {
		return t.weight > 0 && !words.Class("region.any").Has(t.Text) && !words.Class("kind.any").Has(t.Text)
	})
}
