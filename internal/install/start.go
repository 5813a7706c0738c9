package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"errand/internal/browser"
	"errand/internal/home"
	"errand/internal/protocol"
	"errand/internal/words"
)

const threeClicks = `Google Chrome does not load an unpacked extension by flag. Load it once, at chrome://extensions:
  1. Turn on "Developer mode".
  2. Click "Load unpacked".
  3. Choose %s
`

// profileIn is the browser profile that Start keeps, apart from the user's everyday one.
func profileIn(data string) string { return filepath.Join(data, "browser") }

// Start sets Errand up, and opens a browser with it on an address. It returns when the browser closes.
// browserArgs are passed on to the browser.
func Start(ctx context.Context, address string, browserArgs []string, out io.Writer, progress func(protocol.Download)) error {
	path, version, err := browserVersion(ctx)
	if err != nil {
		return err
	}
	installed, err := Setup(ctx, "", progress)
	if err != nil {
		return err
	}
	isHeadless := strings.Contains(strings.Join(browserArgs, " "), "--headless")
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" && !isHeadless {
		return errors.New(`Errand is set up, but there is no display to open a browser on. From a terminal, use: scripts/run do "TASK" --url URL`)
	}
	var args []string
	isBranded := strings.HasPrefix(version, "Google Chrome") && !strings.Contains(version, "for Testing")
	if isBranded {
		// The everyday profile is used, since that is where Gemini Nano and the user's sign-ins are.
		_, _ = fmt.Fprintf(out, threeClicks, installed.ExtensionDir)
	} else if args, err = ownProfile(installed); err != nil {
		return err
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	_, _ = fmt.Fprintf(out, "Opening %s on %s\nOpen the panel with Errand's toolbar button (under the puzzle piece). Ctrl+C ends this.\n", version, address)
	return runBrowser(ctx, exec.Command(path, append(append(args, browserArgs...), address)...), isBranded)
}

func ownProfile(installed Installed) ([]string, error) {
	data, err := home.Data()
	if err != nil {
		return nil, err
	}
	args := []string{"--user-data-dir=" + profileIn(data), "--load-extension=" + installed.ExtensionDir}
	for _, flag := range browser.QuietFlags {
		args = append(args, "--"+flag)
	}
	return args, register(programIn(data), []string{profileIn(data)})
}

// runBrowser never ends an everyday browser, and outlasts a command that only hands the address to one already running.
func runBrowser(ctx context.Context, command *exec.Cmd, isEveryday bool) error {
	said, err := os.CreateTemp("", "errand-browser-")
	if err != nil {
		return err
	}
	defer os.Remove(said.Name())
	defer said.Close()
	command.Stderr = said
	if isEveryday {
		ownProcessGroup(command)
	}
	if err := command.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- command.Wait() }()
	select {
	case err := <-exited:
		if err != nil && ctx.Err() == nil {
			text, _ := os.ReadFile(said.Name())
			return fmt.Errorf("the browser ended (%w): %s", err, words.Clip(string(text), 1000))
		}
		if isEveryday {
			<-ctx.Done()
		}
	case <-ctx.Done():
		if !isEveryday && command.Process.Signal(os.Interrupt) == nil {
			//nolint:errcheck // The exit status of a browser that we interrupted says nothing.
			<-exited
		}
	}
	return nil
}
