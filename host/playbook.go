package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/playbook"
	"errand/internal/store"
	"errand/internal/trace"
)

func playbookCommand(out *output) *cobra.Command {
	list := withFolder(func(_ context.Context, folder playbook.Folder, _ []string) error {
		_, entries, err := folder.List()
		if err == nil && len(entries) == 0 {
			say("No playbook is saved yet. `errand playbook save NAME` keeps the last task as one.")
		}
		for _, entry := range entries {
			var inputs []string
			for _, input := range entry.Inputs {
				inputs = append(inputs, input.Name)
			}
			err = cmp.Or(err, out.print(entry, "%s(%s)  %s", entry.Name, strings.Join(inputs, ", "), cmp.Or(entry.Problem, entry.Description)))
		}
		return err
	})
	command := &cobra.Command{Use: "playbook", Short: "Save, record and replay tasks, without a model", Args: cobra.NoArgs, RunE: list}
	command.AddCommand(
		&cobra.Command{Use: "list", Short: "List the saved playbooks", Args: cobra.NoArgs, RunE: list},
		playbookRunCommand(out), playbookRecordCommand(out), playbookSaveCommand(out), playbookImportCommand(out),
		&cobra.Command{Use: "show NAME", Short: "Print a playbook", Args: cobra.ExactArgs(1), RunE: withFolder(out.showPlaybook)},
		&cobra.Command{Use: "export NAME [FILE]", Short: "Write a playbook to a new file, or print it", Args: cobra.RangeArgs(1, 2), RunE: withFolder(out.showPlaybook)},
		&cobra.Command{Use: "edit NAME", Short: "Change a playbook in $VISUAL or $EDITOR", Args: cobra.ExactArgs(1), RunE: withFolder(out.editPlaybook)},
		&cobra.Command{Use: "delete NAME", Short: "Delete a playbook", Args: cobra.ExactArgs(1), RunE: withFolder(func(_ context.Context, folder playbook.Folder, args []string) error {
			if err := folder.Delete(args[0]); err != nil {
				return err
			}
			return out.print(map[string]string{"deleted": args[0]}, "Deleted %s.", args[0])
		})},
	)
	return command
}

func withFolder(run func(context.Context, playbook.Folder, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		folder, err := playbook.Saved()
		if err != nil {
			return err
		}
		return run(command.Context(), folder, args)
	}
}

func (o *output) showPlaybook(_ context.Context, folder playbook.Folder, args []string) error {
	text, err := folder.Text(args[0])
	if err != nil {
		return err
	}
	if len(args) == 1 {
		return o.print(map[string]string{"name": args[0], "yaml": string(text)}, "%s", strings.TrimSuffix(string(text), "\n"))
	}
	file, err := os.OpenFile(args[1], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if _, err = file.Write(text); errors.Join(err, file.Close()) != nil {
		return cmp.Or(err, io.ErrShortWrite)
	}
	return o.print(map[string]string{"name": args[0], "file": args[1]}, "Wrote %s.", args[1])
}

func (o *output) savePlaybook(folder playbook.Folder, text []byte, replaces string) error {
	p, err := folder.Save(text, replaces)
	if err != nil {
		return err
	}
	saved := map[string]any{"name": p.Name, "inputs": append([]string{}, p.Inputs...), "steps": len(p.Steps)}
	return o.print(saved, "Saved the playbook %s. Its inputs: %s.", p.Name, cmp.Or(strings.Join(p.Inputs, ", "), "none"))
}

func (o *output) importPlaybook(folder playbook.Folder, path, replaces string) error {
	text, err := playbook.ReadFile(path)
	if err != nil {
		return err
	}
	if err := o.savePlaybook(folder, text, replaces); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// replaceFlag gives what Folder.Save may replace.
func replaceFlag(command *cobra.Command) func() string {
	isSet := command.Flags().Bool("replace", false, "take the place of a playbook with the same name")
	return func() string { return map[bool]string{true: "*"}[*isSet] }
}

func playbookImportCommand(out *output) *cobra.Command {
	command := &cobra.Command{Use: "import FILE", Short: "Add a playbook from a YAML file", Args: cobra.ExactArgs(1)}
	replaces := replaceFlag(command)
	command.RunE = withFolder(func(_ context.Context, folder playbook.Folder, args []string) error {
		return out.importPlaybook(folder, args[0], replaces())
	})
	return command
}

func playbookSaveCommand(out *output) *cobra.Command {
	command := &cobra.Command{Use: "save NAME|FILE", Short: "Keep the last task as a playbook, or add one from a file", Args: cobra.ExactArgs(1)}
	replaces, id := replaceFlag(command), command.Flags().Int64("trace", trace.Last, "save the task that left this trace (default: the last)")
	command.RunE = withStore(func(ctx context.Context, s *store.Store, args []string) error {
		folder, err := playbook.Saved()
		if err != nil {
			return err
		}
		if isPath(args[0]) {
			return out.importPlaybook(folder, args[0], replaces())
		}
		text, err := trace.Draft(ctx, s, *id, args[0])
		if err != nil {
			return err
		}
		return out.savePlaybook(folder, text, replaces())
	})
	return command
}

// isPath tells a file from a playbook's name, which has neither dot nor slash.
func isPath(arg string) bool { return strings.ContainsAny(arg, `./\`) }

// editPlaybook works on a copy, which is left for the user if it cannot be saved.
func (o *output) editPlaybook(ctx context.Context, folder playbook.Folder, args []string) error {
	text, err := folder.Text(args[0])
	if err != nil {
		return err
	}
	editor := strings.Fields(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	if len(editor) == 0 {
		return errors.New("no editor is set. Set EDITOR, or edit the playbook in the panel")
	}
	dir, err := os.MkdirTemp("", "errand-")
	if err != nil {
		return err
	}
	path := filepath.Join(dir, args[0]+".yaml")
	editing := exec.CommandContext(ctx, editor[0], append(editor[1:], path)...)
	editing.Stdin, editing.Stdout, editing.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err = os.WriteFile(path, text, 0o600); err == nil {
		err = editing.Run()
	}
	if err == nil {
		err = o.importPlaybook(folder, path, args[0])
	}
	if err != nil {
		return fmt.Errorf("%w\nThe playbook is unchanged. Mend your copy, and run `errand playbook import --replace %s`", err, path)
	}
	return os.RemoveAll(dir)
}
