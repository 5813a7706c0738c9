package view

import (
	"fmt"
	"strings"

	"errand/internal/page"
	"errand/internal/words"
)

const changesBudget = 1500

// Changes is the difference between two snapshots of a tab.
type Changes struct {
	// Moved is set when the tab shows another address.
	Moved                   bool
	Added, Altered, Removed []*page.Element
	now                     *page.Snapshot
}

// Compare finds what changed. Elements are matched by how they read, so a page that redraws itself has not changed.
func Compare(before, now *page.Snapshot) Changes {
	changes := Changes{Moved: before.URL != now.URL, now: now}
	type look struct{ role, name string }
	earlier := map[look][]*page.Element{}
	for _, e := range before.Elements {
		key := look{e.Role, e.Name}
		earlier[key] = append(earlier[key], e)
	}
	kept := map[*page.Element]bool{}
	for _, e := range now.Elements {
		key := look{e.Role, e.Name}
		if len(earlier[key]) == 0 {
			changes.Added = append(changes.Added, e)
			continue
		}
		old := earlier[key][0]
		earlier[key], kept[old] = earlier[key][1:], true
		if old.Value != e.Value || (old.State^e.State)&page.ShownStates != 0 {
			changes.Altered = append(changes.Altered, e)
		}
	}
	for _, e := range before.Elements {
		if !kept[e] {
			changes.Removed = append(changes.Removed, e)
		}
	}
	return changes
}

// IsEmpty reports whether nothing changed.
func (c Changes) IsEmpty() bool { return !c.Moved && len(c.Added)+len(c.Altered)+len(c.Removed) == 0 }

// Error returns a message of failure that appeared, or "".
func (c Changes) Error() string {
	for _, e := range c.Added {
		// On a wholly new page, ordinary text about errors is no verdict on the action.
		if IsError(e) && (len(c.Added) <= 8 || e.Within("alert", "alertdialog") != nil) {
			return e.Name
		}
	}
	return ""
}

func (c Changes) String() string {
	if c.Moved && len(c.Added) > len(c.now.Elements)/4 {
		text, _ := Look(c.now, changesBudget, nil)
		return "Now at: " + text
	}
	var lines []string
	if c.Moved {
		lines = append(lines, "Now at: "+words.Clip(c.now.URL, 150))
	}
	room, left := changesBudget, 0
	list := func(sign string, elements []*page.Element, limit int) {
		for i, e := range elements {
			if line := sign + words.Clip(plainLine(e), 300); len(line) < room && i < limit {
				lines, room = append(lines, line), room-len(line)
			} else {
				left++
			}
		}
	}
	list("~ ", c.Altered, 20)
	list("+ ", c.Added, 60)
	list("- ", c.Removed, 5)
	if left > 0 {
		lines = append(lines, fmt.Sprintf("(%d more changes. Use look or find.)", left))
	}
	return strings.Join(lines, "\n")
}
