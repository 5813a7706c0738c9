package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"errand/internal/vault"
)

var keptVectors = flag.String("vectors", "", "vault-ranking, vault-scale: a folder in which to keep each corpus's vectors between runs")

func init() {
	benchmarks["vault-ranking"] = withData(benchRanking)
}

// corpus is pages, and questions with the addresses of the pages that answer them.
type corpus struct {
	name      string
	pages     []vault.Page
	questions []question
}

type question struct {
	text    string
	answers map[string]bool
}

type scifactLine struct {
	ID          string `json:"_id"`
	Title, Text string
}

func readScifact(name string) (lines []scifactLine, err error) {
	file, err := os.Open(filepath.Join(*dataDir, "scifact", name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	if strings.HasSuffix(name, ".gz") {
		unzipped, err := gzip.NewReader(file)
		if err != nil {
			return nil, err
		}
		decoder = json.NewDecoder(unzipped)
	}
	for err == nil && decoder.More() {
		lines = append(lines, scifactLine{})
		err = decoder.Decode(&lines[len(lines)-1])
	}
	return lines, err
}

func scifact() (c corpus, err error) {
	const site = "https://scifact.example/"
	abstracts, err := readScifact("corpus.jsonl.gz")
	if err != nil {
		return c, err
	}
	for _, abstract := range abstracts {
		c.pages = append(c.pages, vault.Page{URL: site + abstract.ID, Title: abstract.Title, Text: abstract.Text})
	}
	claims, err := readScifact("queries.jsonl")
	if err != nil {
		return c, err
	}
	answers := map[string]map[string]bool{}
	for _, claim := range claims {
		answers[claim.ID] = map[string]bool{}
		c.questions = append(c.questions, question{claim.Text, answers[claim.ID]})
	}
	labels, err := os.ReadFile(filepath.Join(*dataDir, "scifact", "qrels.tsv"))
	for line := range strings.Lines(string(labels)) {
		if fields := strings.Fields(line); len(fields) == 3 && answers[fields[0]] != nil {
			answers[fields[0]][site+fields[1]] = true
		}
	}
	c.name = "scifact"
	return c, err
}

// xquad leaves out the articles' titles, which are in English in every language.
func xquad(language string) (c corpus, err error) {
	var set struct {
		Data []struct {
			Paragraphs []struct {
				Context string
				QAs     []struct{ Question string }
			}
		}
	}
	content, err := os.ReadFile(filepath.Join(*dataDir, "xquad", "xquad."+language+".json"))
	if err == nil {
		err = json.Unmarshal(content, &set)
	}
	for _, article := range set.Data {
		for _, paragraph := range article.Paragraphs {
			address := fmt.Sprint("https://xquad.example/", len(c.pages))
			c.pages = append(c.pages, vault.Page{URL: address, Text: paragraph.Context})
			for _, qa := range paragraph.QAs {
				c.questions = append(c.questions, question{qa.Question, map[string]bool{address: true}})
			}
		}
	}
	c.name = "xquad-" + language
	return c, err
}

func (l *lab) newVault(ctx context.Context) (v *vault.Vault, dir string, err error) {
	if dir, err = os.MkdirTemp(l.dir, "vault-"); err == nil {
		v, err = vault.Open(ctx, dir, &l.embedder)
	}
	return v, dir, err
}

// fill stores a corpus, with the vectors that were kept for it. It embeds the rest.
func (l *lab) fill(ctx context.Context, v *vault.Vault, c corpus) error {
	path := filepath.Join(cmp.Or(*keptVectors, l.dir), c.name+".jsonl")
	if kept, err := os.ReadFile(path); err == nil {
		if _, err := v.Import(ctx, bytes.NewReader(kept)); err != nil {
			return err
		}
	}
	if _, err := v.PutAll(ctx, c.pages); err != nil {
		return err
	}
	stats, err := v.Stats(ctx)
	if err != nil || stats.Pending == 0 {
		return err
	}
	fmt.Printf("embedding %d chunks of %s...\n", stats.Pending, c.name)
	// What is done is kept even if the run is interrupted.
	var export bytes.Buffer
	drainErr := v.Drain(ctx, nil)
	if _, err := v.Export(context.WithoutCancel(ctx), &export); err != nil {
		return err
	}
	return errors.Join(drainErr, os.WriteFile(path, export.Bytes(), 0o600))
}

func benchRanking(ctx context.Context, l *lab) error {
	for _, name := range []string{"scifact", "en", "de", "zh"} {
		if !isChosen(name) {
			continue
		}
		c, err := xquad(name)
		if name == "scifact" {
			c, err = scifact()
		}
		if err != nil {
			return err
		}
		byWords, err := l.meanGain(ctx, c, func(v *vault.Vault) error {
			_, err := v.PutAll(ctx, c.pages)
			return err
		})
		if err != nil {
			return err
		}
		joined, err := l.meanGain(ctx, c, func(v *vault.Vault) error { return l.fill(ctx, v, c) })
		if err != nil {
			return err
		}
		fmt.Printf("%-9s nDCG@10 %.3f, by words alone %.3f (%d pages, %d questions)\n", c.name, joined, byWords, len(c.pages), len(c.questions))
	}
	return nil
}

// meanGain is nDCG@10 in a vault that fill has filled.
func (l *lab) meanGain(ctx context.Context, c corpus, fill func(*vault.Vault) error) (mean float64, err error) {
	v, _, err := l.newVault(ctx)
	if err != nil {
		return 0, err
	}
	defer v.Close()
	if err := fill(v); err != nil {
		return 0, err
	}
	for _, q := range c.questions {
		results, err := v.Search(ctx, q.text, 10)
		if err != nil {
			return 0, err
		}
		var gain, ideal float64
		for rank := range 10 {
			worth := 1 / math.Log2(float64(rank+2))
			if rank < len(results) && q.answers[results[rank].URL] {
				gain += worth
			}
			if rank < len(q.answers) {
				ideal += worth
			}
		}
		mean += gain / ideal / float64(len(c.questions))
	}
	return mean, nil
}
