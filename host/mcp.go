package main

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"errand/internal/mcp"
	"errand/internal/wire"
)

func mcpCommand() *cobra.Command {
	var where place
	var sites []string
	command := &cobra.Command{
		Use: "mcp", Short: "Serve the browser tools to an MCP client on stdio", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			stdout, err := wire.ClaimStdout()
			if err != nil {
				return err
			}
			session, err := where.session(command.Context())
			if err != nil {
				return err
			}
			for _, site := range sites {
				session.Guard.TrustSite(site)
			}
			// Loaded ahead of need, but not while the first calls want the processor.
			time.AfterFunc(3*time.Second, func() { _ = session.Embedder.Load(command.Context()) })
			lease := &mcp.Lease{Session: session, Eager: !where.isUsersOwn(), Open: func(ctx context.Context) (func(), error) { return where.open(ctx, session) }}
			err = mcp.Serve(command.Context(), lease, &sdk.IOTransport{Reader: os.Stdin, Writer: stdout})
			if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
				return nil
			}
			return err
		},
	}
	where.addFlags(command)
	command.Flags().StringArrayVar(&sites, "site", nil, "let the client open any address on this site, and work there; '*' is every site")
	return command
}
