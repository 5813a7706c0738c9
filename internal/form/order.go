package form

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// applyOrder settles what a field's own words leave open, by the fields around it.
func (form *Form) applyOrder() {
	form.orderDates()
	form.orderGaps()
	form.orderNames()
	form.orderAddresses()
	form.orderPhones()
	form.orderSplits()
	form.orderSignIn()
}

// kindAt is empty beyond the form's ends.
func (form *Form) kindAt(i int) string {
	if i < 0 || i >= len(form.Fields) {
		return ""
	}
	return form.Fields[i].Kind
}

// isNear reports whether another field within a distance has one of the kinds.
func (form *Form) isNear(i, distance int, kinds ...string) bool {
	for j := i - distance; j <= i+distance; j++ {
		if j != i && slices.Contains(kinds, form.kindAt(j)) {
			return true
		}
	}
	return false
}

// runs calls visit with each longest run of fields that starts with a kind and goes on while joins holds.
func (form *Form) runs(starts func(*Field) bool, joins func(run []*Field, next *Field) bool, visit func(at int, run []*Field)) {
	for i := 0; i < len(form.Fields); i++ {
		if !starts(form.Fields[i]) {
			continue
		}
		end := i + 1
		for end < len(form.Fields) && joins(form.Fields[i:end], form.Fields[end]) {
			end++
		}
		visit(i, form.Fields[i:end])
		i = end - 1
	}
}

func ofKind(kinds ...string) func(*Field) bool {
	return func(f *Field) bool { return slices.Contains(kinds, f.Kind) }
}

func bind(run []*Field, kinds ...string) {
	for i, f := range run {
		f.Kind, f.parts = kinds[min(i, len(kinds)-1)], run
	}
}

func (form *Form) isEastAsian(f *Field) bool {
	return slices.Contains([]string{"ja", "zh", "ko", "hu"}, form.tongue()) || strings.ContainsFunc(f.Caption, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hangul) })
}

func (form *Form) tongue() string {
	tongue, _, _ := strings.Cut(form.language, "-")
	return tongue
}

// orderGaps names a field with no clue of its own from the usual order of an address.
func (form *Form) orderGaps() {
	for i, f := range form.Fields {
		before, after := form.kindAt(i-1), form.kindAt(i+1)
		isMute := f.Kind == "" && f.scores[""] == 0 && f.choices == nil && f.Type != "textarea"
		switch {
		case f.Kind == number && (before == line1 || after == line1):
			f.Kind = house
		case f.Kind == number && (before == telArea || before == telCode):
			f.Kind = tel
		case f.Kind == title && f.choices == nil && f.scores[title] < byToken && after != given && after != family && after != fullName:
			f.Kind = map[bool]string{true: "organization-title", false: other}[form.isNear(i, 2, company)]
		case (f.Kind == "" || f.Kind == line1) && before == email && isRepeat(f):
			f.Kind = email
		case f.Kind == "address-level3" && !form.isNear(i, 4, city) && f.scores[city] > 0:
			f.Kind = city
		case !isMute:
		case before == given && after == family:
			f.Kind = middle
		case before == given && !form.isNear(i, 3, family, fullName):
			f.Kind = family
		case after == family && !form.isNear(i, 3, given, fullName):
			f.Kind = given
		case before == line1 && (after == city || after == postal) && form.isNear(i, 3, city):
			f.Kind = map[bool]string{true: house, false: line2}[f.isShort()]
		case (before == line1 || before == line2 || before == postal) && (after == state || after == postal || after == country) && !form.isNear(i, 4, city) && !f.isShort():
			f.Kind = city
		case before == city && after == postal && !form.isNear(i, 4, state):
			f.Kind = state
		case before == state && form.kindAt(i-2) == city && !form.isNear(i, 4, postal):
			f.Kind = postal
		}
	}
}

func isRepeat(f *Field) bool {
	return slices.ContainsFunc([]string{"confirm", "repeat", "retype", "reenter", "again", "verify", "wiederhol", "bestatig", "repet", "conferm", "herhaal", "повтор", "確認", "确认"}, func(word string) bool {
		return strings.Contains(compact(f.Caption), word)
	})
}

// orderNames reads a bare "Name" by its company: beside a first name it is the last name, and twice it is both.
func (form *Form) orderNames() {
	form.runs(ofKind(fullName), func(run []*Field, next *Field) bool {
		return next.Kind == fullName && len(run) < 3 && (next.lead != nil && next.Caption == run[0].Caption || next.Name == run[0].Name && next.Overlaps(run[0].Element, 1))
	}, func(at int, run []*Field) {
		first, distance := run[0], 2
		switch {
		case len(run) == 3:
			run[0].Kind, run[1].Kind, run[2].Kind = given, middle, family
		case len(run) == 2 && form.isEastAsian(first):
			run[0].Kind, run[1].Kind = family, given
		case len(run) == 2:
			run[0].Kind, run[1].Kind = given, family
		case form.isNear(at, 1, secret) && !slices.ContainsFunc(form.Fields, func(f *Field) bool { return f.Type == "password" }) && !form.isNear(at, 1, line1, email, given, family):
			// Among a card's fields, it is the name on the card.
			first.Kind = secret
		case form.isNear(at, distance, given) && !form.isNear(at, distance+1, family):
			first.Kind = family
		case form.isNear(at, distance, family) && !form.isNear(at, distance+1, given):
			first.Kind = given
		}
	})
	// A last name asked for twice in a row is a second surname.
	for i, f := range form.Fields {
		if f.Kind == family && form.kindAt(i-1) == family && form.isNear(i, 3, given) {
			f.Kind = other
		}
	}
}

// orderAddresses numbers the lines of each address, and keeps the house number out of a street that has a field for it.
func (form *Form) orderAddresses() {
	isLine := ofKind(line1, line2, line3, house)
	form.runs(isLine, func(_ []*Field, next *Field) bool { return isLine(next) }, func(at int, run []*Field) {
		lines := slices.DeleteFunc(slices.Clone(run), ofKind(house))
		if first := slices.IndexFunc(lines, ofKind(line1)); first >= 0 {
			for n, f := range lines[first:] {
				f.Kind = []string{line1, line2, line3, other}[min(n, 3)]
			}
			if len(lines) < len(run) || form.isNear(at, 3, house) {
				lines[first].Kind = street
			}
		}
	})
	for i, f := range form.Fields {
		if f.Kind == line1 && !form.isNear(i, 4, line2) {
			// With no second line, this one is the whole street address. With no city either, a large box is the whole address.
			if f.Kind = "street-address"; f.Type == "textarea" && !form.isNear(i, 5, city, postal) {
				f.Kind = wholeAddress
			}
		}
	}
}

// orderPhones finds the boxes that one number is spread over.
func (form *Form) orderPhones() {
	for i, f := range form.Fields {
		isByPhone := form.isNear(i, 1, tel, telArea)
		if f.Kind == telCode && !isByPhone && !f.hasCallingCodes() {
			f.Kind = country
		} else if f.Kind == country && form.kindAt(i+1) == tel && f.Overlaps(form.Fields[i+1].Element, 1) && form.isNear(i, len(form.Fields), country) && f.Name == "" {
			f.Kind = telCode
		}
	}
	isPart := ofKind(tel, telArea, telCode)
	form.runs(isPart, func(run []*Field, next *Field) bool {
		last := run[len(run)-1]
		isOpen := last.Kind != tel || last.isShort() || last.choices != nil || next.lead != nil && next.Overlaps(last.Element, 1) && next.Name == "" && strings.Trim(next.gap, " -–.()/") == "" && last.room() < 10
		isOwn := next.Kind == tel || next.Kind == telArea && last.Kind == telCode || next.Kind == "" && next.isShort() && (next.lead != nil || next.Overlaps(last.Element, 1))
		isFull := len(run) >= 3 && last.room() == 4 && !run[0].hasCallingCodes()
		return isOpen && isOwn && !isFull && len(run) < 5
	}, func(_ int, run []*Field) {
		if len(run) == 1 && run[0].Kind == tel && run[0].isShort() && run[0].lead != nil {
			run[0].Kind = telExtension
		}
		for _, f := range run {
			f.Kind, f.parts = cmp.Or(f.Kind, tel), run
		}
	})
}

// orderSplits finds postal codes and email addresses that are cut in two.
func (form *Form) orderSplits() {
	form.runs(ofKind(postal, email), func(run []*Field, next *Field) bool {
		if run[0].Kind == email {
			return len(run) == 1 && strings.TrimSpace(next.gap) == "@" && next.Name == ""
		}
		return len(run) == 1 && (next.Kind == postal || next.Kind == "" && next.lead == run[0]) && next.isShort() && (run[0].isShort() || next.room() == 4) && next.Overlaps(run[0].Element, 1)
	}, func(_ int, run []*Field) {
		if len(run) > 1 {
			bind(run, run[0].Kind)
		}
	})
}

// orderDates finds the day, month and year of a birthday. One of them, or the heading, must speak of birth.
func (form *Form) orderDates() {
	isPart := func(f *Field) bool {
		return (f.Kind == birthday || f.Kind == "") && (f.datePart() != "" || f.Kind == birthday && (f.isShort() || f.choices != nil)) && f.Type != "date"
	}
	form.runs(func(f *Field) bool { return isPart(f) || f.Kind == birthday }, func(run []*Field, next *Field) bool {
		isSame := slices.ContainsFunc(run, func(f *Field) bool { return f.datePart() != "" && f.datePart() == next.datePart() })
		return len(run) < 3 && !isSame && (isPart(next) || next.lead == run[0] && next.Kind == birthday)
	}, func(_ int, run []*Field) {
		isBirth := slices.ContainsFunc(run, func(f *Field) bool { return f.scores[birthday] > 0.5 || f.hasBirthYears() && len(run) == 3 }) || has(inLabel(form.layout.heading(run[0])), birthday)
		if !isBirth {
			bind(run, other)
			return
		}
		if len(run) == 1 && (!isPart(run[0]) || run[0].choices == nil && !run[0].isShort() && !has(inLabel(run[0].Caption), year) || dateFormat(run[0]) != "") {
			return
		}
		usual := []string{day, month, year}
		if form.isEastAsian(run[0]) || run[0].room() == 4 {
			usual = []string{year, month, day}
		} else if form.isMonthFirst() {
			usual = []string{month, day, year}
		}
		if stated := dateFormat(run[0]); stated != "" {
			slices.SortFunc(usual, func(a, b string) int { return strings.IndexByte(stated, a[0]) - strings.IndexByte(stated, b[0]) })
		}
		for _, f := range run {
			usual = slices.DeleteFunc(usual, func(part string) bool { return part == f.datePart() })
		}
		for _, f := range run {
			part := f.datePart()
			if part == "" {
				part, usual = usual[0], usual[1:]
			}
			f.Kind, f.parts = "bday-"+part, run
		}
	})
}

// isMonthFirst is true of American forms, and of English ones that do not say where they are from.
func (form *Form) isMonthFirst() bool {
	if form.language != "" && form.language != "en" {
		return form.language == "en-us"
	}
	return slices.ContainsFunc(form.Fields, func(f *Field) bool { return strings.Contains(compact(f.Caption), "birth") }) &&
		!slices.ContainsFunc(form.Fields, func(f *Field) bool { return strings.Contains(compact(f.Caption), "postcode") })
}

// orderSignIn keeps an email address out of a sign-in name, unless the field asks for nothing else.
func (form *Form) orderSignIn() {
	for _, f := range form.Fields {
		if f.Kind == username && f.scores[email] >= byPlaceholder && !has(inLabel(f.Caption), username) {
			f.Kind = email
		}
	}
}
