package main

import (
	"os"

	"github.com/spf13/cobra"

	"errand/examples"
	"errand/internal/install"
)

func startCommand() *cobra.Command {
	return &cobra.Command{
		Use: "start [-- BROWSER-FLAG...]", Short: "Set Errand up, and open a browser with it on the example shop",
		RunE: func(command *cobra.Command, browserArgs []string) error {
			address, stop, err := examples.Serve()
			if err != nil {
				return err
			}
			defer stop()
			return install.Start(command.Context(), address, browserArgs, os.Stderr, downloadBar())
		},
	}
}
