package plan

import (
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/internal/guard"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/widget"
	"errand/internal/words"
)

var (
	numberPattern = regexp.MustCompile(`^[-+$€£]?\d[\d.,]*%?$`)
	phonePattern  = regexp.MustCompile(`^\+?[\d(][\d ()./-]{5,}\d$`)
)

func isNumber(text string) bool { return numberPattern.MatchString(text) || words.Number(text) != "" }

func isDate(text string) bool { return isoDate(text) != "" }

func isoDate(text string) string {
	if date, ok := widget.ParseDate(text, protocol.Locale{}, time.Now()); ok {
		return date.Format(time.DateOnly)
	}
	return ""
}

func isMoment(text string) bool { return isDate(text) || widget.IsTime(text) }

func isEmail(text string) bool {
	if !strings.Contains(text, "@") {
		return false
	}
	address, err := mail.ParseAddress(text)
	return err == nil && address.Address == text
}

func isProse(e *page.Element) bool { return e.Type == "textarea" || e.Type == "editor" }

func isSearchBox(e *page.Element) bool { return guard.IsSearchBox(e) }

func wantsNumber(e *page.Element) bool {
	return e.Role == "spinbutton" || e.Role == "slider" || e.Type == "select" && len(e.Options) > 1 && numberPattern.MatchString(strings.Fields(e.Options[1] + " x")[0])
}

// numeral writes "four" as 4 for a field that wants a number.
func numeral(e *page.Element, text string) string {
	if number := words.Number(text); number != "" && wantsNumber(e) {
		return number
	}
	return text
}

// partOfOption is the suitability of words that only one option holds, among others.
const partOfOption = 0.5

// kind is a sort of value, with the input type and the words by which a field asks for it.
type kind struct {
	inputType string
	label     words.Class
	is        func(string) bool
}

var kinds = []kind{
	{"email", "asks.email", isEmail},
	{"date", "asks.date", isDate},
	{"time", "asks.time", widget.IsTime},
	{"tel", "asks.phone", func(text string) bool { return phonePattern.MatchString(text) && !isDate(text) }},
	{"number", "asks.number", isNumber},
}

// suitability is positive where a field offers a value or asks for its kind, and negative where it cannot take it.
func suitability(e *page.Element, text string) float64 {
	if e.Type == "select" {
		return offering(e, text)
	}
	if e.Role == "slider" || e.Role == "spinbutton" {
		return 2*flag(isNumber(text)) - 1
	}
	name := append(words.Split(e.Title()+" "+e.Shown), words.OfMarkup(e.Hint)...)
	for _, k := range kinds {
		switch {
		case e.Type == k.inputType:
			return 2*flag(k.is(text)) - 1
		case !isProse(e) && k.is(text) && k.label.Occurs(name):
			return 1
		case k.inputType == "date" && !isProse(e) && (slices.Contains(name, "date") || slices.Contains(name, "datepicker")) && !isMoment(text):
			return -1
		}
	}
	return 0
}

func offering(list *page.Element, text string) float64 {
	text = numeral(list, text)
	wanted, partial := " "+words.Fold(text)+" ", 0
	if strings.TrimSpace(wanted) == "" {
		return 2*flag(slices.Contains(list.Options, text)) - 1
	}
	for _, option := range list.FoldedOptions() {
		if option == wanted {
			return 1
		}
		partial += int(flag(strings.Contains(option, wanted)))
	}
	switch {
	case partial == 1 && !words.Filler.Has(strings.TrimSpace(wanted)):
		return partOfOption
	case len(list.Options) >= 12 && isDate(text), widget.IsTime(text) && words.Class("asks.time").Occurs(words.Split(list.Title())):
		return 0.2
	}
	return -1
}
