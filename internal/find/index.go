// Package find ranks the elements of a page against a description in plain words.
package find

import (
	"net/url"
	"slices"
	"strings"

	"errand/internal/embed"
	"errand/internal/page"
	"errand/internal/words"
)

// maxNameBytes keeps paragraphs from costing more than they can be worth as targets.
const maxNameBytes = 240

// Index is a snapshot, ready to be searched any number of times.
type Index struct {
	*page.Snapshot
	embedder *embed.Embedder
	entries  []entry
	// vocabulary lists each distinct word once, so that a query is compared with it once.
	vocabulary []words.Word
	isFiller   []bool
	ids        map[words.Word]int32
	scopes     map[*page.Scope][]int32
	height     int
}

type entry struct {
	*page.Element
	kind Kind
	// names are what a person sees: the accessible name, the text shown and the label beside it.
	names [][]int32
	// clues come from the markup, the address and a select's options. They are read on first need.
	clues    []int32
	hasClues bool
	// heading indexes the nearest heading before the element, or is -1.
	heading int
	// hasTwin is set when another element looks the same, and isRepeat when one comes before it.
	hasTwin, isRepeat bool
}

// NewIndex prepares a snapshot for searching.
func NewIndex(snapshot *page.Snapshot, embedder *embed.Embedder) *Index {
	x := &Index{Snapshot: snapshot, embedder: embedder, entries: make([]entry, len(snapshot.Elements)), ids: map[words.Word]int32{}, scopes: map[*page.Scope][]int32{}}
	heading, firsts := -1, map[[2]string]int{}
	for i, e := range snapshot.Elements {
		x.entries[i] = entry{Element: e, kind: KindOf(e), heading: heading}
		for _, name := range []string{e.Name, e.Shown, e.Label} {
			if name != "" {
				x.entries[i].names = append(x.entries[i].names, x.intern(words.Split(name[:min(len(name), maxNameBytes)])))
			}
		}
		if first, seen := firsts[[2]string{e.Role, e.Title()}]; seen {
			x.entries[first].hasTwin, x.entries[i].hasTwin, x.entries[i].isRepeat = true, true, true
		} else {
			firsts[[2]string{e.Role, e.Title()}] = i
		}
		if e.Role == "heading" {
			heading = i
		}
		x.height = max(x.height, e.Box[1]+e.Box[3])
	}
	return x
}

func (x *Index) intern(texts []string) []int32 {
	ids := make([]int32, len(texts))
	for i, word := range words.Analyse(texts) {
		id, known := x.ids[word]
		if !known {
			id = int32(len(x.vocabulary))
			x.ids[word] = id
			x.vocabulary, x.isFiller = append(x.vocabulary, word), append(x.isFiller, words.Filler.Has(word.Text) && !word.InPhrase)
		}
		ids[i] = id
	}
	return ids
}

// symbols names the signs that stand alone on buttons.
var symbols = map[string]string{
	"×": "close", "✕": "close", "✖": "close", "☰": "menu", "≡": "menu", "+": "add increase", "-": "minus decrease", "−": "minus decrease", "?": "help",
	">": "next", "›": "next", "»": "next", "→": "next", "<": "previous", "‹": "previous", "«": "previous", "←": "previous",
	"…": "more", "...": "more", "⋮": "more", "🔍": "search", "🗑": "delete", "✎": "edit", "⚙": "settings", "★": "star", "☆": "star", "♥": "like",
}

func (x *Index) cluesOf(e *entry) []int32 {
	if e.hasClues || !e.IsControl() {
		return e.clues
	}
	texts := slices.Concat(words.OfMarkup(e.Hint), words.Split(symbols[e.Name]), colourWords(e.Colour))
	switch {
	case e.Type == "select":
		texts = append(texts, words.Split(strings.Join(e.Options[:min(len(e.Options), 12)], " "))...)
	case e.Href != "" && len(e.Name) < 40:
		texts = append(texts, words.Split(x.addressClue(e.Href))...)
	case e.Type != "text":
		texts = append(texts, words.Split(e.Type)...)
	}
	if e.IsField() && e.Within("search") != nil {
		texts = append(texts, "search")
	}
	e.clues, e.hasClues = x.intern(texts), true
	return e.clues
}

// addressClue is the telling part of a link's address: another site's name, and a short path.
func (x *Index) addressClue(href string) string {
	address, err := url.Parse(href)
	switch {
	case err != nil:
		return ""
	case address.Scheme == "mailto":
		return "email"
	case address.Path == "/" && address.RawQuery == "" && address.Fragment == "":
		return address.Hostname() + " home"
	case strings.HasPrefix(href, strings.SplitN(x.URL, "#", 2)[0]+"#"):
		return address.Fragment
	}
	return address.Hostname() + " " + words.Clip(address.Path, 40)
}

func (x *Index) wordsOf(scope *page.Scope) []int32 {
	ids, known := x.scopes[scope]
	if !known {
		ids = x.intern(append(words.Split(scope.Name), words.OfMarkup(scope.Hint)...))
		x.scopes[scope] = ids
	}
	return ids
}
