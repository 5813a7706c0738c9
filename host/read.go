package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/answer"
	"errand/internal/article"
	"errand/internal/embed"
	"errand/internal/modelchoice"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/vault"
)

func readCommand(out *output) *cobra.Command {
	return &cobra.Command{
		Use: "read FILE|URL", Short: "Print the article of a page, or the text of a file", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			read, err := readSource(command.Context(), args[0])
			if err != nil {
				return err
			}
			return out.print(article.Article{Title: read.Title, Text: read.Plain()}, "%s\n\n%s", read.Title, read.Text)
		},
	}
}

func readSource(ctx context.Context, source string) (article.Article, error) {
	if parsed, err := url.Parse(source); err == nil && parsed.Scheme == "file" {
		return article.ReadFile(parsed.Path)
	}
	// A mistyped "notes.md" is a missing file, and not a site in Moldova.
	_, missing := os.Stat(source)
	if address := step.Address(source); missing != nil && address != "" && (strings.Contains(source, "://") || strings.HasPrefix(source, "www.")) {
		return article.Fetch(ctx, address)
	}
	return article.ReadFile(source)
}

func askCommand(out *output) *cobra.Command {
	var source, modelName string
	command := &cobra.Command{
		Use: "ask QUESTION", Short: "Answer from your history, or from one page or file, with citations", Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			asker, err := askerWith(command.Context(), modelName)
			if err != nil {
				return err
			}
			cited, err := ask(command, asker, source, strings.Join(args, " "))
			if err != nil {
				return err
			}
			text := cited.Text + "\n"
			for i, passage := range cited.Sources {
				text += fmt.Sprintf("\n[%d] %s  %s", i+1, passage.Title, passage.URL)
			}
			if err = out.print(cited, "%s", strings.TrimSpace(text)); err == nil && !cited.Found {
				return errReported
			}
			return err
		},
	}
	command.Flags().StringVar(&source, "page", "", "ask this file or web address, and not the history")
	command.Flags().StringVar(&modelName, "model", "", "the chat model, as for errand do; with none, the best passages are quoted")
	return command
}

func askerWith(ctx context.Context, modelName string) (answer.Asker, error) {
	opened, err := openStore(ctx)
	if err != nil {
		return answer.Asker{}, err
	}
	defer opened.Close()
	settings, err := opened.Settings(ctx)
	if err != nil {
		return answer.Asker{}, err
	}
	chosen, err := modelchoice.ForCommand(modelName, settings)
	return answer.Asker{Embedder: &embed.Embedder{}, Model: chosen}, err
}

func ask(command *cobra.Command, asker answer.Asker, source, question string) (cited protocol.CitedAnswer, err error) {
	ctx := command.Context()
	if _, err := embed.Fetch(ctx, downloadBar()); err != nil {
		return cited, err
	}
	if source == "" {
		err = inVault(func(ctx context.Context, v *vault.Vault, _ []string) error {
			cited, err = asker.History(ctx, v, question)
			return err
		})(command, nil)
		return cited, err
	}
	read, err := readSource(ctx, source)
	if err != nil {
		return cited, err
	}
	return asker.Page(ctx, vault.Page{URL: source, Title: read.Title, Text: read.Text}, question)
}
