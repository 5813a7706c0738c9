package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"errand/internal/embed"
	"errand/internal/home"
	"errand/internal/vault"
)

// inVault makes the body of a command that works on the vault.
func inVault(run func(ctx context.Context, v *vault.Vault, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		dir, err := home.Data()
		if err != nil {
			return err
		}
		v, err := vault.Open(command.Context(), dir, new(embed.Embedder))
		if err != nil {
			return err
		}
		defer v.Close()
		return run(command.Context(), v, args)
	}
}

// selection is the flags that choose pages by site and date.
type selection struct{ site, after, before, on string }

func (s *selection) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&s.site, "site", "", "pages of this site and its subdomains")
	flags.StringVar(&s.after, "after", "", "pages last seen on or after this date, such as 2026-03-14")
	flags.StringVar(&s.before, "before", "", "pages last seen before this date")
	flags.StringVar(&s.on, "date", "", "pages last seen in this day, month or year, such as 2026-03 or yesterday")
	command.MarkFlagsMutuallyExclusive("date", "after")
	command.MarkFlagsMutuallyExclusive("date", "before")
}

func (s *selection) filter() (filter vault.Filter, err error) {
	filter.Site = s.site
	if s.on != "" {
		filter.From, filter.To, err = vault.ParseDate(s.on, time.Now())
	}
	if s.after != "" {
		filter.From, _, err = vault.ParseDate(s.after, time.Now())
	}
	if s.before != "" && err == nil {
		filter.To, _, err = vault.ParseDate(s.before, time.Now())
	}
	if err == nil && !filter.To.IsZero() && !filter.From.Before(filter.To) {
		err = errors.New("those dates leave no time between them")
	}
	return filter, err
}

type searched struct {
	Query   string         `json:"query"`
	Results []vault.Result `json:"results"`
	Error   string         `json:"error,omitempty"`
}

func (s searched) String() string {
	if len(s.Results) == 0 {
		return cmp.Or(s.Error, fmt.Sprintf("Nothing in the vault matches %q.", s.Query))
	}
	var lines []string
	for i, r := range s.Results {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, r))
	}
	return strings.Join(lines, "\n\n")
}

func searchCommand(out *output) *cobra.Command {
	var among selection
	var limit int
	command := &cobra.Command{
		Use: "search QUERY|-", Short: "Search what you have read; - reads one query a line", Args: cobra.MinimumNArgs(1),
		RunE: inVault(func(ctx context.Context, v *vault.Vault, args []string) error {
			filter, err := among.filter()
			if err != nil {
				return err
			}
			search := func(query string) (searched, error) {
				results, err := v.SearchWithin(ctx, query, filter, limit)
				return searched{Query: query, Results: append([]vault.Result{}, results...)}, err
			}
			query := strings.Join(args, " ")
			if query == "-" {
				return searchEachLine(ctx, out, search)
			}
			if strings.TrimSpace(query) == "" && filter == (vault.Filter{}) {
				return errors.New("the query is empty")
			}
			answer, err := search(query)
			if err != nil {
				return err
			}
			return out.print(answer, "%s", answer)
		}),
	}
	among.addFlags(command)
	command.Flags().IntVarP(&limit, "results", "n", 10, "the most pages to list")
	return command
}

// searchEachLine answers every line that is not blank, a bad one with its error, so that answers stay in step with queries.
func searchEachLine(ctx context.Context, out *output, search func(string) (searched, error)) (outcome error) {
	for {
		query, err := readLine(ctx)
		switch {
		case errors.Is(err, io.EOF):
			return outcome
		case err != nil:
			return err
		case query == "":
			continue
		}
		answer, err := search(query)
		if err != nil {
			answer.Error, outcome = err.Error(), err
		}
		if err := out.print(answer, "%s\n%s\n", query, answer); err != nil {
			return err
		}
	}
}
