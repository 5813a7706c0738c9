package main

import (
	"context"
	"fmt"
	"net/url"
	"os"

	"github.com/spf13/cobra"

	"errand/internal/browser"
	"errand/internal/embed"
	"errand/internal/guard"
	"errand/internal/serve"
	"errand/internal/step"
	"errand/internal/store"
	"errand/internal/tool"
)

// place is the flags that say which browser a command works in, and what it may do there.
type place struct {
	url, cdp  string
	show, yes bool
	// incognito is learned on connecting.
	incognito bool
}

func (p *place) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&p.url, "url", "", "start a browser on this address or file")
	flags.StringVar(&p.cdp, "cdp", "", "work in the current tab of the browser at this DevTools address")
	flags.BoolVar(&p.show, "show", false, "with --url, show the browser's window")
	flags.BoolVar(&p.yes, "yes", false, "answer yes to approvals")
}

func (p *place) isUsersOwn() bool { return p.url == "" && p.cdp == "" }

// session is not yet bound to a browser.
func (p *place) session(ctx context.Context) (*tool.Session, error) {
	opened, err := openStore(ctx)
	if err != nil {
		return nil, err
	}
	// Words settle most steps, so a command goes ahead without the model. One that needs it says why it is missing.
	if _, err := embed.Fetch(ctx, downloadBar()); err != nil {
		say("errand: %v", err)
	}
	return &tool.Session{Embedder: &embed.Embedder{}, Guard: p.guard(opened)}, nil
}

// guard holds no approval yet, but for the site that --url names.
func (p *place) guard(opened *store.Store) *guard.Guard {
	g := &guard.Guard{Yes: p.yes, Store: opened, Ask: terminalAsker()}
	if address, _ := p.address(); address != "" {
		g.Trust(address)
	}
	return g
}

// open binds a session to its browser, and loads the address that --url gives.
func (p *place) open(ctx context.Context, session *tool.Session) (release func(), err error) {
	address, err := p.address()
	if err != nil {
		return nil, err
	}
	b, release, err := p.connect(ctx)
	if err != nil {
		return nil, err
	}
	session.Rebind(b)
	if address != "" {
		if _, err := session.Do(ctx, step.Step{Action: step.Open, Value: address}, tool.Options{ByUser: true, Settle: true}); err != nil {
			release()
			return nil, err
		}
	}
	return release, nil
}

func (p *place) connect(ctx context.Context) (b *browser.Browser, release func(), err error) {
	hangUp := func() {}
	switch {
	case p.cdp != "":
		b, err = browser.Connect(ctx, p.cdp)
	case p.url != "":
		b, err = browser.Launch(p.show)
	default:
		var loan *serve.Loan
		if loan, err = serve.Borrow(ctx); err == nil {
			hangUp, p.incognito = loan.HangUp, loan.Incognito
			b, err = loan.Open()
		}
	}
	return b, func() { b.Close(); hangUp() }, err
}

func (p *place) address() (string, error) {
	if _, err := os.Stat(p.url); err == nil {
		return fileAddress(p.url)
	}
	if parsed, err := url.Parse(p.url); err == nil && parsed.Scheme == "chrome" {
		return "", browser.ErrRestricted
	}
	if p.url != "" && step.Address(p.url) == "" {
		return "", fmt.Errorf("--url %q is neither a web address nor a file", p.url)
	}
	return step.Address(p.url), nil
}
