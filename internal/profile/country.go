package profile

import (
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"errand/internal/words"
)

// Languages are those in which the names of countries are known.
var Languages = strings.Fields("en de fr es it pt pt-PT nl sv da no fi pl cs sk hu ro tr ru uk bg el hr sl ca id vi ja zh zh-Hant ko ar he th")

// otherNames are in common use, or were, and are not CLDR's.
var otherNames = map[string]string{
	"US": "usa, u s a, u s, united states of america, america, vereinigte staaten von amerika, etats unis d amerique, estados unidos de america, ee uu, eeuu, eua, stati uniti d america, сша, アメリカ",
	"GB": "uk, u k, great britain, britain, united kingdom of great britain and northern ireland, england, grossbritannien, großbritannien, grande bretagne, gran bretana, gran bretagna, groot brittannie, angleterre, inglaterra",
	"NL": "the netherlands, holland, holanda, olanda", "DE": "federal republic of germany, bundesrepublik deutschland", "CZ": "czech republic, ceska republika, tschechische republik",
	"KR": "korea republic of, republic of korea, korea south, korea", "KP": "korea north", "RU": "russian federation, российская федерация", "TR": "turkiye", "VN": "viet nam",
	"IR": "iran islamic republic of", "TW": "taiwan province of china", "HK": "hong kong", "MO": "macau, macao", "CN": "people s republic of china, china mainland", "AE": "uae",
	"CI": "ivory coast", "MK": "north macedonia", "SZ": "eswatini", "IE": "republic of ireland, eire", "SK": "slovak republic", "MM": "myanmar, burma",
}

var countryCodes = sync.OnceValue(func() map[string]string {
	codes := map[string]string{}
	for i := len(Languages) - 1; i >= 0; i-- {
		namer := display.Regions(language.MustParse(Languages[i]))
		for _, region := range display.Values.Regions() {
			if region.IsCountry() && region.Canonicalize() == region {
				codes[foldCountry(namer.Name(region))] = region.String()
			}
		}
	}
	for code, names := range otherNames {
		for name := range strings.SplitSeq(names, ",") {
			codes[foldCountry(name)] = code
		}
	}
	delete(codes, "")
	return codes
})

func foldCountry(name string) string { return words.Fold(strings.ReplaceAll(name, "&", " and ")) }

// CountryCode gives the two-letter code for a country's code or its name in any of the Languages, or nothing.
func CountryCode(text string) string {
	if text = strings.TrimSpace(text); len(text) <= 3 && Digits(text) == "" && !strings.EqualFold(text, "uk") {
		if region, err := language.ParseRegion(text); err == nil && region.IsCountry() {
			return region.String()
		}
	}
	if text == "" {
		return ""
	}
	return countryCodes()[foldCountry(text)]
}

// CountryName gives a country's name in a language, or else in English.
func CountryName(code, inLanguage string) string {
	region, err := language.ParseRegion(code)
	if err != nil {
		return ""
	}
	if namer := display.Regions(language.Make(inLanguage)); inLanguage != "" && namer != nil && namer.Name(region) != "" {
		return namer.Name(region)
	}
	return display.English.Regions().Name(region)
}
