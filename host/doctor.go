package main

import (
	"github.com/spf13/cobra"

	"errand/internal/install"
)

func doctorCommand(out *output) *cobra.Command {
	var userDataDir string
	command := &cobra.Command{
		Use: "doctor", Short: "Check each part, and name the fix for what is broken", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (verdict error) {
			for _, check := range install.Doctor(command.Context(), userDataDir) {
				mark := "ok"
				if !check.OK {
					mark, verdict = "FAIL", errReported
				}
				if err := out.print(check, "%-4s  %-15s  %s", mark, check.Part, check.Detail); err != nil {
					return err
				}
			}
			return verdict
		},
	}
	command.Flags().StringVar(&userDataDir, "user-data-dir", "", "check the browser that is started with this folder")
	return command
}
