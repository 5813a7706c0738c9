// Package guard decides what may be done without asking. Nothing that a page or a model says grants anything here.
package guard

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/publicsuffix"

	"errand/internal/browser"
	"errand/internal/page"
	"errand/internal/store"
	"errand/internal/words"
)

// Asker puts a question to the user. It returns the index of their choice, or -1.
type Asker func(ctx context.Context, text string, choices []string) (int, error)

// ErrNobodyToAsk is what an Asker returns when no user can be reached.
var ErrNobodyToAsk = errors.New("nobody to ask")

// ThisTime is the choice that allows a site without remembering it.
const ThisTime = "This time"

const localFiles = "local files"

// Refusal is an approval that was not given.
type Refusal struct {
	Question string
	// Declined is set when the user said no, and not when they could not be asked.
	Declined bool
	// Personal is set when --yes does not answer the question.
	Personal bool
}

func (r *Refusal) Error() string {
	switch {
	case r.Declined:
		return "You said no to: " + r.Question
	case r.Personal:
		return r.Question + " Only the user can give an address: start the server with --site and its host."
	}
	return r.Question + " This needs your approval: run it in a terminal, or pass --yes."
}

// Guard holds the approvals of one task or MCP session.
type Guard struct {
	// Ask is nil where there is no user to ask.
	Ask Asker
	// Yes answers every approval, and lifts no guard.
	Yes     bool
	Store   *store.Store
	Secrets Secrets
	Sources Sources

	mu sync.Mutex
	// sites may be acted on. Any address on one of openSites may be opened.
	sites, openSites []string
	addresses        map[string]bool
	allSteps         bool
	// last is the page that See has just recorded.
	last *page.Snapshot
}

// SiteOf returns the part of an address that one approval covers: the registered domain, or a host and port.
func SiteOf(address string) string {
	parsed, err := url.Parse(address)
	switch {
	case err != nil:
		return address
	case parsed.Scheme == "file":
		return localFiles
	}
	if _, isPublic := publicsuffix.PublicSuffix(parsed.Hostname()); isPublic && parsed.Port() == "" {
		if site, err := publicsuffix.EffectiveTLDPlusOne(parsed.Hostname()); err == nil {
			return site
		}
	}
	return parsed.Host
}

// SiteNamed returns the site that a user means by a host, an address, or a site as Errand lists it.
func SiteNamed(name string) string {
	if name = strings.ToLower(strings.TrimSpace(name)); name == localFiles || name == "*" {
		return name
	}
	if !strings.Contains(name, "://") {
		name = "https://" + name
	}
	return SiteOf(name)
}

// Trust lets the task act on the site of an address that the user named.
func (g *Guard) Trust(address string) {
	g.Know(address)
	g.sites = append(g.sites, SiteOf(address))
}

// TrustSite lets the task open any address on a site, and act there. "*" is every site.
func (g *Guard) TrustSite(host string) {
	site := SiteNamed(host)
	g.sites, g.openSites = append(g.sites, site), append(g.openSites, site)
}

func covers(sites []string, site string) bool {
	return slices.Contains(sites, site) || slices.Contains(sites, "*")
}

// Know records an address that the user gave or that a page links to.
func (g *Guard) Know(address string) {
	if g.addresses == nil {
		g.addresses = map[string]bool{}
	}
	g.addresses[strings.TrimSuffix(address, "/")] = true
}

// Address allows a known address. Of any other the user must be asked, and for another site --yes will not do.
func (g *Guard) Address(ctx context.Context, address, current string) error {
	isWeb := strings.HasPrefix(address, "http")
	if g.addresses[strings.TrimSuffix(address, "/")] && (isWeb || strings.HasPrefix(current, "file:")) || (isWeb && covers(g.openSites, SiteOf(address))) {
		return nil
	}
	_, err := g.approve(ctx, fmt.Sprintf("Open %s, which you did not give and no page links to?", address), !isWeb || SiteOf(address) != SiteOf(current), "Open it")
	return err
}

// Site asks once before Errand works on a site, and remembers the answer.
func (g *Guard) Site(ctx context.Context, address string) error {
	site := SiteOf(address)
	if site == "" || g.Yes || covers(g.sites, site) {
		return nil
	}
	allowed, err := g.Store.AllowedSites(ctx)
	if err == nil && !slices.Contains(allowed, site) {
		var choice int
		if choice, err = g.approve(ctx, "Let Errand work on "+site+"?", false, "Always allow", ThisTime); err == nil && choice == 0 {
			err = g.Store.AllowSite(ctx, site)
		}
	}
	if err == nil {
		g.sites = append(g.sites, site)
	}
	return err
}

// Dialog passes a page's confirm, prompt or leave-page warning to the user. It returns nil to accept.
func (g *Guard) Dialog(ctx context.Context, dialog browser.Dialog) error {
	question := fmt.Sprintf("The page asks: %q. Answer OK?", words.Clip(dialog.Message, 300))
	switch dialog.Kind {
	case "alert":
		return nil
	case "beforeunload":
		question = "The page warns that changes may be lost. Leave it?"
	}
	_, err := g.approve(ctx, question, false, "OK")
	return err
}

// approve returns the index of the agreement that the user chose.
func (g *Guard) approve(ctx context.Context, question string, personal bool, agreements ...string) (int, error) {
	if g.Yes && !personal {
		return 0, nil
	}
	question = g.Secrets.Hide(question)
	if g.Ask == nil {
		return 0, &Refusal{Question: question, Personal: personal}
	}
	// A dialog's question comes from another goroutine.
	g.mu.Lock()
	defer g.mu.Unlock()
	choice, err := g.Ask(ctx, question, append(agreements, "No"))
	if errors.Is(err, ErrNobodyToAsk) || (err == nil && (choice < 0 || choice >= len(agreements))) {
		return 0, &Refusal{Question: question, Declined: err == nil, Personal: personal}
	}
	return choice, err
}
