package guard

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/words"
)

const (
	// A name of up to shortName words, or shortRun characters in a script without spaces, is a label and not a sentence.
	shortName, shortRun = 3, 8
	// maxCommand is the most words in a name that gives an order by its first or last word.
	maxCommand = 7

	closeGlyphs = "×✕✖✗╳xX"
	// An arrow is not among these, as it often sends.
	showGlyphs = "☰≡⋮⋯….‹›«»<>❮❯▾▴▼▲⌄▶◀⏸🔍🔎\ufe0f"
	actGlyphs  = "🗑❌✖✕×✓✔👍👎❤♥★☆"
)

// isCommand reports whether a name gives an order to act, and does not merely mention one as a headline may.
func isCommand(title string) bool {
	name, acts := words.Split(title), class("acts")
	switch {
	case len(name) == 0:
		return strings.ContainsAny(title, actGlyphs)
	case class("acts.alone").is(name), hasPrice(title) && class("acts.priced").prefix(name) > 0:
		return true
	case strings.HasSuffix(title, "?"):
		return len(name) <= shortName && acts.occurs(name)
	case len(name) <= shortName, len(name) <= shortRun && !strings.Contains(title, " "):
		return acts.occurs(name)
	}
	// Some languages put the verb last.
	return len(name) <= maxCommand && (acts.prefix(name) > 0 || acts.prefix(name[1:]) > 0 || acts.is(name[len(name)-1:]))
}

func hasPrice(title string) bool {
	return strings.ContainsFunc(title, unicode.IsDigit) &&
		(strings.ContainsFunc(title, func(r rune) bool { return unicode.Is(unicode.Sc, r) }) || class("currency").occurs(words.Split(title)))
}

func isMarkupToAct(markup []string) bool {
	return class("acts").occurs(markup) || class("acts.markup").occurs(markup)
}

func isNamedToAct(e *page.Element) bool {
	if e.Is(protocol.Titled) && leadsToAPage(e) {
		return false
	}
	return isCommand(e.Title()) || isCommand(e.Shown) || (len(words.Split(e.Title())) <= shortName && isMarkupToAct(words.OfMarkup(e.Hint)))
}

// isAddressToAct reports whether an address does something when it is fetched. It has a verb for a part, or a token against forgery.
func isAddressToAct(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return true
	}
	parts := strings.Split(parsed.Path+"/"+parsed.Fragment, "/")
	for key, values := range parsed.Query() {
		if class("acts.parameter").occurs(words.OfMarkup(key)) {
			return true
		}
		// A search for a verb is still a search.
		if key != "q" && !words.Means(words.OfMarkup(key), "search") {
			parts = append(append(parts, key), values...)
		}
	}
	return slices.ContainsFunc(parts, func(part string) bool {
		markup := words.OfMarkup(part)
		return len(markup) <= shortName && isMarkupToAct(markup)
	})
}

// dismisses reports whether a control closes a dialog or a banner. In a row, the same names and signs end or delete the row's item.
func dismisses(e *page.Element) bool {
	name, dialog := words.Split(e.Title()), e.Within("dialog", "alertdialog")
	if nearest := e.Within("dialog", "alertdialog", "list", "table", "grid"); nearest != dialog || (leadsToAPage(e) && isAddressToAct(e.Href)) {
		return false
	}
	if class("closes").is(name) || dialog == nil {
		return class("closes").is(name)
	}
	if class("cancels").is(name) {
		// Under "Cancel your order?", Cancel may mean yes.
		return !class("cancels").occurs(words.Split(dialog.Name))
	}
	markup := words.OfMarkup(e.Hint)
	isCross := len([]rune(e.Title())) == 1 && strings.Contains(closeGlyphs, e.Title())
	return !isMarkupToAct(markup) && (isCross || (len(name) == 0 && class("closes").occurs(markup)))
}

// isNamedToShow reports whether a button's name or icon says that it only changes what is shown.
func isNamedToShow(e *page.Element, snapshot *page.Snapshot) bool {
	name := words.Split(e.Title())
	if len(name) == 0 {
		name = words.Split(e.Shown)
	}
	switch {
	case hasPrice(e.Title()):
		return false
	case isNumber(name):
		// Elsewhere it may be a rating or an amount.
		return liesIn(e, "pages")
	case consistsOf(name, "shows"):
		return true
	case class("shows.verb").prefix(name) > 0:
		// "Show my profile to everyone" is a setting.
		return !class("acts").occurs(name) && !slices.Contains(name, "to")
	case class("forward").is(name):
		return !followsAnEntry(e, snapshot)
	case len(name) > 0:
		return consistsOf(name, "shows", "forward")
	}
	isKnownGlyph := e.Title() != "" && strings.Trim(e.Title(), showGlyphs) == ""
	return (isKnownGlyph || class("shows.icon").occurs(words.OfMarkup(e.Hint))) && (liesIn(e, "pages") || !followsAnEntry(e, snapshot))
}

// followsAnEntry reports whether a button comes just after a field other than a search box, and so may send it.
func followsAnEntry(e *page.Element, snapshot *page.Snapshot) bool {
	const reach = 3
	end := min(e.Index, len(snapshot.Elements))
	return slices.ContainsFunc(snapshot.Elements[max(0, end-reach):end], func(before *page.Element) bool { return before.IsTypable() && !IsSearchBox(before) })
}
