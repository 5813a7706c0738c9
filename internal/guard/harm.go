package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// Step asks before a step that may send, pay, delete or upload: any that is not plainly harmless.
// e is the step's element or, for a key, the one that has the focus. It may be nil.
func (g *Guard) Step(ctx context.Context, s step.Step, e *page.Element, snapshot *page.Snapshot) error {
	if IsHarmless(s, e, snapshot) || (g.allSteps && s.Action != step.Upload) {
		return nil
	}
	text := s.String()
	question := fmt.Sprintf("%s%s on %s?", strings.ToUpper(text[:1]), text[1:], SiteOf(snapshot.URL))
	choice, err := g.approve(ctx, question, false, "Allow", "Allow all in this task")
	g.allSteps = g.allSteps || (err == nil && choice == 1)
	return err
}

// IsHarmless reports whether a step can be taken without asking. e is its target, or nil.
func IsHarmless(s step.Step, e *page.Element, snapshot *page.Snapshot) bool {
	switch s.Action {
	case step.Upload, step.Drag:
		return false
	case step.Press:
		key, _ := page.ParseKey(s.Value)
		moves := strings.HasPrefix(key.Key, "Arrow") || strings.HasPrefix(key.Key, "Page") || slices.Contains([]string{"Tab", "Escape", "Home", "End"}, key.Key)
		if moves || e == nil {
			return moves
		}
		if e.IsTypable() {
			return key.Key != "Enter" || IsSearchBox(e)
		}
		return (key.Key == "Enter" || key.Key == " ") && isHarmlessClick(e, snapshot)
	case step.Click, step.DoubleClick, step.Check, step.Uncheck:
		return isHarmlessClick(e, snapshot)
	case step.Select:
		// A custom list is opened by a click, so the target must really be a list.
		return !words.Class("weighty").Occurs(words.Split(s.Value)) && (e.IsField() || isHarmlessClick(e, snapshot))
	}
	return true
}

// isHarmlessClick goes by what an element is, so that an icon or a foreign word asks first.
func isHarmlessClick(e *page.Element, snapshot *page.Snapshot) bool {
	name := words.Split(e.Title())
	switch {
	case e.IsField():
		return true
	case len(name) <= 5 && isWeighty(append(name, words.OfMarkup(e.Hint+" "+pathOf(e.Href))...)):
		return false
	case e.Is(protocol.Submits):
		return isSearchForm(e, snapshot)
	case e.Role == "link" && (strings.HasPrefix(e.Href, "http") || strings.HasPrefix(e.Href, "file")) && !strings.HasSuffix(e.Href, "#"):
		return true
	case e.Role == "tab", e.Role == "option", e.Role == "treeitem", e.Is(protocol.Expanded | protocol.Collapsed):
		return true
	case e.IsToggle():
		// Outside a form, a switch takes effect at once.
		return e.Within("form") != nil
	}
	// In a dialog, even "Next" or "Go" may confirm something.
	return len(name) > 0 && e.Within("alertdialog") == nil && !slices.ContainsFunc(name, func(word string) bool {
		return !words.Class("harmless").Has(word) && !words.Filler.Has(word)
	})
}

func pathOf(href string) string {
	_, path, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(href, "https://"), "http://"), "/")
	return path
}

func isWeighty(texts []string) bool {
	return words.Class("weighty").Occurs(texts) || words.Means(texts, "delete") || words.Means(texts, "log out")
}

// IsSearchBox reports whether a field is a site's search.
func IsSearchBox(e *page.Element) bool {
	return e.IsTypable() && e.Type != "password" && (e.Role == "searchbox" || e.Within("search") != nil ||
		words.Means(append(words.Split(e.Name+" "+e.Shown), words.OfMarkup(e.Hint)...), "search"))
}

// isSearchForm reports whether a button's form has a search box, and nothing else to type in.
func isSearchForm(button *page.Element, snapshot *page.Snapshot) bool {
	form, found := button.Within("form", "search"), false
	for _, e := range snapshot.Elements {
		if form != nil && e.IsTypable() && e.Within("form", "search") == form {
			if !IsSearchBox(e) && !words.Means(words.Split(button.Name), "search") {
				return false
			}
			found = true
		}
	}
	return found
}
