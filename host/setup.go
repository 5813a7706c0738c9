package main

import (
	"github.com/spf13/cobra"

	"errand/internal/install"
)

func setupCommand(out *output) *cobra.Command {
	var userDataDir string
	command := &cobra.Command{
		Use: "setup", Short: "Install the extension's files and its host, and fetch the embedding model", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			installed, err := install.Setup(command.Context(), userDataDir, downloadBar())
			if err != nil {
				return err
			}
			return out.print(installed, "Errand is set up. At chrome://extensions, turn on \"Developer mode\", click \"Load unpacked\" and choose\n%s", installed.ExtensionDir)
		},
	}
	command.Flags().StringVar(&userDataDir, "user-data-dir", "", "register the host for a browser that is started with this folder")
	return command
}
