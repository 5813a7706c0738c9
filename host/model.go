package main

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/catalogue"
	"errand/internal/checkup"
	"errand/internal/model"
	"errand/internal/modelchoice"
	"errand/internal/protocol"
	"errand/internal/store"
)

// modelHelp describes --model.
const modelHelp = "none, a name from errand model list, a GGUF file, or a server's /v1 address (default: the chosen model, else none)"

func modelCommand(out *output) *cobra.Command {
	command := &cobra.Command{Use: "model", Short: "List, download, choose and check chat models", Args: cobra.NoArgs, RunE: listModels(out)}
	list := &cobra.Command{Use: "list", Short: "Show the catalogue", Args: cobra.NoArgs, RunE: listModels(out)}
	command.AddCommand(list, pullModelCommand(out), useModelCommand(out), removeModelCommand(out), findModelCommand(out), checkModelCommand(out))
	return command
}

// namedModel is the model that --model names or, if it is empty, the chosen one. It is nil for none.
func namedModel(ctx context.Context, s *store.Store, name string) (model.Opener, error) {
	settings, err := s.Settings(ctx)
	if err != nil {
		return nil, err
	}
	return modelchoice.ForCommand(name, settings)
}

func listModels(out *output) func(*cobra.Command, []string) error {
	const row = "%-14s %8s %8s %7v  %s"
	return func(*cobra.Command, []string) error {
		models, err := modelchoice.Describe(protocol.Settings{})
		if err == nil && !out.json {
			err = out.print(nil, row, "NAME", "DOWNLOAD", "MEMORY", "WINDOW", "NOTES")
		}
		for _, m := range models.Catalogue {
			err = errors.Join(err, out.print(m, row, m.Name, catalogue.Bytes(m.Size), catalogue.Bytes(m.Memory), m.Window, modelNotes(m)))
		}
		return err
	}
}

func modelNotes(m protocol.CatalogueModel) string {
	var notes []string
	for _, note := range []struct {
		applies bool
		text    string
	}{
		{m.InUse, "in use"}, {m.Installed, "installed"}, {m.Partial > 0, catalogue.Bytes(m.Partial) + " downloaded"}, {m.Recommended, "recommended"},
		{m.Reasons, "reasons"}, {m.CallsTools, "calls tools"}, {!m.FitsBrowser, "needs llama.cpp"}, {!m.Tested, "not yet run with Errand"},
	} {
		if note.applies {
			notes = append(notes, note.text)
		}
	}
	return strings.Join(notes, ", ")
}

func pullModelCommand(out *output) *cobra.Command {
	return &cobra.Command{
		Use: "pull NAME", Short: "Download a model of the catalogue, or go on with its download", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			entry, err := catalogue.Named(args[0])
			if err == nil {
				err = entry.Pull(command.Context(), downloadBar())
			}
			if err != nil {
				return err
			}
			entry.Installed, entry.Partial = true, 0
			return out.print(entry.CatalogueModel, "%s is in %s. `errand model use %s` chooses it.", entry.Title, entry.Path, entry.Name)
		},
	}
}

func useModelCommand(out *output) *cobra.Command {
	var choice protocol.ModelChoice
	var isRemote bool
	command := &cobra.Command{
		Use: "use NAME|FILE|ADDRESS|nano|none", Short: "Choose the model for the panel and the terminal", Args: cobra.ExactArgs(1),
		RunE: withStore(func(ctx context.Context, s *store.Store, args []string) error {
			choice.Model = args[0]
			if address, err := url.Parse(choice.Model); err == nil && isRemote {
				choice.RemoteHost = address.Hostname()
			}
			if err := modelchoice.Use(ctx, s, choice); err != nil {
				return err
			}
			settings, err := s.Settings(ctx)
			if err != nil {
				return err
			}
			how, err := modelchoice.Diagnose(ctx, settings)
			if err != nil {
				return err
			}
			return out.print(choice, "Chosen: %s.", how)
		}),
	}
	command.Flags().BoolVar(&choice.Think, "think", false, "let a model that reasons think before each step")
	command.Flags().BoolVar(&choice.InBrowser, "in-browser", false, "have the panel run a GGUF model itself, even where llama.cpp is installed")
	command.Flags().BoolVar(&isRemote, "remote", false, "allow a server on another machine, to which your pages are then sent")
	return command
}

func removeModelCommand(out *output) *cobra.Command {
	return &cobra.Command{
		Use: "remove NAME", Short: "Delete a downloaded model", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			entry, err := modelchoice.Remove(args[0])
			if err != nil {
				return err
			}
			return out.print(map[string]string{"removed": entry.Name}, "Removed %s.", entry.Title)
		},
	}
}

func findModelCommand(out *output) *cobra.Command {
	return &cobra.Command{
		Use: "find [HOST[:PORT]]", Short: "Look for llama-server, Ollama and LM Studio, on this machine unless you name another", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			found, err := model.Find(command.Context(), strings.Join(args, ""))
			for _, m := range found {
				err = errors.Join(err, out.print(m, "%s  (%s on %s)", m.Address, m.Name, m.Server))
			}
			return err
		},
	}
}

func checkModelCommand(out *output) *cobra.Command {
	var name string
	command := &cobra.Command{
		Use: "check", Short: "Give the model a few steps with known answers, and print a report", Args: cobra.NoArgs,
		RunE: withStore(func(ctx context.Context, s *store.Store, _ []string) error {
			open, err := namedModel(ctx, s, name)
			if err != nil {
				return err
			}
			if !checkup.Run(ctx, open, func(line string) { _ = out.print(map[string]string{"line": line}, "%s", line) }) {
				return errReported
			}
			return nil
		}),
	}
	command.Flags().StringVar(&name, "model", "", modelHelp)
	return command
}
