package main

import (
	"context"
	"fmt"
	"slices"

	"errand/internal/answer"
	"errand/internal/protocol"
	"errand/internal/vault"
)

func init() { benchmarks["answers"] = withData(benchAnswers) }

// XQuAD has five passages on each of its 48 topics. The first of each topic is left out, and so are the last 16 topics.
const passagesOfTopic, passagesOfKnownTopics = 5, 160

// benchAnswers asks, with no chat model, questions whose passage is in the history and questions whose passage is not.
func benchAnswers(ctx context.Context, l *lab) error {
	for _, language := range []string{"en", "de", "zh"} {
		if !isChosen(language) {
			continue
		}
		if err := l.askXQuAD(ctx, language); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) askXQuAD(ctx context.Context, language string) error {
	all, err := xquad(language)
	if err != nil {
		return err
	}
	v, _, err := l.newVault(ctx)
	if err != nil {
		return err
	}
	defer v.Close()
	const stored, sameTopic, otherTopic = 0, 1, 2
	known, kinds := []vault.Page{}, make([]int, len(all.pages))
	for i, page := range all.pages {
		switch {
		case i >= passagesOfKnownTopics:
			kinds[i] = otherTopic
		case i%passagesOfTopic == 0:
			kinds[i] = sameTopic
		default:
			known = append(known, page)
		}
	}
	if _, err := v.PutAll(ctx, known); err != nil {
		return err
	}
	if err := v.Drain(ctx, nil); err != nil {
		return err
	}
	var right, asked [3]int
	for _, q := range all.questions {
		cited, err := answer.Asker{Embedder: &l.embedder}.History(ctx, v, q.text)
		if err != nil {
			return err
		}
		kind := kinds[slices.IndexFunc(all.pages, func(page vault.Page) bool { return q.answers[page.URL] })]
		asked[kind]++
		if kind != stored && !cited.Found || slices.ContainsFunc(cited.Sources, func(source protocol.Passage) bool { return q.answers[source.URL] }) {
			right[kind]++
		}
	}
	fmt.Printf("%s: cites the right page %s; says that it is not there %s on other topics, %s on a stored topic\n", language,
		percent(right[stored], asked[stored]), percent(right[otherTopic], asked[otherTopic]), percent(right[sameTopic], asked[sameTopic]))
	return nil
}
