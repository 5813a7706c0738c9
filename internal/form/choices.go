package form

import (
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"errand/internal/profile"
)

var (
	//go:embed regions.txt
	regionsText string
	//go:embed months.txt
	monthsText string

	callingCode = regexp.MustCompile(`(?:\+ ?|^00)(\d{1,3})\b`)
	// pieces cuts "CA - California" and "Germany (Deutschland)".
	pieces = regexp.MustCompile(`\s[-–|]\s|[()（）/:,]`)
)

// regions has the code and the names of each state, by country.
var regions = sync.OnceValue(func() map[string][][]string {
	all := map[string][][]string{}
	for code, states := range entries(regionsText) {
		for _, names := range states {
			all[code] = append(all[code], strings.Split(names, "/"))
		}
	}
	return all
})

var regionNames = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	for _, states := range regions() {
		for _, name := range slices.Concat(states...) {
			known[compact(name)] = len(name) > 3
		}
	}
	for _, names := range regions()["US"] {
		known[compact(names[0])] = true
	}
	return known
})

// stateNames returns the code and the names of a state, or nil.
func stateNames(country, name string) []string {
	for _, code := range []string{country, "US", "CA", "AU"} {
		for _, names := range regions()[code] {
			if (code == country || country == "") && slices.ContainsFunc(names, func(known string) bool { return compact(known) == compact(name) }) {
				return names
			}
		}
	}
	return nil
}

var monthNames = sync.OnceValue(func() (names []string) {
	for _, name := range strings.Fields(monthsText) {
		names = append(names, compact(name))
	}
	return names
})

// monthOf reads a month's name or its beginning, in any language, as 1 to 12. Anything else is 0.
func monthOf(text string) int {
	text = strings.Trim(compact(text), "0123456789")
	at := slices.Index(monthNames(), text)
	if at < 0 && len([]rune(text)) >= 3 {
		at = slices.IndexFunc(monthNames(), func(name string) bool { return strings.HasPrefix(name, text) })
	}
	if at < 0 {
		return 0
	}
	return at%12 + 1
}

// numberOf reads "07", "7." and "7月". It is 0 for a text with no number.
func numberOf(text string) int {
	for _, token := range split(text) {
		if n, err := strconv.Atoi(profile.Digits(token)); err == nil {
			return n
		}
	}
	return 0
}

func countryOf(text string) string {
	for _, piece := range append([]string{text}, pieces.Split(text, 3)...) {
		if code := profile.CountryCode(strings.TrimSpace(callingCode.ReplaceAllString(piece, ""))); code != "" {
			return code
		}
	}
	return ""
}

// share is the part of a list's options of which something holds. A long list is sampled.
func (f *Field) share(holds func(text string) bool) float64 {
	count, tried := 0, 0
	for i := len(f.choices) - 1; i >= 0; i -= 1 + len(f.choices)/40 {
		if tried++; holds(f.choices[i].text) {
			count++
		}
	}
	return float64(count) / float64(max(tried, 1))
}

func (f *Field) hasCallingCodes() bool { return f.share(callingCode.MatchString) > 0.6 }

func (f *Field) hasNumbers() bool {
	return f.share(func(text string) bool { return numberOf(text) > 0 }) > 0.6
}

func (f *Field) span() (least, most int) {
	for _, c := range f.choices {
		if n := numberOf(c.text); n > 0 {
			if most = max(most, n); least == 0 || n < least {
				least = n
			}
		}
	}
	return least, most
}

func (f *Field) hasBirthYears() bool {
	least, most := f.span()
	return least > 1800 && least < time.Now().Year()-60 && most <= time.Now().Year()+1
}

// weighChoices counts what a list's options say of it. The first is often its label.
func (f *Field) weighChoices() {
	if len(f.choices) == 0 {
		return
	}
	if first := f.choices[0].text; f.radios == nil && countryOf(first) == "" {
		f.weighLabel(first, byID)
	}
	among := func(lists ...string) bool {
		return slices.ContainsFunc(f.choices, func(c choice) bool {
			return slices.ContainsFunc(lists, func(list string) bool { return len(c.text) > 1 && isListed(list, c.text) })
		})
	}
	least, most := f.span()
	switch count := len(f.choices); {
	case among("mr", "mrs") && among("ms", "mrs", "miss"):
		f.scores[title] += 2 * byOptions
	case among("male") && among("female"):
		f.scores[sex] += 2 * byOptions
	case count > 2 && f.hasCallingCodes():
		f.scores[telCode] += 2 * byOptions
	case count >= 12 && count <= 14 && (f.share(func(text string) bool { return monthOf(text) > 0 }) > 0.7 || least == 1 && most == 12):
		f.scores[month] += 2 * byOptions
	case count >= 28 && count <= 33 && least == 1 && most >= 28 && most <= 31:
		f.scores[day] += 2 * byOptions
	case count > 5 && least > 1800 && most < 2200:
		f.scores[year] += 2 * byOptions
	case count > 5 && f.share(func(text string) bool { return regionNames()[compact(pieces.Split(text, 2)[0])] }) > 0.5:
		f.scores[state] += byOptions
	case count > 2 && f.share(func(text string) bool { return len(text) > 3 && countryOf(text) != "" }) > 0.6:
		f.scores[country] += byOptions - 0.2
	}
}

// pick returns the index of the first option that a test accepts, trying the tests in turn, or -1.
func (f *Field) pick(tests ...func(choice) bool) int {
	for _, test := range tests {
		if at := slices.IndexFunc(f.choices, test); at >= 0 {
			return at
		}
	}
	return -1
}

// optionFor finds the option that stands for any of a value's spellings, or -1. It never takes one that is merely alike.
func (f *Field) optionFor(spellings []string, region string) int {
	is := func(text string) bool {
		return compact(text) != "" && slices.ContainsFunc(spellings, func(s string) bool { return compact(s) == compact(text) })
	}
	byText := func(c choice) bool { return is(c.text) }
	byPiece := func(c choice) bool { return slices.ContainsFunc(pieces.Split(c.text, 3), is) }
	wanted := numberOf(spellings[0])
	switch f.Kind {
	case country:
		code := countryOf(spellings[0])
		return f.pick(func(c choice) bool { return code != "" && profile.CountryCode(c.text) == code }, byText,
			func(c choice) bool { return code != "" && countryOf(c.text) == code },
			func(c choice) bool {
				return code != "" && profile.CountryCode(c.code) == code && countryOf(c.text) == ""
			})
	case telCode:
		dials := func(c choice) bool {
			found := callingCode.FindStringSubmatch(c.text)
			return found != nil && numberOf(found[1]) == wanted || found == nil && numberOf(c.text) == wanted
		}
		isHome := func(c choice) bool { return countryOf(c.text) == region || strings.EqualFold(c.code, region) }
		return f.pick(func(c choice) bool { return dials(c) && isHome(c) }, dials, func(c choice) bool { return region != "" && isHome(c) })
	case "bday-month":
		if len(f.choices) >= 12 && f.share(func(text string) bool { return monthOf(text) > 0 }) > 0.7 && monthOf(f.choices[len(f.choices)-1].text) == 12 {
			// Languages share abbreviations, but all list the months in order.
			return len(f.choices) - 13 + wanted
		}
		return f.pick(func(c choice) bool { return monthOf(c.text) == wanted }, func(c choice) bool { return numberOf(c.text) == wanted })
	case "bday-day", "bday-year":
		return f.pick(func(c choice) bool { return numberOf(c.text) == wanted }, byText)
	case state:
		// Another country's state may have the same code.
		return f.pick(byText, byPiece, func(c choice) bool { return is(c.code) && len(c.text) <= 3 })
	}
	for _, spelling := range spellings {
		if at := f.pick(func(c choice) bool { return compact(c.text) == compact(spelling) }); at >= 0 {
			return at
		}
	}
	return f.pick(byPiece, func(c choice) bool { return len(c.code) > 1 && is(c.code) })
}
