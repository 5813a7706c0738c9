package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/e2e/rig"
)

// pickLink names a link that is unique by its text, and keeps clicks from leaving the page. Every tool gets the same one.
// It is left in view, since agent-browser does not scroll before a click.
const pickLink = `(() => {
	addEventListener("click", event => { event.preventDefault(); globalThis.hit = event.target.closest("a") === globalThis.wanted }, true);
	const links = [...document.querySelectorAll("a[href]")], text = link => link.textContent.trim();
	const isPlain = link => /^\p{L}[\p{L} ]{7,59}$/u.test(text(link)) && link.getClientRects().length === 1 && !link.querySelector("img, svg") && !link.ariaLabel && !link.closest("[aria-hidden], [role=menuitem], [role=button]") && link.checkVisibility({visibilityProperty: true});
	const isReachable = link => (link.scrollIntoView({block: "center", behavior: "instant"}), (box => document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)?.closest("a") === link)(link.getBoundingClientRect()));
	const unique = links.filter(link => isPlain(link) && links.filter(other => text(other).toLowerCase().includes(text(link).toLowerCase())).length === 1 && isReachable(link));
	globalThis.wanted = unique[unique.length >> 1];
	return wanted && isReachable(wanted) ? text(wanted) : "";
})()`

// contender finds a link by its name and clicks it, in its own browser.
type contender struct {
	name         string
	findAndClick func(link string) error
	*bay
	stop  func()
	times []time.Duration
}

func mcpCaller(ctx context.Context, command *exec.Cmd) (call func(name string, args map[string]any) (string, error), stop func(), err error) {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "bench"}, nil).Connect(ctx, &sdk.CommandTransport{Command: command}, nil)
	if err != nil {
		return nil, nil, err
	}
	return func(name string, args map[string]any) (string, error) {
		result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: args})
		if err != nil {
			return "", err
		}
		text := result.Content[0].(*sdk.TextContent).Text
		if result.IsError {
			return "", errors.New(text)
		}
		return text, nil
	}, func() { _ = session.Close() }, nil
}

func refIn(text, pattern string) string {
	if found := regexp.MustCompile(pattern).FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return ""
}

func (l *lab) errand(ctx context.Context, c *contender) error {
	command := exec.Command(rig.Path("bin", "errand"), "mcp", "--cdp", c.Address, "--yes")
	command.Env, command.Stderr = append(os.Environ(), "ERRAND_HOME="+l.dir), os.Stderr
	call, stop, err := mcpCaller(ctx, command)
	c.stop, c.findAndClick = stop, func(link string) error {
		found, err := call("find", map[string]any{"query": link})
		if err == nil {
			_, err = call("click", map[string]any{"ref": refIn(found, `\[(\d+)\]`)})
		}
		return err
	}
	return err
}

func (l *lab) playwright(ctx context.Context, c *contender) error {
	command := exec.Command("node", rig.Path("bench", "peers", "node_modules", "@playwright", "mcp", "cli.js"), "--cdp-endpoint", c.Address, "--timeout-settle", "0", "--snapshot-mode", "none")
	command.Dir = l.dir
	call, stop, err := mcpCaller(ctx, command)
	c.stop, c.findAndClick = stop, func(link string) error {
		found, err := call("browser_find", map[string]any{"text": link})
		if err == nil {
			_, err = call("browser_click", map[string]any{"target": refIn(found, `(?i)link "`+link+`"[^\n]*?\[ref=(\w+)\]`)})
		}
		return err
	}
	return err
}

// agentBrowser is driven through its native program and warm daemon, with no Node wrapper, since it has no MCP server.
// It can find in two ways: by a snapshot of the page, or in the same command as the click.
func (l *lab) agentBrowser(c *contender, bySnapshot bool) error {
	program := rig.Path("bench", "peers", "node_modules", "agent-browser", "bin", "agent-browser-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
	run := func(args ...string) (string, error) {
		command := exec.Command(program, append([]string{"--cdp", c.Address[strings.LastIndex(c.Address, ":")+1:]}, args...)...)
		command.Env = append(os.Environ(), "AGENT_BROWSER_SOCKET_DIR="+l.dir, fmt.Sprint("AGENT_BROWSER_SESSION=", bySnapshot))
		out, err := command.CombinedOutput()
		if err != nil {
			err = fmt.Errorf("%w: %s", err, out)
		}
		return string(out), err
	}
	c.stop, c.findAndClick = func() { _, _ = run("close") }, func(link string) error {
		if !bySnapshot {
			_, err := run("find", "text", link, "click")
			return err
		}
		found, err := run("snapshot", "-i")
		if err == nil {
			_, err = run("click", "@"+refIn(found, `(?i)link "`+link+`\s*"[^\n]*?ref=(\w+)`))
		}
		return err
	}
	return os.Chmod(program, 0o755)
}

func (l *lab) enter(ctx context.Context, name string, start func(context.Context, *contender) error) (c *contender, err error) {
	c = &contender{name: name}
	if c.bay, err = l.newBay(); err != nil {
		return nil, err
	}
	if err := start(ctx, c); err != nil {
		c.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return c, nil
}

func (c *contender) leave() {
	c.stop()
	c.Close()
}

// time loads a page afresh, and times one find and click that the page confirms. It returns 0 for a page with no suitable link.
func (c *contender) time(page string) (time.Duration, error) {
	if err := c.open(page); err != nil {
		return 0, err
	}
	link, err := rig.Eval[string](c.tab, pickLink)
	if err != nil || link == "" {
		return 0, err
	}
	time.Sleep(*settle)
	start := time.Now()
	if err := c.findAndClick(link); err != nil {
		return 0, fmt.Errorf("%q: %w", link, err)
	}
	took := time.Since(start)
	if hit, _ := rig.Eval[bool](c.tab, "globalThis.hit === true"); !hit {
		return 0, fmt.Errorf("%q was not clicked", link)
	}
	return took, nil
}

func benchSpeed(ctx context.Context, l *lab) error {
	var all []*contender
	for _, entry := range []struct {
		name  string
		start func(context.Context, *contender) error
	}{
		{"Errand", l.errand}, {"Playwright MCP", l.playwright},
		{"agent-browser, snapshot", func(_ context.Context, c *contender) error { return l.agentBrowser(c, true) }},
		{"agent-browser, find", func(_ context.Context, c *contender) error { return l.agentBrowser(c, false) }},
	} {
		c, err := l.enter(ctx, entry.name, entry.start)
		if err != nil {
			return err
		}
		defer c.leave()
		// Starting up is not what is measured.
		if _, err := c.time("?elements=300"); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		all = append(all, c)
	}
	for _, page := range articles(*offset) {
		for _, c := range all {
			took, err := c.time(page)
			if took > 0 {
				c.times = append(c.times, took)
			}
			if err != nil || *verbose {
				fmt.Printf("%.16s %-24s %v %v\n", page, c.name, took.Round(100*time.Microsecond), err)
			}
		}
	}
	for _, c := range all {
		fmt.Printf("%-24s median %v over %d pages\n", c.name, median(c.times), len(c.times))
	}
	return nil
}

// writeOrders writes a table of about a number of elements.
func writeOrders(w io.Writer, elements int) {
	fmt.Fprint(w, "<!doctype html><title>Orders</title><table>")
	for row := range elements / 6 {
		name := strings.Map(func(digit rune) rune { return 'a' + digit - '0' }, strconv.Itoa(row+100_000))
		if row == elements/8 {
			name = `<a href="https://example.com/returns">Return a parcel</a>`
		}
		fmt.Fprintf(w, `<tr><td>Order %s<td><a href="/%d">Invoice %d</a><td><button>Edit</button>`, name, row, row)
	}
}

func benchScale(ctx context.Context, l *lab) error {
	c, err := l.enter(ctx, "Errand", l.errand)
	if err != nil {
		return err
	}
	defer c.leave()
	var medians []time.Duration
	for _, elements := range []int{3000, 30_000} {
		var times []time.Duration
		for range 7 {
			took, err := c.time(fmt.Sprint("?elements=", elements))
			if err != nil {
				return err
			}
			times = append(times, took)
		}
		medians = append(medians, median(times))
		fmt.Printf("%6d elements: median %v\n", elements, median(times))
	}
	fmt.Printf("ratio %.1f\n", float64(medians[1])/float64(medians[0]))
	return nil
}
