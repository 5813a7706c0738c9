package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"errand/internal/page"
	"errand/internal/tool"
)

var interactiveRoles = strings.Fields("button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio treeitem textbox searchbox combobox spinbutton slider DisclosureTriangle")

type axNode struct {
	Ignored bool   `json:"ignored"`
	ID      int64  `json:"backendDOMNodeId"`
	Role    axText `json:"role"`
	Name    axText `json:"name"`
}

type axText struct {
	Value string `json:"value"`
}

// plainName folds white space, and drops the private-use glyphs of icon fonts, as Errand does on purpose.
func plainName(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Co, r) || r == '\ufeff' }), " ")
}

// benchNames compares the page script's names with Chrome's accessibility tree.
func benchNames(ctx context.Context, l *lab) error {
	return l.inProcess(ctx, func(b *bay, session *tool.Session) error {
		var all, listed, same int
		for _, name := range articles(*offset) {
			ours, err := namesOf(ctx, b, session, name)
			if err != nil {
				return err
			}
			var tree struct {
				Nodes []axNode `json:"nodes"`
			}
			if err := b.tab.Call("Accessibility.getFullAXTree", nil, &tree); err != nil {
				return err
			}
			for _, node := range tree.Nodes {
				if node.Ignored || !slices.Contains(interactiveRoles, node.Role.Value) {
					continue
				}
				all++
				e, want := ours[node.ID], plainName(node.Name.Value)
				if e != nil {
					listed++
				}
				if e != nil && plainName(e.Name) == want {
					same++
				} else if *verbose {
					fmt.Printf("%.16s %s %q: %v\n", name, node.Role.Value, want, e)
				}
			}
		}
		fmt.Printf("listed %s; of those, same name %s\n", percent(listed, all), percent(same, listed))
		return nil
	})
}

func namesOf(ctx context.Context, b *bay, session *tool.Session, name string) (map[int64]*page.Element, error) {
	if err := b.open(name); err != nil {
		return nil, err
	}
	index, err := session.See(ctx)
	if err != nil {
		return nil, err
	}
	current, err := session.Current(ctx)
	elements := map[int64]*page.Element{}
	for _, e := range index.Elements {
		if e.IsControl() && e.Origin == index.URL {
			id, _ := current.BackendNodeID(ctx, e)
			elements[id] = e
		}
	}
	return elements, err
}
