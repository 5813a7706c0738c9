package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// QuietFlags stop a browser that Errand starts from calling home.
var QuietFlags = []string{"no-first-run", "no-default-browser-check", "disable-background-networking", "disable-component-update", "disable-sync", "disable-breakpad"}

// Executable finds the browser to start: ERRAND_BROWSER, or else an installed one.
// Chromium goes first, since branded Chrome will not load an extension by flag.
func Executable() (string, error) {
	if name := os.Getenv("ERRAND_BROWSER"); name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("ERRAND_BROWSER does not name a program: %w", err)
		}
		return path, nil
	}
	for _, name := range []string{
		"chromium", "chromium-browser", "/Applications/Chromium.app/Contents/MacOS/Chromium",
		"google-chrome", "google-chrome-stable", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		filepath.Join(os.Getenv("ProgramFiles"), `Google\Chrome\Application\chrome.exe`),
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("neither Chrome nor Chromium was found. Install one, or set ERRAND_BROWSER to its program")
}

// Launch starts a browser with an empty, temporary profile.
func Launch(visible bool) (*Browser, error) {
	path, err := Executable()
	if err != nil {
		return nil, err
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.WindowSize(1280, 900), chromedp.Flag("headless", !visible),
		chromedp.Flag("disable-dev-shm-usage", true), chromedp.Flag("password-store", "basic"), chromedp.Flag("use-mock-keychain", true),
	}
	for _, flag := range QuietFlags {
		options = append(options, chromedp.Flag(flag, true))
	}
	b, err := allocate(chromedp.NewExecAllocator(context.Background(), options...))
	if err != nil {
		return nil, fmt.Errorf("%s did not start: %w", path, err)
	}
	b.current = b.firstTab
	return b, nil
}

// firstTab waits for the tab that a new browser opens.
func (b *Browser) firstTab(ctx context.Context) (string, error) {
	for {
		listed, err := cdp.Call(ctx, b.session, target.GetTargets, target.GetTargetsParams{})
		if err != nil {
			return "", explain(err)
		}
		for _, info := range listed.TargetInfos {
			if info.Type == "page" {
				return string(info.TargetID), nil
			}
		}
		time.Sleep(5 * time.Millisecond)
	}
}
