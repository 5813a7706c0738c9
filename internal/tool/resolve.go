package tool

import (
	"context"
	"fmt"
	"strings"
	"time"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/view"
)

// appearLimit is how long a target that is not there yet may take to appear.
const appearLimit = 1200 * time.Millisecond

// Unresolved is a target in words that no one element clearly fits. Nothing was done.
type Unresolved struct {
	Words string
	find.Result
}

func (u *Unresolved) Error() string {
	text := fmt.Sprintf("Nothing on the page clearly fits %q.", u.Words)
	if u.Verdict == find.Tied {
		text = fmt.Sprintf("Several elements fit %q equally. Name the row or heading, or say which (first, second).", u.Words)
	}
	if len(u.Matches) > 0 {
		text += " Nearest:\n" + lines(u.Matches)
	}
	return text
}

func lines(matches []*find.Match) string {
	var out []string
	for _, match := range matches[:min(len(matches), 5)] {
		out = append(out, view.Line(match.Element))
	}
	return strings.Join(out, "\n")
}

func (c *call) resolve(ctx context.Context, tool Tool) (err error) {
	if tool.kinds == 0 && c.Target.Ref == 0 {
		return nil
	}
	if c.Target.IsSet() {
		c.e, err = c.element(ctx, c.Target, tool.kinds)
	} else if !tool.optionalTarget {
		err = fmt.Errorf("%s needs an element: give its number from look or find", c.Action)
	}
	if err == nil && c.Action == step.Drag {
		c.onto, err = c.element(ctx, c.Onto, find.Any)
	}
	if err != nil {
		return err
	}
	if c.e != nil && c.e.Is(protocol.Secret) && c.Action == step.Type {
		c.Guard.Secrets.Add(c.Value)
	}
	c.result.Element, c.result.Description = c.e, c.named().String()
	return nil
}

func (c *call) element(ctx context.Context, target step.Target, kinds find.Kind) (*page.Element, error) {
	if target.Ref != 0 || target.Words == "" {
		if e := c.refs.Element(target.Ref); e != nil {
			return e, nil
		}
		return nil, &page.Failure{Problem: protocol.Problem{Obstacle: protocol.Gone}, Subject: fmt.Sprintf("Element [%d] was never listed, or", target.Ref)}
	}
	var result find.Result
	var searchErr error
	if _, err := c.snapshot(ctx); err != nil {
		return nil, err
	}
	search := func(snapshot *page.Snapshot) bool {
		result, searchErr = c.search(ctx, c.indexed(snapshot), target.Words, kinds)
		return searchErr != nil || result.Verdict >= find.Tied
	}
	if !search(c.current.Last) {
		if _, err := c.current.Await(ctx, appearLimit, search); err != nil {
			return nil, err
		}
	}
	if searchErr == nil && result.Verdict != find.Sure {
		searchErr = &Unresolved{target.Words, result}
	}
	return result.Best(), searchErr
}

// search also takes a choice to mean a radio button in a group, or a list that opens from a button.
func (c *call) search(ctx context.Context, index *find.Index, text string, kinds find.Kind) (find.Result, error) {
	result, err := index.Search(ctx, text, kinds)
	if err != nil || result.Verdict >= find.Tied || c.Action != step.Select {
		return result, err
	}
	for _, other := range []find.Result{index.ByWords(c.Value+" in "+text, find.Toggle|find.Option), index.ByWords(text, find.Button)} {
		if other.Verdict == find.Sure {
			return other, nil
		}
	}
	return result, nil
}
