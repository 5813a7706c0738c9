package vault

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/idna"
)

// authority is cut out before parsing, since browsers accept paths that net/url does not.
var authority = regexp.MustCompile(`^[a-zA-Z][\w+.-]*://[^/?#]*`)

var hostName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)

// hostOf is empty for a file.
func hostOf(address string) string {
	parsed, err := url.Parse(authority.FindString(address))
	if err != nil || parsed.Scheme == "file" {
		return ""
	}
	host, _ := idna.ToASCII(strings.TrimSuffix(strings.ToLower(parsed.Hostname()), "."))
	return host
}

// SiteNamed returns the site that a user means by a host or an address. A site includes its subdomains.
func SiteNamed(name string) (string, error) {
	address := strings.TrimPrefix(strings.TrimSpace(name), "*.")
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	site := hostOf(address)
	if bare := strings.TrimPrefix(site, "www."); strings.Contains(bare, ".") {
		site = bare
	}
	if _, err := netip.ParseAddr(site); err != nil && !hostName.MatchString(site) {
		return "", fmt.Errorf("%q is not a site: write it like example.com", name)
	}
	return site, nil
}

// isWithin does not take a bare name such as "com" for the parent of other hosts.
func isWithin(host, site string) bool {
	return host == site || strings.Contains(site, ".") && strings.HasSuffix(host, "."+site)
}

// hosts returns those that contain a text and are accepted.
func (t *transaction) hosts(part string, accept func(name string) bool) (ids []uint32, err error) {
	var id uint32
	var name string
	err = t.each("SELECT id, name FROM hosts WHERE instr(name, ?)", []any{part}, []any{&id, &name}, func() error {
		if accept(name) {
			ids = append(ids, id)
		}
		return nil
	})
	return ids, err
}

func (t *transaction) blocked() ([]string, error) {
	return column[string](t, "SELECT site FROM blocked ORDER BY site")
}

// Blocked lists the sites that are never stored.
func (v *Vault) Blocked(ctx context.Context) (sites []string, err error) {
	err = v.read(ctx, func(t *transaction) error {
		sites, err = t.blocked()
		return err
	})
	return sites, err
}

// Block keeps a site out of the vault. It forgets the site's pages, and counts them.
func (v *Vault) Block(ctx context.Context, name string) (int, error) {
	site, err := SiteNamed(name)
	if err != nil {
		return 0, err
	}
	return v.forget(ctx, func(t *transaction) (int, error) {
		if err := t.exec("INSERT OR IGNORE INTO blocked VALUES (?)", site); err != nil {
			return 0, err
		}
		return t.deleteScope(Scope{Site: site})
	})
}

// Unblock lets a site be stored again.
func (v *Vault) Unblock(ctx context.Context, name string) error {
	site, err := SiteNamed(name)
	if err != nil {
		return err
	}
	return v.write(ctx, func(t *transaction) error { return t.exec("DELETE FROM blocked WHERE site = ?", site) })
}
