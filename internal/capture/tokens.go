package capture

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	signedToken   = regexp.MustCompile(`eyJ[\w-]{8,}\.[\w-]{8,}(\.[\w-]*)?`)
	codeLike      = regexp.MustCompile(`^[\w+/=.~%-]+$`)
	slug          = regexp.MustCompile(`^((\pL+\d{0,2}|\d+)[-_./+]){2,}\w{0,12}$`)
	pathSession   = regexp.MustCompile(`(?i);\w*(sessid|sessionid|sid)=([^/;]*)`)
	mailAddress   = regexp.MustCompile(`^[^@\s/]+@[^@\s/]+\.\w+$`)
	nameSeparator = strings.NewReplacer("_", "", "-", "", ".", "")
)

// isOpaque tells a generated code from words, numbers and dates.
func isOpaque(value string, length int) bool {
	hasLetters := strings.ToLower(value) != strings.ToUpper(value)
	return len(value) >= length && hasLetters && strings.ContainsAny(value, "0123456789") && codeLike.MatchString(value) && !slug.MatchString(value)
}

// routeOf is the fragment, where an application uses it as a path.
func routeOf(address *url.URL) string {
	if route := address.EscapedFragment(); strings.HasPrefix(route, "/") || strings.HasPrefix(route, "!") {
		return route
	}
	return ""
}

// Address is the form in which an address is stored: without credentials, tokens, trackers or an anchor.
func Address(address string) string {
	clean, _ := strip(address)
	return clean
}

// strip also gives the secrets that it took out, since a page may repeat them.
func strip(address string) (clean string, secrets []string) {
	parsed, err := url.Parse(address)
	if err != nil {
		return "", nil
	}
	if password, ok := parsed.User.Password(); ok {
		secrets = append(secrets, password)
	}
	route, routeQuery, _ := strings.Cut(routeOf(parsed), "?")
	if route == "" {
		// An anchor is dropped whole, but sign-in services put tokens there.
		keptOf(parsed.EscapedFragment(), &secrets)
	} else if route = "#" + route; routeQuery != "" {
		route = strings.TrimSuffix(route+"?"+keptOf(routeQuery, &secrets), "?")
	}
	for _, session := range pathSession.FindAllStringSubmatch(parsed.Path, -1) {
		secrets = append(secrets, session[2])
	}
	parsed.Path, parsed.RawPath = pathSession.ReplaceAllString(parsed.Path, ""), pathSession.ReplaceAllString(parsed.RawPath, "")
	parsed.RawQuery = keptOf(parsed.RawQuery, &secrets)
	parsed.User, parsed.Fragment, parsed.ForceQuery = nil, "", false
	return parsed.String() + route, secrets
}

// keptOf leaves the harmless parameters of a query as they were written.
func keptOf(query string, secrets *[]string) string {
	var kept []string
	for pair := range strings.SplitSeq(query, "&") {
		name, written, hasValue := strings.Cut(pair, "=")
		if !hasValue {
			name, written = "", pair
		}
		value, err := url.QueryUnescape(written)
		if err != nil {
			value = written
		}
		var nested []string
		if _, inner, isAddress := strings.Cut(value, "?"); isAddress {
			keptOf(inner, &nested)
		}
		name = strings.ToLower(name)
		bare := nameSeparator.Replace(name)
		switch {
		case len(nested) > 0 || isSecret(bare, value):
			*secrets = append(append(*secrets, written, value), nested...)
		case pair != "" && !strings.HasPrefix(name, "utm_") && !listed("token.trackers", bare):
			kept = append(kept, pair)
		}
	}
	return strings.Join(kept, "&")
}

func isSecret(name, value string) bool {
	return holdsOneOf("token.parts", name) || listed("token.names", name) || listed("token.maybe", name) && len(value) >= minSecret ||
		signedToken.MatchString(value) || mailAddress.MatchString(value) || !listed("token.identity", name) && isOpaque(value, 20)
}
