package playbook

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"errand/internal/words"
)

const (
	// sameTask is where, for MiniLM, a request is a playbook's description in other words.
	sameTask = 0.7
	// maxMatched is the most characters of a description that are compared.
	maxMatched = 1000
)

// Match returns the playbook with steps that a request asks for, or nil. Where the request has the very form
// of its description, such as "claim {amount} for {merchant}", it also returns the values.
func (l Library) Match(ctx context.Context, comparer Comparer, request string) (*Playbook, Values) {
	l = slices.DeleteFunc(slices.Clone(l), func(p *Playbook) bool { return len(p.Steps) == 0 })
	if len(l) == 0 {
		return nil, nil
	}
	request = strings.Join(strings.Fields(request), " ")
	named := slices.DeleteFunc(words.Split(request), func(word string) bool {
		return slices.Contains([]string{"run", "replay", "the", "my", "playbook"}, word)
	})
	var texts []string
	for _, p := range l {
		if values, ok := p.fit(request); ok || slices.Equal(named, words.Split(p.Name)) {
			return p, values
		}
		texts = append(texts, words.Clip(expand(p.Description, func(name string) string { return p.Defaults[name] }), maxMatched))
	}
	// Without the embedding model, only the very words match.
	similarities, err := comparer.Similarities(ctx, request, texts)
	if err != nil || slices.Max(similarities) < sameTask {
		return nil, nil
	}
	return l[slices.Index(similarities, slices.Max(similarities))], nil
}

func (p *Playbook) fit(request string) (Values, bool) {
	const gap = "\x00"
	description := strings.TrimRight(words.Clip(p.Description, maxMatched), ".")
	names, fixed := references(description), expand(description, func(string) string { return gap })
	pattern, err := regexp.Compile("(?i)^" + strings.ReplaceAll(regexp.QuoteMeta(fixed), gap, "(.+?)") + `\.?$`)
	if err != nil || words.Fold(fixed) == "" {
		return nil, false
	}
	found := pattern.FindStringSubmatch(request)
	if len(found) != len(names)+1 {
		return nil, false
	}
	values := Values{}
	for i, name := range names {
		if slices.Contains(p.Inputs, name) {
			values[name] = strings.Trim(found[i+1], `"“”`)
		}
	}
	return values, true
}
