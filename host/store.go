package main

import (
	"context"

	"github.com/spf13/cobra"

	"errand/internal/home"
	"errand/internal/store"
)

func openStore(ctx context.Context) (*store.Store, error) {
	dir, err := home.Data()
	if err != nil {
		return nil, err
	}
	return store.Open(ctx, dir)
}

// withStore makes the body of a command that needs only the user's data.
func withStore(run func(ctx context.Context, s *store.Store, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		s, err := openStore(command.Context())
		if err != nil {
			return err
		}
		defer s.Close()
		return run(command.Context(), s, args)
	}
}
