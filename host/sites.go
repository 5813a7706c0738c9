package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"errand/internal/guard"
	"errand/internal/store"
)

func sitesCommand(out *output) *cobra.Command {
	command := &cobra.Command{
		Use: "sites", Short: "List the sites that Errand may always work on", Args: cobra.NoArgs,
		RunE: withStore(func(ctx context.Context, s *store.Store, _ []string) error {
			sites, err := s.AllowedSites(ctx)
			if err == nil && len(sites) == 0 {
				say("No site is allowed yet. Errand asks before its first task on a site.")
			}
			for i := 0; i < len(sites) && err == nil; i++ {
				err = out.print(map[string]string{"site": sites[i]}, "%s", sites[i])
			}
			return err
		}),
	}
	command.AddCommand(revokeCommand(out))
	return command
}

func revokeCommand(out *output) *cobra.Command {
	return &cobra.Command{
		Use: "revoke SITE", Short: "Make Errand ask again before it works on a site", Args: cobra.ExactArgs(1),
		RunE: withStore(func(ctx context.Context, s *store.Store, args []string) error {
			sites, err := s.AllowedSites(ctx)
			if err != nil {
				return err
			}
			site := args[0]
			if !slices.Contains(sites, site) {
				site = guard.SiteNamed(site)
			}
			if !slices.Contains(sites, site) {
				return fmt.Errorf("%q is not an allowed site: `errand sites` lists them", args[0])
			}
			if err := s.RevokeSite(ctx, site); err != nil {
				return err
			}
			return out.print(map[string]string{"revoked": site}, "Errand will ask again on %s.", site)
		}),
	}
}
