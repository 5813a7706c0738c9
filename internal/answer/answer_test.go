package answer

import (
	"context"
	"strings"
	"testing"

	"errand/internal/model"
	"errand/internal/protocol"
	"errand/internal/vault"
)

type scripted string

func (scripted) Name() string                                        { return "scripted" }
func (scripted) Window() int                                         { return 4096 }
func (scripted) Count(context.Context, protocol.Prompt) (int, error) { return 100, nil }
func (s scripted) Generate(context.Context, protocol.Prompt, func(string)) (protocol.Reply, error) {
	return protocol.Reply{Text: string(s)}, nil
}

func TestAModelsAnswerMustRestOnItsSources(t *testing.T) {
	passages := []protocol.Passage{{Title: "Towers", Text: "The tower is 1,200 feet high."}, {Title: "Mills", Text: "The mill was built in 1846."}, {Title: "A title alone"}}
	alike := func(_ context.Context, _ string, texts []string) ([]float64, error) {
		return []float64{0.5, 0.5, 1}[:len(texts)], nil
	}
	const quoted = "“The mill was built in 1846.” [1]"
	for reply, want := range map[scripted]string{
		`{"sources": [1, 1], "answer": "In 1846 [2]."}`:     "In 1846. [1]",
		`{"sources": [2], "answer": "It is 1200 feet up."}`: "It is 1200 feet up. [1]",
		`{"sources": [], "answer": "Probably 1900."}`:       "",
		`{"sources": [1], "answer": "In 1864."}`:            quoted,
		`{"sources": [3], "answer": "Long ago."}`:           quoted,
		`{"sources": [1], "ans`:                             quoted,
	} {
		asker := Asker{Model: func(context.Context) (model.Model, error) { return reply, nil }}
		got, err := asker.from(t.Context(), alike, "When was the mill built?", passages)
		if err != nil || got.Text != want || got.Found != (want != "") || len(got.Sources) != strings.Count(want, "[") {
			t.Errorf("%s: %+v, %v", reply, got, err)
		}
	}
}

func TestUnrelatedResultsAreDropped(t *testing.T) {
	got := Related("the kettles", []vault.Result{
		{URL: "word", Passage: "A kettle.", Similarity: 0.1}, {URL: "meaning", Passage: "The water boils.", Similarity: 0.3},
		{URL: "neither", Passage: "The road.", Similarity: 0.1}, {URL: "title", Title: "Kittens", Similarity: 0.3},
	})
	if len(got) != 2 || got[0].URL != "word" || got[1].URL != "meaning" {
		t.Errorf("%+v", got)
	}
}

func TestLinks(t *testing.T) {
	const passage = "Yes. A well-known road, long & low, runs to the sea."
	const fragment = ":~:text=A%20well%2Dknown%20road%2C%20long%20%26%20low%2C%20runs%20to"
	for address, want := range map[string]string{
		"https://a.example/":       "https://a.example/#" + fragment,
		"https://a.example/#/road": "https://a.example/#/road" + fragment,
		"javascript://%0Aalert(1)": "",
		"dropped:12ab/a.md":        "",
	} {
		if got := link(address, passage); got != want {
			t.Errorf("%s: %s", address, got)
		}
	}
}
