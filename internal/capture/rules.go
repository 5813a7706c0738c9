// Package capture decides which visited pages may be remembered, and in what form.
package capture

import (
	_ "embed"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

//go:embed private.txt
var privateText string

var lists = func() map[string][]string {
	parsed := map[string][]string{}
	for line := range strings.Lines(privateText) {
		if name, entries, ok := strings.Cut(line, ":"); ok && !strings.HasPrefix(line, "#") {
			parsed[name] = append(parsed[name], strings.Fields(entries)...)
		}
	}
	return parsed
}()

func listed(list, word string) bool { return slices.Contains(lists[list], word) }

func holdsOneOf(list, text string) bool {
	return slices.ContainsFunc(lists[list], func(part string) bool { return strings.Contains(text, part) })
}

const maxAddress = 8 << 10

var reasons = []struct{ kind, reason string }{{"mail", "it is mail"}, {"bank", "it is a bank or a payment"}, {"account", "it is an account page"}}

// Refusal says why the page at an address is never captured, or is empty.
func Refusal(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || len(address) > maxAddress {
		return "it is not a web page"
	}
	host := strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
	if isLocal(host) {
		return "its address is local"
	}
	suffix, _ := publicsuffix.PublicSuffix(host)
	labels := strings.Split(strings.TrimSuffix(host, "."+suffix), ".")
	name, subdomains := labels[len(labels)-1], labels[:len(labels)-1]
	route, _, _ := strings.Cut(routeOf(parsed), "?")
	for _, each := range reasons {
		isLabel := func(label string) bool { return listed(each.kind+".labels", strings.TrimRight(label, "0123456789")) }
		if suffix == each.kind || listed(each.kind+".names", name) || slices.ContainsFunc(subdomains, isLabel) || isLabel(name) ||
			holdsOneOf(each.kind+".parts", name) && !holdsOneOf(each.kind+".not", name) ||
			listed(each.kind+".paths", section(parsed.Path)) || listed(each.kind+".paths", section(route)) {
			return each.reason
		}
	}
	if letsIn(parsed.Path + "/" + route) {
		return "its address is a sign-in link"
	}
	return ""
}

func isLocal(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		ip = ip.Unmap()
		return !ip.IsGlobalUnicast() || ip.IsPrivate() || carrierNetwork.Contains(ip)
	}
	return !strings.Contains(host, ".") || slices.ContainsFunc(lists["local"], func(ending string) bool { return strings.HasSuffix(host, "."+ending) })
}

var (
	// carrierNetwork is also where private overlay networks put their machines.
	carrierNetwork = netip.MustParsePrefix("100.64.0.0/10")
	language       = regexp.MustCompile(`^[a-z]{2}([-_][a-z]{2,4})?$`)
)

// section is the part of a site that a path leads to: "account" for /en-gb/my/account.php.
func section(pagePath string) string {
	for part := range strings.SplitSeq(strings.ToLower(strings.TrimLeft(pagePath, "!")), "/") {
		if part != "" && !language.MatchString(part) && !listed("path.lead", part) {
			return strings.TrimSuffix(part, path.Ext(part))
		}
	}
	return ""
}

// letsIn finds a token in a path, from which it cannot be taken out.
func letsIn(pagePath string) bool {
	isLink := false
	for part := range strings.SplitSeq(pagePath, "/") {
		if signedToken.MatchString(part) || isLink && isOpaque(part, 12) {
			return true
		}
		words := strings.FieldsFunc(strings.ToLower(part), func(r rune) bool { return r == '-' || r == '_' })
		isLink = isLink || len(words) <= 2 && slices.ContainsFunc(words, func(word string) bool { return listed("link.words", word) })
	}
	return false
}
