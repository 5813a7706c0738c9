package form

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"errand/internal/profile"
)

const wholeAddress = "address"

var (
	numberFirst = regexp.MustCompile(`^(\d+[\pL]?(?:[-/]\d+\pL?)?(?: bis| ter)?),? +(.+)$`)
	numberLast  = regexp.MustCompile(`^(.+?),? +(\d+ ?\pL?(?:[-/]\d+\pL?)?)$`)
	// statedDate finds formats such as DD/MM/YYYY, TT.MM.JJJJ and jj/mm/aaaa.
	statedDate = regexp.MustCompile(`(?i)(dd|tt|jj|gg|дд|mm|мм|yyyy|aaaa|jjjj|åååå|rrrr|гггг)( ?[-./ ]? ?)(mm|мм|dd)( ?[-./ ]? ?)(yyyy|aaaa|jjjj|åååå|rrrr|гггг|yy|aa|jj|dd|tt)`)
)

// tokenOf is the profile field that a kind is made from.
func tokenOf(kind string) string {
	switch {
	case kind == street || kind == house || kind == wholeAddress || kind == "street-address":
		return line1
	case kind == "initials":
		return given
	case kind == telArea || kind == telCode:
		return tel
	case strings.HasPrefix(kind, "bday-"):
		return birthday
	}
	return kind
}

// spellings lists the ways to write what a field asks for, best first. It is nil where the profile does not know.
// A lone empty text means that the value is known, and none of it belongs in this field.
func (form *Form) spellings(f *Field, p *profile.Profile) []string {
	value := p.Get(f.Kind)
	if p.Get(tokenOf(f.Kind)) == "" && value == "" && f.Kind != title && f.Kind != sex {
		return nil
	}
	switch f.Kind {
	case tel, telArea, telCode:
		return phoneSpellings(f, p)
	case birthday:
		return form.dateSpellings(f, value)
	case "bday-day", "bday-month":
		return []string{strings.Repeat("0", max(0, 2-len(value))) + value, value}
	case "bday-year":
		return []string{value, value[max(0, len(value)-2):]}
	case middle:
		if initial := initials(value); strings.Contains(compact(f.Caption), "initial") && !strings.Contains(compact(f.Caption), "name") || compact(f.Caption) == "mi" || f.room() > 0 && f.room() <= 2 {
			return []string{initial[:len(initial)-1], string([]rune(value)[:1])}
		}
		return []string{value, string([]rune(value)[:1])}
	case "initials":
		return []string{initials(p.Get(given) + " " + p.Get(middle))}
	case street, house:
		return []string{streetPart(p.Get(line1), f.Kind)}
	case "street-address":
		return []string{strings.ReplaceAll(value, "\n", map[bool]string{true: "\n", false: ", "}[f.Type == "textarea"]), p.Get(line1)}
	case wholeAddress:
		place := strings.Join(strings.Fields(p.Get(city)+" "+p.Get(state)+" "+p.Get(postal)), " ")
		return []string{strings.TrimSpace(p.Get("street-address") + "\n" + place + "\n" + p.Get("country-name"))}
	case state:
		if names := stateNames(p.Region(), value); f.isShort() && names != nil {
			return names
		}
		return append([]string{value}, stateNames(p.Region(), value)...)
	case country:
		if code := p.Region(); code != "" {
			return []string{profile.CountryName(code, form.tongue()), p.Get("country-name"), code}
		}
	case postal:
		return postalSpellings(f, value)
	case email:
		if f.parts != nil {
			return []string{strings.SplitN(value, "@", 2)[slices.Index(f.parts, f)]}
		}
	case sex, title:
		return personSpellings(f, p)
	case "url":
		if !strings.Contains(value, "://") && f.Type == "url" {
			return []string{"https://" + value}
		}
	}
	return []string{value}
}

func initials(names string) (letters string) {
	for name := range strings.FieldsSeq(names) {
		letters += string([]rune(name)[:1]) + "."
	}
	return letters
}

func streetPart(line, kind string) string {
	parts := map[string]string{street: line}
	if found := numberFirst.FindStringSubmatch(line); found != nil {
		parts[house], parts[street] = found[1], found[2]
	} else if found := numberLast.FindStringSubmatch(line); found != nil {
		parts[street], parts[house] = found[1], found[2]
	}
	return parts[kind]
}

func postalSpellings(f *Field, code string) []string {
	halves := strings.FieldsFunc(code, func(r rune) bool { return r == ' ' || r == '-' })
	whole := strings.Join(halves, "")
	if f.parts == nil {
		if len(halves) == 2 && len(halves[0]) == 5 && len(halves[1]) == 4 {
			// The last four digits of a ZIP code are optional.
			return []string{code, halves[0]}
		}
		return []string{code, whole}
	}
	if cut := f.parts[0].facts.MaxLength; len(halves) != 2 {
		cut = min(cmp.Or(cut, len(whole)), len(whole))
		halves = []string{whole[:cut], whole[cut:]}
	}
	return []string{halves[slices.Index(f.parts, f)]}
}

// personSpellings translates a title or a gender. A list of titles is answered from the gender, where the profile has no title.
func personSpellings(f *Field, p *profile.Profile) []string {
	value, lists := p.Get(f.Kind), vocabulary().lists
	var classes []string
	for _, class := range map[string][]string{sex: {"male", "female"}, title: {"mr", "ms", "mrs", "miss"}}[f.Kind] {
		if isListed(class, value) {
			classes = append(classes, class)
		}
	}
	switch {
	case f.Kind == title && value == "" && f.choices != nil && isListed("male", p.Get(sex)):
		classes = []string{"mr"}
	case f.Kind == title && f.choices != nil && (value == "" && isListed("female", p.Get(sex)) || isListed("mrs", value) || isListed("miss", value)):
		classes = append(classes, "ms")
	}
	var all []string
	if value != "" {
		all = []string{value}
	}
	for _, class := range classes {
		if f.choices != nil || f.Role == "combobox" {
			all = append(all, slices.Sorted(maps.Keys(lists[class]))...)
		}
	}
	return all
}

// dateFormat is the format that the page states for a field, with d, m and y for its parts, or nothing.
func dateFormat(f *Field) string {
	texts := []string{f.facts.Placeholder, f.Name, f.Value, f.facts.Aside}
	for _, near := range f.near {
		texts = append(texts, near.text)
	}
	found := statedDate.FindStringSubmatch(strings.ToLower(strings.Join(texts, "\n")))
	if found == nil {
		return ""
	}
	part := func(text string, isLast bool) string {
		switch {
		case utf8.RuneCountInString(text) == 4:
			return "yyyy"
		case text == "mm" || text == "мм":
			return "mm"
		case isLast && utf8.RuneCountInString(found[1]) == 2:
			return "yy"
		}
		return "dd"
	}
	return part(found[1], false) + found[2] + part(found[3], false) + found[4] + part(found[5], true)
}

func (form *Form) dateSpellings(f *Field, value string) (all []string) {
	date, err := time.Parse(time.DateOnly, value)
	if err != nil || f.Type == "date" {
		return []string{value}
	}
	formats := []string{"dd/mm/yyyy", "dd.mm.yyyy", "dd-mm-yyyy", "yyyy-mm-dd", "ddmmyyyy"}
	switch {
	case dateFormat(f) != "":
		formats = []string{dateFormat(f), strings.ReplaceAll(dateFormat(f), " ", "")}
	case form.isEastAsian(f):
		formats = []string{"yyyy/mm/dd", "yyyy-mm-dd", "yyyymmdd"}
	case form.isMonthFirst():
		formats = []string{"mm/dd/yyyy", "mm-dd-yyyy", "yyyy-mm-dd", "mmddyyyy"}
	case slices.Contains([]string{"de", "ru", "pl", "cs", "fi", "tr", "uk"}, form.tongue()) || strings.Contains(compact(f.Caption), "geburt"):
		formats = formats[1:]
	}
	for _, format := range formats {
		all = append(all, date.Format(strings.NewReplacer("yyyy", "2006", "yy", "06", "mm", "01", "dd", "02").Replace(format)))
	}
	return all
}

// accepts reports whether a text is within the field's maxlength, pattern and type.
func (f *Field) accepts(text string) bool {
	if f.facts.MaxLength > 0 && utf8.RuneCountInString(text) > f.facts.MaxLength || f.Type == "number" && profile.Digits(text) != text {
		return false
	}
	// A pattern that Go cannot read is left to the browser, whose verdict is read back.
	pattern, err := regexp.Compile("^(?:" + f.facts.Pattern + ")$")
	return f.facts.Pattern == "" || err != nil || pattern.MatchString(text)
}
