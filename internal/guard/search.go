package guard

import (
	"slices"

	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/words"
)

// IsSearchBox reports whether a field is a site's search.
func IsSearchBox(e *page.Element) bool {
	return e.IsTypable() && e.Type != "password" && (e.Role == "searchbox" || e.Within("search") != nil ||
		words.Means(append(words.Split(e.Name+" "+e.Shown), words.OfMarkup(e.Hint)...), "search"))
}

// formOf returns the fields to type in and the submit buttons of an element's form.
func formOf(e *page.Element, snapshot *page.Snapshot) (fields, buttons []*page.Element) {
	form := e.Within("form", "search")
	for _, other := range snapshot.Elements {
		switch {
		case form == nil || other.Within("form", "search") != form:
		case other.IsTypable():
			fields = append(fields, other)
		case other.Is(protocol.Submits):
			buttons = append(buttons, other)
		}
	}
	return fields, buttons
}

// submitsASearch reports whether a button sends nothing but a search.
func submitsASearch(button *page.Element, snapshot *page.Snapshot) bool {
	fields, buttons := formOf(button, snapshot)
	name := words.Split(button.Title())
	saysSearch := len(name) <= shortName && words.Means(name, "search")
	// Browsers call a button without a name "Submit".
	verbs := slices.DeleteFunc(slices.Clone(name), func(word string) bool { return word == "submit" })
	if len(fields) == 0 || class("acts").occurs(verbs) || slices.Contains(name, "save") {
		return false
	}
	if !slices.ContainsFunc(fields, func(e *page.Element) bool { return !IsSearchBox(e) }) {
		// A list's search box may share its form with buttons that act on the rows.
		return saysSearch || len(buttons) == 1
	}
	return saysSearch && !slices.ContainsFunc(fields, isPersonal)
}

func isPersonal(e *page.Element) bool {
	return e.Is(protocol.Secret) || e.Type == "textarea" || class("personal").occurs(words.Split(e.Type+" "+e.Title()))
}

// entersASearch reports whether Enter in a field sends nothing but a search. It presses the form's first submit button.
func entersASearch(field *page.Element, snapshot *page.Snapshot) bool {
	if _, buttons := formOf(field, snapshot); len(buttons) > 0 {
		return submitsASearch(buttons[0], snapshot)
	}
	return IsSearchBox(field)
}
