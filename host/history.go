package main

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"errand/internal/capture"
	"errand/internal/protocol"
	"errand/internal/vault"
)

type historyChange = protocol.HistoryChange

// historyVerbs turn a subcommand's argument, if it has one, into a change.
var historyVerbs = []struct {
	use, short string
	change     func(argument string) (historyChange, error)
}{
	{"on", "Remember the pages that you visit", always(historyChange{Capture: new(true)})},
	{"off", "Stop remembering pages, and keep those that are stored", always(historyChange{Capture: new(false)})},
	{"pause [TIME]", "Remember nothing for a time, such as 30m or 8h (default 1h)", pauseFor},
	{"resume", "End a pause", always(historyChange{PauseMinutes: new(0)})},
	{"block SITE", "Never remember a site, and forget its pages", siteChange(func(site string) historyChange { return historyChange{Block: site} })},
	{"unblock SITE", "Let a site be remembered again", siteChange(func(site string) historyChange { return historyChange{Unblock: site} })},
	{"keep DAYS|forever", "Forget web pages this long after they were last seen", keepFor},
	{"mcp on|off", "Let MCP clients search the history, or not", openToMCP},
}

func historyCommand(out *output) *cobra.Command {
	root := &cobra.Command{
		Use: "history", Short: "Show or change what is remembered of the pages that you visit", Args: cobra.NoArgs,
		RunE: inVault(func(ctx context.Context, v *vault.Vault, _ []string) error {
			state, err := capture.State(ctx, v)
			return printHistory(out, state, err)
		}),
	}
	for _, verb := range historyVerbs {
		most := strings.Count(verb.use, " ")
		root.AddCommand(&cobra.Command{
			Use: verb.use, Short: verb.short, Args: cobra.RangeArgs(most-strings.Count(verb.use, "["), most),
			RunE: inVault(func(ctx context.Context, v *vault.Vault, args []string) error {
				change, err := verb.change(strings.Join(args, ""))
				if err != nil {
					return err
				}
				state, err := capture.Change(ctx, v, change)
				return printHistory(out, state, err)
			}),
		})
	}
	return root
}

func always(change historyChange) func(string) (historyChange, error) {
	return func(string) (historyChange, error) { return change, nil }
}

func siteChange(change func(site string) historyChange) func(string) (historyChange, error) {
	return func(name string) (historyChange, error) {
		site, err := vault.SiteNamed(name)
		return change(site), err
	}
}

func pauseFor(text string) (historyChange, error) {
	if text == "" {
		text = "1h"
	}
	length, err := time.ParseDuration(text)
	if err != nil || length <= 0 {
		return historyChange{}, fmt.Errorf("%q is not a length of time: write it like 30m or 8h", text)
	}
	return historyChange{PauseMinutes: new(int(math.Ceil(length.Minutes())))}, nil
}

func keepFor(text string) (historyChange, error) {
	days, err := strconv.Atoi(strings.TrimSuffix(text, "d"))
	if text != "forever" && (err != nil || days < 1) {
		return historyChange{}, fmt.Errorf("%q is neither a number of days nor forever", text)
	}
	return historyChange{RetentionDays: &days}, nil
}

func openToMCP(text string) (historyChange, error) {
	if text != "on" && text != "off" {
		return historyChange{}, fmt.Errorf("%q is neither on nor off", text)
	}
	return historyChange{OpenToMCP: new(text == "on")}, nil
}

func printHistory(out *output, state protocol.HistoryState, err error) error {
	if err != nil {
		return err
	}
	text := "History is off."
	if state.Capture && state.PausedUntil > 0 {
		text = "History is paused until " + time.UnixMilli(state.PausedUntil).Format("Mon 2 Jan 15:04") + "."
	} else if state.Capture {
		text = "History is on."
	}
	text += fmt.Sprintf("\nPages and files: %d", state.Pages)
	if state.Forgotten > 0 {
		text += fmt.Sprintf(" (%d just forgotten)", state.Forgotten)
	}
	if state.RetentionDays > 0 {
		text += fmt.Sprintf("\nDays that a page is kept: %d", state.RetentionDays)
	}
	if len(state.Blocked) > 0 {
		text += "\nBlocked: " + strings.Join(state.Blocked, ", ")
	}
	if state.OpenToMCP {
		text += "\nMCP clients may search it."
	}
	return out.print(state, "%s", text)
}
