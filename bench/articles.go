package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"errand/internal/article"
)

func init() { benchmarks["articles"] = withData(benchArticles) }

// benchArticles scores extraction as Zyte's benchmark does: F1 of the mean precision and recall over 4-word shingles.
func benchArticles(_ context.Context, l *lab) error {
	dir := filepath.Join(*dataDir, "articles")
	labels, err := os.ReadFile(filepath.Join(dir, "ground-truth.json"))
	if err != nil {
		return err
	}
	var truths map[string]struct{ ArticleBody, URL string }
	if err := json.Unmarshal(labels, &truths); err != nil {
		return err
	}
	var precision, recall float64
	var times []time.Duration
	for id, truth := range truths {
		source, err := l.saved("articles/" + id + ".html.gz")
		if err != nil {
			return err
		}
		began := time.Now()
		read, err := article.Read(id+".html", source)
		if err != nil {
			fmt.Println(err)
		}
		times = append(times, time.Since(began))
		p, r := shingleScores(read.Plain(), truth.ArticleBody)
		if *verbose && min(p, r) < 0.85 {
			fmt.Printf("precision %.2f, recall %.2f: %.8s %s\n", p, r, id, truth.URL)
		}
		precision, recall = precision+p/float64(len(truths)), recall+r/float64(len(truths))
	}
	fmt.Printf("%d pages: F1 %.3f (precision %.3f, recall %.3f), median %v a page\n", len(truths), 2*precision*recall/(precision+recall), precision, recall, median(times))
	return nil
}

func (l *lab) saved(path string) ([]byte, error) {
	response, err := l.server.Client().Get(l.server.URL + "/" + path)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

var shingleWord = regexp.MustCompile(`[\pL\pN_]+`)

func shingles(text string) (counts map[string]int, total int) {
	counts = map[string]int{}
	words := shingleWord.FindAllString(text, -1)
	for ; total < max(1, len(words)-3); total++ {
		counts[strings.Join(words[total:min(total+4, len(words))], " ")]++
	}
	return counts, total
}

func shingleScores(got, want string) (precision, recall float64) {
	ours, found := shingles(got)
	theirs, wanted := shingles(want)
	shared := 0
	for shingle, count := range ours {
		shared += min(count, theirs[shingle])
	}
	return float64(shared) / float64(found), float64(shared) / float64(wanted)
}
