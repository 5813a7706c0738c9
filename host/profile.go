package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"errand/internal/agent"
	"errand/internal/profile"
)

func profileCommand(out *output) *cobra.Command {
	var name string
	show := func(command *cobra.Command, _ []string) error { return showProfiles(command.Context(), out, name) }
	command := &cobra.Command{Use: "profile", Short: "Show and change the details that fill forms", Args: cobra.NoArgs, RunE: show}
	command.PersistentFlags().StringVar(&name, "profile", "", "the profile, such as work (default: the first)")
	add := func(use, short string, args cobra.PositionalArgs, change func(ctx context.Context, args []string) (string, error)) {
		command.AddCommand(&cobra.Command{Use: use, Short: short, Args: args, RunE: func(command *cobra.Command, args []string) error {
			answer, err := change(command.Context(), args)
			if err != nil {
				return err
			}
			return out.print(map[string]string{"status": "done", "answer": answer}, "%s", answer)
		}})
	}
	command.AddCommand(&cobra.Command{Use: "show", Aliases: []string{"list"}, Short: "Print the profiles and facts", Args: cobra.NoArgs, RunE: show})
	add("import FILE", "Add the details in a vCard, or in JSON keyed by autocomplete tokens", cobra.ExactArgs(1), func(ctx context.Context, args []string) (string, error) {
		return importProfile(ctx, name, args[0])
	})
	add("set FIELD VALUE", "Set a field, or remember any other fact", cobra.ExactArgs(2), func(ctx context.Context, args []string) (string, error) {
		return agent.Remember(ctx, name, args[0], args[1])
	})
	add("forget FIELD", "Remove a field or a fact", cobra.ExactArgs(1), func(ctx context.Context, args []string) (string, error) {
		return agent.Remember(ctx, name, args[0], "")
	})
	add("default NAME", "Fill from this profile when none is named", cobra.ExactArgs(1), func(ctx context.Context, args []string) (string, error) {
		return "The default profile is " + args[0] + ".", profile.Update(ctx, func(book *profile.Book) error { return book.Prefer(args[0]) })
	})
	add("delete NAME", "Delete a profile", cobra.ExactArgs(1), func(ctx context.Context, args []string) (string, error) {
		return "Deleted the profile " + args[0] + ".", profile.Update(ctx, func(book *profile.Book) error { return book.Delete(args[0]) })
	})
	add("mcp on|off", "Let MCP clients fill forms from the profiles", cobra.ExactArgs(1), func(ctx context.Context, args []string) (string, error) {
		state := map[string]string{"on": "open", "off": "closed"}[args[0]]
		if state == "" {
			return "", fmt.Errorf("%q is neither on nor off", args[0])
		}
		return "The profiles are " + state + " to MCP clients.", profile.Update(ctx, func(book *profile.Book) error {
			book.OpenToMCP = state == "open"
			return nil
		})
	})
	return command
}

// readDetails stops just past the limit, so that a huge file is refused at once.
func readDetails(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, profile.MaxFile+1))
}

func importProfile(ctx context.Context, name, path string) (answer string, err error) {
	content, err := readDetails(path)
	if err != nil {
		return "", err
	}
	card, err := profile.Parse(content)
	if err != nil {
		return "", fmt.Errorf("cannot import %s: %w", path, err)
	}
	for _, reason := range card.Skipped {
		say("errand: %s", reason)
	}
	err = profile.Update(ctx, func(book *profile.Book) error {
		p, err := book.Import(name, card)
		if err == nil {
			answer = fmt.Sprintf("Imported %d fields into the %s profile, and %d other facts.", len(card.Values), p.Name, len(card.Facts))
		}
		return err
	})
	return answer, err
}

func showProfiles(ctx context.Context, out *output, name string) error {
	book, err := profile.Open(ctx)
	if err != nil {
		return err
	}
	shown := book.Profiles
	if name != "" {
		p, err := book.Profile(name)
		if err != nil {
			return err
		}
		shown = []*profile.Profile{p}
	} else if len(shown)+len(book.Facts) == 0 {
		say("There is no profile yet: run `errand profile import FILE`, or open the panel's Profile view.")
	}
	for _, p := range shown {
		text := p.Name
		for _, token := range slices.Sorted(maps.Keys(p.Values)) {
			text += fmt.Sprintf("\n  %-20s %s", token, p.Values[token])
		}
		if err := out.print(p, "%s", text); err != nil {
			return err
		}
	}
	for _, fact := range book.Facts {
		if err := out.print(fact, "%s: %s", fact.About, fact.Value); err != nil {
			return err
		}
	}
	protection, err := profile.Protection(ctx)
	say("Storage: %s.", protection)
	return err
}
