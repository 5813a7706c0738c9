// Package landmark remembers an element in words, and finds it again on a page that may have been redesigned.
package landmark

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/words"
)

const (
	// maxOthers is how many of the nearest controls are remembered as not being the target.
	maxOthers = 12
	maxClues  = 6
	// maxRowText is the longest text that may name a row.
	maxRowText = 80
)

// Landmark is what was seen of an element. It holds no path and no position on the screen.
type Landmark struct {
	Role string `json:"role" yaml:"role"`
	Name string `json:"name,omitempty" yaml:"name,omitempty"`
	// Type is an input's type, or "submit" or "secret".
	Type string `json:"type,omitempty" yaml:"type,omitempty"`
	// Row is the text that told the element from its twins. It must be there again.
	Row string `json:"row,omitempty" yaml:"row,omitempty"`
	// Section is the heading or container that it stood under. It decides between new twins.
	Section string `json:"section,omitempty" yaml:"section,omitempty"`
	// Clues are the parts of its markup that no other control of its sort had.
	Clues []string `json:"clues,omitempty" yaml:"clues,omitempty,flow"`
	// Only is set where no other control had its role and type.
	Only bool `json:"only,omitempty" yaml:"only,omitempty"`
	// Nth is its place among Of twins that nothing else told apart.
	Nth int `json:"nth,omitempty" yaml:"nth,omitempty"`
	Of  int `json:"of,omitempty" yaml:"of,omitempty"`
	// Others name the controls of its sort around it.
	Others []string `json:"others,omitempty" yaml:"others,omitempty,flow"`
}

// Of describes an element. typed are the values that the run has entered: one of them in the element's row names that row.
func Of(e *page.Element, typed []string) Landmark {
	l := Landmark{Role: e.Role, Name: title(e), Type: typeOf(e), Section: sectionOf(e)}
	peers := l.peers(e.Snapshot())
	twins := slices.DeleteFunc(slices.Clone(peers), func(other *page.Element) bool {
		return !l.names(other) || other != e && find.Equivalent(e, other) || l.Name == "" && other.Hint != e.Hint
	})
	peers = slices.DeleteFunc(peers, func(other *page.Element) bool { return other == e })
	l.Clues = cluesOf(e)
	l.Only = !slices.ContainsFunc(peers, l.isOfType)
	for _, other := range e.Snapshot().Elements {
		// Twins in rows share their markup, and their rows tell them apart.
		if len(l.Clues) > 0 && other != e && other.IsControl() && (e.IsField() || !e.IsTwin(other)) {
			shared := cluesOf(other)
			l.Clues = slices.DeleteFunc(l.Clues, func(clue string) bool { return slices.Contains(shared, clue) })
		}
	}
	l.Clues = l.Clues[:min(len(l.Clues), maxClues)]
	distance := func(other *page.Element) int { return max(other.Index-e.Index, e.Index-other.Index) }
	slices.SortStableFunc(peers, func(a, b *page.Element) int { return distance(a) - distance(b) })
	for _, other := range peers {
		if name := title(other); name != "" && len(name) <= maxRowText && !l.names(other) && !slices.Contains(l.Others, name) && len(l.Others) < maxOthers {
			l.Others = append(l.Others, name)
		}
	}
	if l.Row = rowText(e, twins, typed); l.Row == "" && len(twins) > 1 {
		l.Nth, l.Of = slices.Index(twins, e)+1, len(twins)
	}
	return l
}

// Rewritten returns the landmark with each of its texts changed.
func (l Landmark) Rewritten(change func(string) string) Landmark {
	l.Name, l.Row, l.Section, l.Clues, l.Others = change(l.Name), change(l.Row), change(l.Section), slices.Clone(l.Clues), slices.Clone(l.Others)
	for _, texts := range [][]string{l.Clues, l.Others} {
		for i, text := range texts {
			texts[i] = change(text)
		}
	}
	return l
}

func title(e *page.Element) string { return strings.Trim(e.Title(), ":* ") }

// names reports whether an element has the landmark's name, but for case and punctuation.
func (l Landmark) names(e *page.Element) bool {
	if folded := words.Fold(l.Name); folded != "" {
		return folded == words.Fold(title(e))
	}
	return l.Name == title(e)
}

func typeOf(e *page.Element) string {
	switch {
	case e.Is(protocol.Secret):
		return "secret"
	case e.Is(protocol.Submits):
		return "submit"
	case e.Type == "text" || !e.IsField():
		return ""
	}
	return e.Type
}

// sortOf groups the roles that a redesign may exchange, such as a link for a button.
func sortOf(role string) string {
	switch e := (page.Element{Item: protocol.Item{Role: role}}); {
	case e.IsField():
		return "field"
	case e.IsToggle():
		return "toggle"
	case e.IsControl():
		return "control"
	}
	return "text"
}

// peers are the elements that could stand in for the landmark's. A password goes only where one went before.
func (l Landmark) peers(snapshot *page.Snapshot) (peers []*page.Element) {
	sort := sortOf(l.Role)
	for _, e := range snapshot.Elements {
		if sortOf(e.Role) == sort && e.Is(protocol.Secret) == (l.Type == "secret") {
			peers = append(peers, e)
		}
	}
	return peers
}

// cluesOf leaves out names with digits, which are mostly made anew by each build or page load.
func cluesOf(e *page.Element) (clues []string) {
	for _, clue := range strings.Fields(e.Hint) {
		if len(clue) > 1 && !strings.ContainsFunc(clue, unicode.IsDigit) && !slices.Contains(clues, clue) {
			clues = append(clues, clue)
		}
	}
	if address, err := url.Parse(e.Href); err == nil && len(address.Path) > 1 && address.RawQuery == "" && !strings.Contains(e.Href, "#") {
		clues = append(clues, address.Path)
	}
	if e.IsField() && e.Shown != "" {
		clues = append(clues, words.Clip(e.Shown, maxRowText))
	}
	if len(e.Options) > 1 {
		clues = append(clues, words.Clip(strings.Join(slices.Sorted(slices.Values(e.Options)), "|"), maxRowText))
	}
	return clues
}

func sectionOf(e *page.Element) string {
	for scope := range e.Scopes() {
		if scope.Name != "" {
			return scope.Name
		}
	}
	for _, before := range slices.Backward(e.Snapshot().Elements[:e.Index]) {
		if before.Role == "heading" {
			return words.Clip(before.Name, maxRowText)
		}
	}
	return ""
}

// around lists the texts of an element's row, and then its section.
func around(e *page.Element) (texts []string) {
	snapshot := e.Snapshot()
	row := snapshot.Row(e, e.IsTwin)
	if len(snapshot.Twins(e)) == 1 {
		row = slices.DeleteFunc(slices.Clone(snapshot.LoneRow(e)), func(other *page.Element) bool { return e.Within("table", "grid") != nil && !other.Overlaps(e, 1) })
	}
	for _, other := range row {
		if other != e && other.Role != "button" && !other.IsField() && words.Fold(other.Name) != "" && len(other.Name) <= maxRowText {
			texts = append(texts, other.Name)
		}
	}
	if section := sectionOf(e); section != "" {
		texts = append(texts, section)
	}
	return texts
}

// isInRow reports whether the landmark's row, if it has one, is an element's. Only a field's heading may have a synonym.
func (l Landmark) isInRow(e *page.Element) bool {
	if l.Row == "" || hasAny(around(e), l.Row) {
		return true
	}
	old, now := content(l.Row), content(sectionOf(e))
	return l.Row == l.Section && e.IsField() && len(old) > 0 && len(beyond(old, now))+len(beyond(now, old)) == 0
}

// rowText picks the text that only this twin has. A table's control needs one even while its row is the only row.
func rowText(e *page.Element, twins []*page.Element, typed []string) string {
	actsOnRow := e.Within("table", "grid") != nil && sortOf(e.Role) == "control" && !e.Is(protocol.Submits) && !hasAny(typed, title(e))
	if len(twins) <= 1 && !actsOnRow {
		return ""
	}
	shared := map[string]bool{}
	for _, twin := range twins {
		if twin != e {
			for _, text := range around(twin) {
				shared[words.Fold(text)] = true
			}
		}
	}
	texts := slices.DeleteFunc(around(e), func(text string) bool { return shared[words.Fold(text)] })
	if at := slices.IndexFunc(texts, func(text string) bool { return hasAny(typed, text) }); at >= 0 {
		return texts[at]
	}
	// A row's number changes with the order, and its words do not.
	if at := slices.IndexFunc(texts, func(text string) bool { return len(text) > 3 || strings.ContainsFunc(text, unicode.IsLetter) }); at >= 0 {
		return texts[at]
	}
	return strings.Join(texts[:min(len(texts), 1)], "")
}

func hasAny(texts []string, text string) bool {
	folded := words.Fold(text)
	return slices.ContainsFunc(texts, func(other string) bool { return words.Fold(other) == folded })
}

// Mentions reports whether a value stands word for word in an element's name or row.
func Mentions(e *page.Element, value string) bool {
	return slices.ContainsFunc(append(around(e), title(e)), func(text string) bool {
		return strings.Contains(" "+words.Fold(text)+" ", " "+words.Fold(value)+" ")
	})
}
