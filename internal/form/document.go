package form

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"errand/internal/article"
	"errand/internal/profile"
)

const maxPairs = 200

var (
	labelledLine = regexp.MustCompile(`^[^\pL\d]*([\pL\d][^:=：\t]{0,80}?)\s*[:=：\t]\s*(\S.*)$`)
	loneEmail    = regexp.MustCompile(`[\w.+-]+@[\w-]+(\.[\w-]+)+`)
)

// Document gives the values in a file, with a "label: value" on each line.
func Document(name string, content []byte) (string, error) {
	text, err := profile.Text(content)
	if err == nil && !profile.IsCard(text) && !strings.HasSuffix(strings.ToLower(name), ".txt") {
		var read article.Article
		read, err = article.Read(name, content)
		text = read.Plain()
	}
	var pairs []profile.Fact
	if err == nil {
		pairs, err = pairsIn(text)
	}
	if err != nil {
		return "", fmt.Errorf("cannot fill from %s: %w", name, err)
	}
	var lines []string
	for _, pair := range pairs {
		lines = append(lines, pair.About+": "+strings.ReplaceAll(pair.Value, "\n", ", "))
	}
	return strings.Join(lines, "\n"), nil
}

func pairsIn(text string) (pairs []profile.Fact, err error) {
	if profile.IsCard(text) {
		card, err := profile.Parse([]byte(text))
		if err != nil {
			return nil, err
		}
		for _, token := range slices.Sorted(maps.Keys(card.Values)) {
			pairs = append(pairs, profile.Fact{About: token, Value: card.Values[token]})
		}
		pairs, text = append(pairs, card.Facts...), ""
	}
	for line := range strings.Lines(text) {
		if found := labelledLine.FindStringSubmatch(strings.TrimSpace(line)); found != nil && !strings.HasPrefix(found[2], "//") {
			pairs = append(pairs, profile.Fact{About: found[1], Value: found[2]})
		}
	}
	// An address with no label is taken only if it can be nobody else's.
	addresses := slices.Compact(loneEmail.FindAllString(text, 20))
	if len(addresses) == 1 && !slices.ContainsFunc(pairs, func(pair profile.Fact) bool { return strings.Contains(pair.Value, addresses[0]) }) {
		pairs = append(pairs, profile.Fact{About: email, Value: addresses[0]})
	}
	switch {
	case len(pairs) == 0:
		return nil, errors.New(`it has no values: give a vCard, JSON, or lines such as "Phone: 555 0100"`)
	case len(pairs) > maxPairs:
		return nil, fmt.Errorf("it has %d values, and a fill takes at most %d", len(pairs), maxPairs)
	}
	return pairs, nil
}
