package find

import (
	"context"
	"slices"
	"strings"

	"errand/internal/embed"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/words"
)

// Wildcard stands for the middle of an option, as in "New…land". Of the options that fit, the first is taken.
const Wildcard = "…"

// Among returns the index of the one option that text names, or -1.
// It is stricter than a search of elements, since a near miss would be a wrong value.
func Among(ctx context.Context, embedder *embed.Embedder, options []string, text string) (int, error) {
	folded := words.Fold(text)
	tests := []func(option string) bool{
		func(option string) bool { return option == text },
		func(option string) bool { return strings.EqualFold(option, strings.TrimSpace(text)) },
		func(option string) bool {
			return folded != "" && strings.TrimLeft(words.Fold(option), "0") == strings.TrimLeft(folded, "0") && option != ""
		},
	}
	if start, end, isPattern := strings.Cut(strings.ToLower(text), Wildcard); isPattern && !slices.Contains(options, text) {
		return slices.IndexFunc(options, func(option string) bool {
			return strings.HasPrefix(strings.ToLower(option), start) && strings.HasSuffix(strings.ToLower(option), end)
		}), nil
	}
	for _, test := range tests {
		if i := slices.IndexFunc(options, test); i >= 0 {
			return i, nil
		}
	}
	var list []*page.Element
	for _, option := range options {
		list = append(list, &page.Element{Item: protocol.Item{Role: "option", Name: option, Join: -1}})
	}
	result, err := NewIndex(page.SnapshotOf(list), embedder).Search(ctx, text, Any)
	if err != nil || result.Verdict != Sure {
		return -1, err
	}
	if best := result.Matches[0]; best.Features[fHead] < 0.8 && best.Features[fNth] < 1 && best.similarity < 0.85 {
		return -1, nil
	}
	return result.Best().Index, nil
}
