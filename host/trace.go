package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"errand/internal/guard"
	"errand/internal/store"
	"errand/internal/trace"
)

func traceCommand(out *output) *cobra.Command {
	var withPrompts bool
	command := &cobra.Command{
		Use: "trace [ID|last]", Short: "Show what a task did, and who decided each step", Args: cobra.MaximumNArgs(1),
		RunE: withStore(func(ctx context.Context, s *store.Store, args []string) (err error) {
			id := trace.Last
			if len(args) > 0 && args[0] != "last" {
				if id, err = strconv.ParseInt(args[0], 10, 64); err != nil || id < 1 {
					return fmt.Errorf("%q is not a trace's number, last, list or clear", args[0])
				}
			}
			loaded, err := trace.Load(ctx, s, id)
			if err != nil {
				return err
			}
			return out.print(loaded, "%s", loaded.Text(withPrompts))
		}),
	}
	command.Flags().BoolVar(&withPrompts, "prompts", false, "also show what the model was told")
	command.AddCommand(listTracesCommand(out), clearTracesCommand(out))
	return command
}

func listTracesCommand(out *output) *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the traces, newest first", Args: cobra.NoArgs,
		RunE: withStore(func(ctx context.Context, s *store.Store, _ []string) error {
			traces, err := trace.List(ctx, s)
			if err == nil && len(traces) == 0 {
				say("There are no traces.")
			}
			for i := 0; i < len(traces) && err == nil; i++ {
				err = out.print(traces[i], "%s", traces[i].Line())
			}
			return err
		}),
	}
}

func clearTracesCommand(out *output) *cobra.Command {
	return &cobra.Command{
		Use: "clear [SITE]", Short: "Erase all traces, or those that touched a site", Args: cobra.MaximumNArgs(1),
		RunE: withStore(func(ctx context.Context, s *store.Store, args []string) error {
			site := ""
			if len(args) > 0 {
				if site = guard.SiteNamed(args[0]); site == "" {
					return errors.New("that names no site. To erase all traces, leave the site out")
				}
			}
			count, err := s.ForgetTraces(ctx, site)
			if err != nil {
				return err
			}
			return out.print(map[string]int64{"erased": count}, "Traces erased: %d", count)
		}),
	}
}
