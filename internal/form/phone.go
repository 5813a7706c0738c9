package form

import (
	"slices"
	"strings"

	"errand/internal/profile"
)

// phoneSpellings writes a number whole, or gives a field its share of it.
func phoneSpellings(f *Field, p *profile.Profile) []string {
	phone, boxes := p.Phone(), f.parts
	if boxes == nil {
		boxes = []*Field{f}
	}
	hasCode := startsWithCode(boxes)
	if hasCode {
		if boxes = boxes[1:]; !slices.Contains(boxes, f) {
			return map[bool][]string{true: {"+" + phone.Code, phone.Code}}[phone.Code != ""]
		}
		phone.Trunk = ""
	}
	digits := phone.Trunk + phone.Area + phone.Local
	if len(boxes) == 1 && f.Kind == tel {
		cut := max(0, len(phone.Local)-4)
		national := []string{digits, phone.National, strings.Trim(phone.Trunk+phone.Area+"-"+phone.Local[:cut]+"-"+phone.Local[cut:], "-"), phone.Area + phone.Local}
		international := []string{"+" + phone.Code + phone.Area + phone.Local, phone.Code + phone.Area + phone.Local}
		switch {
		case hasCode || phone.Code == "" || strings.Contains(f.facts.Autocomplete, "tel-national"):
			return national
		case strings.HasPrefix(f.facts.Placeholder+f.Value, "+"):
			return slices.Concat(international, national)
		case looksLikePhone.MatchString(f.facts.Placeholder):
			return slices.Concat(national[1:], national, international)
		}
		return slices.Concat([]string{p.Get(tel)}, national, international)
	}
	shares := spread(boxes, phone)
	return []string{shares[min(slices.Index(boxes, f), len(shares)-1)]}
}

func startsWithCode(boxes []*Field) bool {
	first := boxes[0]
	switch {
	case first.Kind != tel || len(boxes) == 1:
		return first.Kind == telCode
	case len(boxes) == 3:
		// A long last box leaves two short ones, for the country and the area.
		return boxes[2].room() > 5 && boxes[1].isShort()
	}
	return len(boxes) == 4
}

// spread cuts a national number over boxes. The last share is empty, for any box that is left over.
func spread(boxes []*Field, phone profile.Phone) (shares []string) {
	digits, room := phone.Trunk+phone.Area+phone.Local, 0
	for _, box := range boxes {
		room += box.facts.MaxLength
	}
	area := len(phone.Trunk + phone.Area)
	if area == 0 && len(digits) == 10 {
		area = 3
	}
	cuts := []int{area, len(digits) - area}
	if room == len(digits) {
		cuts = nil
		for _, box := range boxes {
			cuts = append(cuts, box.facts.MaxLength)
		}
	} else if len(boxes) > 2 && boxes[1].room() <= 6 && len(digits)-area > 4 {
		cuts = []int{area, len(digits) - area - 4, 4}
	}
	for _, cut := range cuts {
		shares, digits = append(shares, digits[:cut]), digits[cut:]
	}
	return append(shares, "")
}
