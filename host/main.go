// Command errand is Errand's native-messaging host and its command line.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"errand/internal/agent"
	"errand/internal/words"
	"errand/manifest"
)

// errReported makes the exit status 1 for a command that has already said why.
var errReported = errors.New("reported")

func main() {
	if err := run(); err != nil {
		if !errors.Is(err, errReported) {
			fmt.Fprintln(os.Stderr, "errand:", words.Printable(agent.Sentence(err)))
		}
		os.Exit(1)
	}
}

func run() error {
	// Chrome starts a host with the extension's origin as its argument.
	if len(os.Args) > 1 && strings.HasPrefix(os.Args[1], "chrome-extension://") {
		return serveExtension()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := &cobra.Command{
		Use: "errand", Short: "Does what you type in a browser tab, on your own machine", Version: manifest.Version(),
		SilenceUsage: true, SilenceErrors: true,
	}
	out := &output{}
	root.PersistentFlags().BoolVar(&out.json, "json", false, "print one JSON object a line")
	root.AddCommand(
		setupCommand(out), startCommand(), doctorCommand(out), doCommand(out), findCommand(out), mcpCommand(), traceCommand(out), sitesCommand(out),
		fillCommand(out), profileCommand(out), playbookCommand(out), modelCommand(out),
		addCommand(out), searchCommand(out), readCommand(out), askCommand(out), historyCommand(out), forgetCommand(out), exportCommand(out), importCommand(out),
	)
	return root.ExecuteContext(ctx)
}
