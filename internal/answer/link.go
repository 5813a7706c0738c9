package answer

import (
	"net/url"
	"slices"
	"strings"

	"errand/internal/protocol"
	"errand/internal/vault"
)

// Linked gives each result the link that opens its page at the passage.
func Linked(results []vault.Result) []protocol.Passage {
	passages := make([]protocol.Passage, len(results))
	for i, result := range results {
		passages[i] = protocol.Passage{URL: result.URL, Title: result.Title, Text: result.Passage, Link: link(result.URL, result.Passage)}
		if !result.Seen.IsZero() {
			passages[i].Seen = result.Seen.UnixMilli()
		}
	}
	return passages
}

const (
	maxPhrases, phraseWords = 6, 8
	// phraseLength is for scripts without spaces.
	phraseLength = 80
)

// link names the start of each sentence in a text fragment. A phrase cannot span two blocks, and the page may have
// changed, so there are several: Chrome scrolls to the first that it finds.
func link(address, passage string) string {
	scheme, _, _ := strings.Cut(address, "://")
	if !slices.Contains([]string{"http", "https", "file"}, scheme) {
		return ""
	}
	var phrases []string
	for sentence := range strings.SplitSeq(sentenceEnds.Replace(passage), "\n") {
		all := strings.Fields(sentence)
		phrase := strings.Join(all[:min(len(all), phraseWords)], " ")
		// A short phrase may stand earlier on the page too.
		if len(phrase) >= min(20, len(passage)) && phrase != "" && len(phrases) < maxPhrases && len([]rune(phrase)) <= phraseLength {
			phrases = append(phrases, "text="+fragmentSigns.Replace(url.QueryEscape(phrase)))
		}
	}
	if len(phrases) == 0 {
		return address
	}
	if !strings.Contains(address, "#") {
		address += "#"
	}
	return address + ":~:" + strings.Join(phrases, "&")
}

var (
	sentenceEnds  = strings.NewReplacer(". ", ".\n", "? ", "?\n", "! ", "!\n", "。", "\n", "，", "\n", "？", "\n", "！", "\n")
	fragmentSigns = strings.NewReplacer("+", "%20", "-", "%2D")
)
