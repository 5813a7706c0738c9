package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"errand/internal/capture"
	"errand/internal/guard"
	"errand/internal/vault"
)

func forgetCommand(out *output) *cobra.Command {
	var among selection
	var page string
	var all bool
	command := &cobra.Command{
		Use: "forget [URL|PATH]...", Short: "Erase pages from the vault, by address, site or date",
		PreRunE: func(command *cobra.Command, args []string) (err error) {
			// An unset shell variable must not widen what is erased.
			command.Flags().Visit(func(flag *pflag.Flag) {
				if strings.TrimSpace(flag.Value.String()) == "" {
					err = errors.New("--" + flag.Name + " is empty")
				}
			})
			if slices.Contains(args, "") {
				return errors.New("an address is empty")
			}
			if all && (len(args) > 0 || page != "" || among != selection{}) {
				return errors.New("--all stands alone: leave it out to forget only some pages")
			}
			return err
		},
		RunE: inVault(func(ctx context.Context, v *vault.Vault, pages []string) error {
			filter, err := among.filter()
			if err != nil {
				return err
			}
			if page != "" {
				pages = append(pages, page)
			}
			scope := vault.Scope{Site: filter.Site, From: filter.From, To: filter.To, All: all}
			for _, name := range pages {
				scope.URLs = append(scope.URLs, spellings(name)...)
				if folder, err := fileAddress(name); err == nil {
					scope.Folders = append(scope.Folders, folder+"/")
				}
			}
			count, err := v.Forget(ctx, scope)
			if err != nil {
				return err
			}
			var traces int64
			if all || among.site != "" && len(pages) == 0 && among == (selection{site: among.site}) {
				if traces, err = forgetTraces(ctx, among.site); err != nil {
					return err
				}
			}
			return out.print(map[string]int64{"forgotten": int64(count), "traces": traces}, "Pages forgotten: %d. Traces erased: %d.", count, traces)
		}),
	}
	among.addFlags(command)
	command.Flags().StringVar(&page, "url", "", "this page or file")
	command.Flags().BoolVar(&all, "all", false, "every page, file and trace")
	return command
}

// spellings are the addresses under which a page that the user names may be stored.
func spellings(name string) []string {
	addresses := []string{name}
	if !strings.Contains(name, "://") {
		file, _ := fileAddress(name)
		addresses = []string{file, "https://" + name, "http://" + name}
	}
	for _, address := range addresses {
		stored := capture.Address(address)
		addresses = append(addresses, stored, stored+"/", strings.TrimSuffix(stored, "/"))
	}
	return addresses
}

// forgetTraces erases all traces if the site is empty.
func forgetTraces(ctx context.Context, site string) (int64, error) {
	s, err := openStore(ctx)
	if err != nil {
		return 0, err
	}
	defer s.Close()
	if site != "" {
		if site = guard.SiteNamed(strings.TrimPrefix(site, "*.")); site == "" {
			return 0, nil
		}
	}
	return s.ForgetTraces(ctx, site)
}
