// Package view writes pages, and changes to them, as short text for a model.
package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/words"
)

// Budget is the most characters that a look takes.
const Budget = 4000

const (
	maxBlock = 600
	// countRoom is kept for the line that counts what was left out.
	countRoom = 90
)

// Line is an element's line in a view, with its row's text where others look the same.
func Line(e *page.Element) string { return e.String() + rowOf(e) }

// Name is how a step names an element to the user, such as `button "Edit" (Lindqvist)`.
func Name(e *page.Element) string { return e.Brief() + rowOf(e) }

func rowOf(e *page.Element) string {
	if snapshot := e.Snapshot(); len(snapshot.Twins(e)) > 1 && snapshot.Context(e) != "" {
		return " (" + words.Clip(snapshot.Context(e), 60) + ")"
	}
	return ""
}

func plainLine(e *page.Element) string {
	if e.IsControl() {
		return e.String()
	}
	prefix := map[string]string{"heading": "# ", "image": "image: "}[e.Role]
	// A page's text must not pass for one of our element lines.
	if strings.HasPrefix(e.Name, "[") {
		prefix += `\`
	}
	return prefix + words.Clip(e.Name, maxBlock)
}

// IsError reports whether an element is a message that something went wrong.
func IsError(e *page.Element) bool {
	if e.IsControl() || len(e.Name) > 300 {
		return false
	}
	for scope := range e.Scopes() {
		if hint := strings.ToLower(scope.Hint); strings.Contains(hint, "error") && scope.Outer != nil {
			return true
		}
	}
	return (e.Within("alert", "alertdialog", "status", "form") != nil || len(e.Name) < 100) && words.Class("error").Occurs(words.Split(e.Name))
}

// importance orders what goes into a look that cannot hold everything.
func importance(snapshot *page.Snapshot, e *page.Element, hasMain bool) int {
	top, height := snapshot.Viewport[1], snapshot.Viewport[3]
	inView := e.Box[1]+e.Box[3] >= top && e.Box[1] <= top+height
	isChrome := e.Within("navigation", "contentinfo", "complementary") != nil || (e.Within("main", "article") == nil && (hasMain || e.Within("banner") != nil))
	rank := 1
	switch {
	case e.Within("dialog", "alertdialog") != nil:
		return 9
	case e.Within("alert") != nil || e.Is(protocol.Invalid) || (e.Within("form") != nil && IsError(e)):
		return 8
	case e.IsField() || e.IsToggle() || e.Is(protocol.Submits):
		rank = 5
	case isChrome:
		rank = 0
	case e.Role == "heading" || e.Role == "button" || e.Is(protocol.Titled) || (e.Role == "text" && len(e.Name) > 60) || e.Is(protocol.Inline):
		rank = 3
	case e.Role != "image":
		rank = 2
	}
	if inView {
		return rank + 2
	}
	// After a scroll, what lies above has been seen.
	if e.Box[1] < top {
		return rank - 2
	}
	return rank
}

// Look writes a page within a budget: dialogs first, then the rest in reading order. wanted elements are never
// crowded out by others. It also returns the controls that it shows.
func Look(snapshot *page.Snapshot, budget int, wanted []*page.Element) (text string, shown []*page.Element) {
	header := fmt.Sprintf("%s\n%s\n", words.Clip(snapshot.Title, 100), words.Clip(snapshot.URL, 150))
	hasMain := slices.ContainsFunc(snapshot.Elements, func(e *page.Element) bool { return e.Within("main") != nil })
	ranks, looks := make([]int, len(snapshot.Elements)), map[[2]string]int{}
	for i, e := range snapshot.Elements {
		ranks[i] = importance(snapshot, e, hasMain)
		looks[[2]string{e.Role, e.Title()}]++
	}
	for i, e := range wanted {
		ranks[e.Index] = 10 + len(wanted) - i
	}
	order := slices.Clone(snapshot.Elements)
	slices.SortStableFunc(order, func(a, b *page.Element) int { return cmp.Compare(ranks[b.Index], ranks[a.Index]) })
	lines, room := make([]string, len(order)), budget-len(header)-countRoom
	var leftControls, leftText int
	for _, e := range order {
		if room > 20 {
			line := plainLine(e)
			if e.IsControl() && e.Role != "link" && looks[[2]string{e.Role, e.Title()}] > 1 {
				line = Line(e)
			}
			if len(line) < room {
				lines[e.Index], room = line, room-len(line)-1
				continue
			}
		}
		if e.IsControl() {
			leftControls++
		} else {
			leftText++
		}
	}
	var dialogs, rest strings.Builder
	for i, e := range snapshot.Elements {
		if lines[i] == "" {
			continue
		}
		out, separator := &rest, "\n"
		if e.Within("dialog", "alertdialog") != nil {
			out = &dialogs
		}
		if e.Is(protocol.Inline) && i > 0 && lines[i-1] != "" && (!e.IsControl() || !snapshot.Elements[i-1].IsControl()) {
			separator = " "
		}
		out.WriteString(separator + lines[i])
		if e.IsControl() {
			shown = append(shown, e)
		}
	}
	if text = header; dialogs.Len() > 0 {
		text += "Dialog:" + dialogs.String() + "\nPage:"
	}
	text += rest.String()
	if leftControls+leftText > 0 || snapshot.Truncated {
		text += fmt.Sprintf("\n(Left out: %d controls, %d texts. Use find or scroll.)", leftControls, leftText)
	}
	return text, shown
}
