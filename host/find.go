package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/view"
)

const shownMatches = 5

type found struct {
	Query string `json:"query"`
	// Fits is false when the matches are only the nearest, and none is likely to be meant.
	Fits    bool    `json:"fits"`
	Matches []match `json:"matches"`
}

type match struct {
	Ref  int    `json:"ref"`
	Role string `json:"role"`
	Name string `json:"name"`
	// Label is the visible text of an element whose accessible name is empty.
	Label         string  `json:"label,omitempty"`
	BackendNodeID int64   `json:"backend_node_id"`
	Probability   float64 `json:"probability"`
}

func findCommand(out *output) *cobra.Command {
	var where place
	command := &cobra.Command{
		Use: "find QUERY...", Short: "Rank the page's elements against each query", Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, queries []string) error {
			ctx := command.Context()
			session, err := where.session(ctx)
			if err != nil {
				return err
			}
			release, err := where.open(ctx, session)
			if err != nil {
				return err
			}
			defer release()
			index, err := session.See(ctx)
			if err != nil {
				return err
			}
			current, err := session.Current(ctx)
			for i := 0; i < len(queries) && err == nil; i++ {
				err = printMatches(ctx, out, current, index, queries[i])
			}
			return err
		},
	}
	where.addFlags(command)
	return command
}

func printMatches(ctx context.Context, out *output, current *page.Page, index *find.Index, query string) error {
	result, err := index.Search(ctx, query, find.Any)
	if err != nil {
		return err
	}
	answer, lines := found{Query: query, Fits: result.Verdict != find.Nothing, Matches: []match{}}, []string{query}
	if !answer.Fits {
		lines[0] += " (nothing clearly fits)"
	}
	for _, m := range result.Matches[:min(len(result.Matches), shownMatches)] {
		// An element that has just left the page has no id, and is listed with 0.
		id, _ := current.BackendNodeID(ctx, m.Element)
		answer.Matches, lines = append(answer.Matches, match{m.Ref, m.Role, m.Name, strings.TrimPrefix(m.Title(), m.Name), id, m.Probability}), append(lines, view.Line(m.Element))
	}
	return out.print(answer, "%s", strings.Join(lines, "\n  "))
}
