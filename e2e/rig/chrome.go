// Package rig starts real browsers and model servers for tests and benchmarks.
package rig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpruntime "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"errand/internal/browser"
	"errand/internal/embed"
)

// Patience bounds every wait. It is generous, since it is no test of speed.
const Patience = 40 * time.Second

const portFile = "DevToolsActivePort"

// Path returns a path in the checkout.
func Path(parts ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, parts...)...)
}

// UseBuiltRuntime points this process at the ONNX Runtime that scripts/build put in bin.
func UseBuiltRuntime() error {
	return os.Setenv("ERRAND_ONNXRUNTIME", Path("bin", embed.RuntimeName()))
}

// Eventually retries until attempt succeeds, and otherwise returns its last error.
func Eventually(attempt func() error) error {
	for deadline := time.Now().Add(Patience); ; time.Sleep(20 * time.Millisecond) {
		if err := attempt(); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

// Chrome is a running browser that can reach only this machine.
type Chrome struct {
	// Address is its DevTools address, for --cdp.
	Address string
	root    context.Context
	cancel  func()
	process *exec.Cmd
}

// StartChrome starts a browser on a profile folder. It is headless unless env sets DISPLAY.
func StartChrome(profile string, env []string, flags ...string) (*Chrome, error) {
	path, err := browser.Executable()
	if err != nil {
		return nil, err
	}
	args := []string{"--user-data-dir=" + profile, "--remote-debugging-port=0", "--window-size=1280,900", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage",
		"--password-store=basic", "--disable-popup-blocking", "--lang=en-US", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"}
	for _, flag := range browser.QuietFlags {
		args = append(args, "--"+flag)
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	if !strings.Contains(strings.Join(env, " "), "DISPLAY=") {
		args = append(args, "--headless")
	}
	_ = os.Remove(filepath.Join(profile, portFile))
	c := &Chrome{process: exec.Command(path, append(append(args, flags...), "about:blank")...), cancel: func() {}}
	c.process.Env, c.process.SysProcAttr = append(os.Environ(), env...), &syscall.SysProcAttr{Setpgid: true}
	if err := c.process.Start(); err != nil {
		return nil, err
	}
	if err = Eventually(func() error { return c.Connect(profile) }); err != nil {
		c.Close()
	}
	return c, err
}

// Connect attaches to the browser that runs on a profile folder.
func (c *Chrome) Connect(profile string) error {
	content, err := os.ReadFile(filepath.Join(profile, portFile))
	port, _, isWhole := strings.Cut(string(content), "\n")
	if err != nil || !isWhole {
		return fmt.Errorf("the browser wrote no port: %w", err)
	}
	c.Address = "http://127.0.0.1:" + port
	var allocator context.Context
	allocator, c.cancel = remote.NewAllocator(context.Background(), c.Address)
	c.root, _ = chromedp.NewContext(allocator, chromedp.WithBrowserOption(chromedp.WithBrowserLogf(func(string, ...any) {})))
	_, err = chromedp.Targets(c.root)
	return err
}

// Close ends the browser, and its hosts with it.
func (c *Chrome) Close() {
	_ = syscall.Kill(-c.process.Process.Pid, syscall.SIGKILL)
	_ = c.process.Wait()
	c.cancel()
}

// Pid is the browser's process id.
func (c *Chrome) Pid() int { return c.process.Process.Pid }

// Call sends a command to the browser itself.
func (c *Chrome) Call(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(c.root, Patience)
	defer cancel()
	return chromedp.FromContext(c.root).Browser.Call(ctx, method, params, result)
}

// Targets lists the targets of a type whose address holds a text.
func (c *Chrome) Targets(kind, inURL string) (ids []target.ID) {
	var listed target.GetTargetsResult
	_ = c.Call(target.GetTargets.Method, map[string]any{"filter": []any{map[string]string{"type": kind}}}, &listed)
	for _, info := range listed.TargetInfos {
		if strings.Contains(info.URL, inURL) {
			ids = append(ids, info.TargetID)
		}
	}
	return ids
}

// Page is the rig's own session on a page.
type Page struct {
	ID     target.ID
	chrome *Chrome
	ctx    context.Context
	// Detach ends the session and leaves the page open.
	Detach func()
}

// Attach opens a session on a page.
func (c *Chrome) Attach(id target.ID) (*Page, error) {
	p := &Page{ID: id, chrome: c}
	p.ctx, p.Detach = chromedp.NewContext(c.root, chromedp.WithTargetID(id), chromedp.WithDetachOnCancel(), chromedp.WithRuntimeDisabled())
	if err := chromedp.Do(p.ctx); err != nil {
		return nil, err
	}
	// Left on, these would slow whichever tool a benchmark times.
	return p, errors.Join(p.Call("Network.disable", nil, nil), p.Call("CSS.disable", nil, nil), p.Call("DOM.disable", nil, nil), p.Call("Log.disable", nil, nil))
}

// NewTab opens a tab in front, and waits for its page.
func (c *Chrome) NewTab(address string) (*Page, error) {
	var created target.CreateTargetResult
	if err := c.Call(target.CreateTarget.Method, map[string]string{"url": "about:blank"}, &created); err != nil {
		return nil, err
	}
	p, err := c.Attach(created.TargetID)
	if err == nil && address != "" {
		err = p.Open(address)
	}
	return p, err
}

// Open loads an address.
func (p *Page) Open(address string) error {
	if err := p.Call("Page.navigate", map[string]string{"url": address}, nil); err != nil {
		return err
	}
	return p.Until(`document.readyState === "complete"`)
}

// Close closes the page.
func (p *Page) Close() {
	p.Detach()
	_ = p.chrome.Call(target.CloseTarget.Method, target.CloseTargetParams{TargetID: p.ID}, nil)
}

// Session is for typed commands.
func (p *Page) Session() cdp.Session { return chromedp.FromContext(p.ctx).Target }

// Call sends a command to the page.
func (p *Page) Call(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(p.ctx, 2*Patience)
	defer cancel()
	return p.Session().Call(ctx, method, params, result)
}

// Eval runs an expression as if from a user's gesture, and awaits its value.
func Eval[T any](p *Page, expression string) (T, error) {
	var evaluated struct {
		Result struct {
			Value T `json:"value"`
		} `json:"result"`
		Exception *cdpruntime.ExceptionDetails `json:"exceptionDetails"`
	}
	err := p.Call(cdpruntime.Evaluate.Method, map[string]any{"expression": expression, "returnByValue": true, "awaitPromise": true, "userGesture": true}, &evaluated)
	if evaluated.Exception != nil {
		err = fmt.Errorf("%s: %s", expression, evaluated.Exception.Exception.Description)
	}
	return evaluated.Result.Value, err
}

// Until waits for an expression to be truthy.
func (p *Page) Until(expression string) error {
	return Eventually(func() error {
		holds, err := Eval[bool](p, "Promise.resolve("+expression+").then(Boolean)")
		if err == nil && !holds {
			text, _ := Eval[string](p, "document.body.innerText.slice(-500)")
			err = fmt.Errorf("never true: %s\nThe page ends with:\n%s", expression, text)
		}
		return err
	})
}
