package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"errand/internal/vault"
)

func exportCommand(out *output) *cobra.Command {
	var replace bool
	command := &cobra.Command{
		Use: "export [FILE]", Short: "Write the vault as JSON lines, to a file or to stdout", Args: cobra.MaximumNArgs(1),
		RunE: inVault(func(ctx context.Context, v *vault.Vault, args []string) error {
			if len(args) == 0 || args[0] == "-" {
				_, err := v.Export(ctx, os.Stdout)
				return err
			}
			if info, err := os.Stat(args[0]); err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !replace) {
				return fmt.Errorf("%s exists: name another file, or pass --force to replace a file", args[0])
			}
			count, err := exportTo(ctx, v, args[0])
			if err != nil {
				return fmt.Errorf("cannot write %s: %w", args[0], err)
			}
			return out.print(map[string]int{"exported": count}, "Pages exported: %d", count)
		}),
	}
	command.Flags().BoolVar(&replace, "force", false, "replace the file if it exists")
	return command
}

// exportTo makes a file that is private to the user, and appears only once it is whole.
func exportTo(ctx context.Context, v *vault.Vault, path string) (int, error) {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-")
	if err != nil {
		return 0, errors.Unwrap(err)
	}
	defer os.Remove(file.Name())
	count, err := v.Export(ctx, file)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return 0, err
	}
	return count, os.Rename(file.Name(), path)
}

func importCommand(out *output) *cobra.Command {
	return &cobra.Command{
		Use: "import FILE|-", Short: "Add the pages of an export to the vault", Args: cobra.ExactArgs(1),
		RunE: inVault(func(ctx context.Context, v *vault.Vault, args []string) (err error) {
			file := os.Stdin
			if args[0] != "-" {
				if file, err = os.Open(args[0]); err != nil {
					return err
				}
				defer file.Close()
			}
			count, err := v.Import(ctx, file)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			if err := out.print(map[string]int{"imported": count}, "Pages imported: %d", count); err != nil {
				return err
			}
			return v.Drain(ctx, nil)
		}),
	}
}
