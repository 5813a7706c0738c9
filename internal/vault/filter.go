package vault

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"
)

// maxPeriodWords is the length of "in the last three days".
const maxPeriodWords = 5

// Filter limits a search to a site, and to pages last seen from From until before To. Zero fields do not limit it.
type Filter struct {
	Site     string
	From, To time.Time
}

// takeOperators moves site:, after: and before: from a query into the filter, and returns the rest.
func (f *Filter) takeOperators(query string, now time.Time) (rest string, err error) {
	var kept []string
	for word := range strings.FieldsSeq(query) {
		switch name, value, _ := strings.Cut(strings.ToLower(word), ":"); {
		case value == "":
			kept = append(kept, word)
		case name == "site":
			f.Site = value
		case name == "after" || name == "since":
			f.From, _, err = ParseDate(strings.ToUpper(value), now)
		case name == "before":
			f.To, _, err = ParseDate(strings.ToUpper(value), now)
		default:
			kept = append(kept, word)
		}
		if err != nil {
			return "", err
		}
	}
	return strings.Join(kept, " "), nil
}

// sieve is a filter as it applies to slots. A nil one passes all.
type sieve struct {
	// hosts is by id, and nil for any host.
	hosts    []bool
	from, to uint32
}

func (s *sieve) passes(chunk *slot) bool {
	return s == nil || chunk.seen >= s.from && chunk.seen <= s.to && (s.hosts == nil || int(chunk.host) < len(s.hosts) && s.hosts[chunk.host])
}

// isCalled also takes a site's bare name, as "wikipedia" for en.wikipedia.org.
func isCalled(host, name string) bool {
	if isWithin(host, name) || !strings.Contains(host, name) {
		return isWithin(host, name)
	}
	domain, _ := publicsuffix.EffectiveTLDPlusOne(host)
	return strings.HasPrefix(domain, name+".")
}

func (t *transaction) hostsCalled(name string) ([]uint32, error) {
	site, err := SiteNamed(name)
	if err != nil {
		return nil, err
	}
	return t.hosts(site, func(host string) bool { return isCalled(host, site) })
}

func (t *transaction) sieve(f Filter) (*sieve, error) {
	if f == (Filter{}) {
		return nil, nil
	}
	s := &sieve{from: seconds(f.From), to: 1<<32 - 1}
	if !f.To.IsZero() {
		s.to = seconds(f.To.Add(-1))
	}
	if f.Site == "" {
		return s, nil
	}
	ids, err := t.hostsCalled(f.Site)
	s.hosts = make([]bool, slices.Max(append(ids, 0))+1)
	for _, id := range ids {
		s.hosts[id] = true
	}
	return s, err
}

var (
	siteLeads = []string{"on", "from", "at", "auf", "bei", "在"}
	// reading is what is left of "that article I read last week" once the date is gone.
	reading = regexp.MustCompile(`(?i)(^| )((that|which|what) )?I (read|saw|visited|opened|looked at)$`)
	// unspacedPeriod is a Chinese word for a period, which no space sets apart.
	unspacedPeriod = regexp.MustCompile(`^\p{Han}{2,3}`)
)

// understand takes a site and a period in words from either end of a query.
// If no page passes them they were probably the subject, and stay in the query.
func (t *transaction) understand(m *mirror, query string, given Filter, now time.Time) (rest string, only *sieve, err error) {
	spoken, left := given, strings.Fields(setApart(strings.TrimRight(query, "?.!？。")))
	take := func(count int, accept func(words []string) bool) bool {
		if count <= len(left) && accept(left[len(left)-count:]) {
			left = left[:len(left)-count]
		} else if count <= len(left) && accept(left[:count]) {
			left = left[count:]
		} else {
			return false
		}
		return true
	}
	isSite := func(words []string) bool {
		name := strings.TrimRight(words[1], ",:")
		if spoken.Site != "" || !slices.Contains(siteLeads, strings.ToLower(words[0])) {
			return false
		}
		// A word that is not a site's name is no error here.
		if hosts, _ := t.hostsCalled(name); len(hosts) > 0 {
			spoken.Site = name
		}
		return spoken.Site != ""
	}
	isPeriod := func(words []string) (ok bool) {
		if spoken.From.IsZero() && spoken.To.IsZero() {
			spoken.From, spoken.To, ok = spokenPeriod(strings.TrimRight(strings.Join(words, " "), ",:"), now)
		}
		return ok
	}
	take(2, isSite)
	for count := maxPeriodWords; count > 0; count-- {
		if take(count, isPeriod) {
			take(2, isSite)
		}
	}
	if spoken != given {
		if only, err = t.sieve(spoken); err != nil || m.hasAny(only) {
			return reading.ReplaceAllString(strings.Join(left, " "), ""), only, err
		}
	}
	only, err = t.sieve(given)
	return query, only, err
}

func setApart(query string) string {
	lead := []rune(unspacedPeriod.FindString(query))
	for ; len(lead) > 1; lead = lead[:len(lead)-1] {
		if _, isPeriod := namedPeriods[string(lead)]; isPeriod {
			return string(lead) + " " + strings.TrimPrefix(query, string(lead))
		}
	}
	return query
}

func (m *mirror) hasAny(only *sieve) bool {
	return slices.ContainsFunc(m.blocks, func(b *block) bool {
		return slices.ContainsFunc(b.slots[:], func(s slot) bool { return s.page != 0 && only.passes(&s) })
	})
}
