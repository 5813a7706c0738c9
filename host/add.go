package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"errand/internal/article"
	"errand/internal/embed"
	"errand/internal/vault"
)

// progressInterval keeps a long run from filling the terminal.
const progressInterval = 5 * time.Second

func addCommand(out *output) *cobra.Command {
	return &cobra.Command{
		Use: "add PATH...", Short: "Put files and folders in the vault: PDF, HTML, Markdown, text and JSON", Args: cobra.MinimumNArgs(1),
		RunE: inVault(func(ctx context.Context, v *vault.Vault, paths []string) error {
			job := adder{vault: v, out: out, stored: make(chan struct{}, 1)}
			embedding := make(chan error, 1)
			go func() { embedding <- job.embed(ctx) }()
			var err error
			for i := 0; i < len(paths) && err == nil; i++ {
				err = job.addPath(ctx, paths[i])
			}
			close(job.stored)
			if err != nil {
				return err
			}
			if err := <-embedding; err != nil {
				return fmt.Errorf("the files are stored and can be found by their words, but not yet by meaning (run this again to finish): %w", err)
			}
			if job.hasRefused {
				return errReported
			}
			return nil
		}),
	}
}

type adder struct {
	vault *vault.Vault
	out   *output
	// stored starts the embedding while later files are still being read.
	stored     chan struct{}
	hasRefused bool
}

func (job *adder) embed(ctx context.Context) (err error) {
	reported := time.Now()
	for range job.stored {
		if _, err = embed.Fetch(ctx, downloadBar()); err != nil {
			return err
		}
		err = job.vault.Drain(ctx, func(done, total int) {
			if time.Since(reported) >= progressInterval {
				reported = time.Now()
				say("Indexing by meaning: %d of %d passages", done, total)
			}
		})
	}
	return err
}

func (job *adder) refuse(err error) {
	job.hasRefused = true
	say("errand: %v", err)
}

func (job *adder) addPath(ctx context.Context, path string) error {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return job.addFile(ctx, path)
	}
	readable, others := 0, 0
	// Unlike filepath.WalkDir, this enters a folder that is given by a link.
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			job.refuse(fmt.Errorf("cannot read %s: %w", filepath.Join(path, name), cmp.Or(errors.Unwrap(err), err)))
		case name != "." && isNotTheUsers(entry.Name()):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case article.Supported(name):
			readable++
			return job.addFile(ctx, filepath.Join(path, name))
		default:
			others++
		}
		return ctx.Err()
	})
	if readable == 0 && err == nil {
		job.refuse(fmt.Errorf("%s has no PDF, HTML, Markdown, text or JSON file", path))
	} else if others > 0 {
		say("Files of other kinds passed over in %s: %d", path, others)
	}
	return err
}

// isNotTheUsers names what programs keep among a user's files.
func isNotTheUsers(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "node_modules" || name == "__MACOSX"
}

// addFile fails only if no later file could be stored either.
func (job *adder) addFile(ctx context.Context, path string) error {
	read, err := article.ReadFile(path)
	if err == nil && len(read.Text) > vault.MaxText {
		err = fmt.Errorf("cannot store %s: its text is over the limit of %d MiB: split it", path, vault.MaxText>>20)
	}
	if err != nil {
		job.refuse(err)
		return ctx.Err()
	}
	address, err := fileAddress(path)
	if err == nil {
		err = job.vault.Put(ctx, vault.Page{URL: address, Title: read.Title, Text: read.Text})
	}
	if err != nil {
		return fmt.Errorf("cannot store %s: %w", path, err)
	}
	select {
	case job.stored <- struct{}{}:
	default:
	}
	return job.out.print(map[string]string{"url": address}, "%s", address)
}

func fileAddress(path string) (string, error) {
	path, err := filepath.Abs(path)
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String(), err
}
