package vault

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"errand/internal/embed"
)

func TestFilters(t *testing.T) {
	v := openIn(t, t.TempDir(), library()...)
	for query, wanted := range map[string][]string{
		"kettle":                                             {kettles, notes},
		"kettle site:wikipedia.org":                          {kettles},
		"kettle site:nowhere.example":                        nil,
		"kettle on Wikipedia":                                {kettles},
		"kettle that I read last week on wikipedia":          {kettles},
		"on wikipedia last week, kettle":                     {kettles},
		"last week on wikipedia":                             {kettles},
		"site:wikipedia.org":                                 {kettles, bahn},
		"what I read yesterday":                              {cars},
		"kettle in the past 2 weeks":                         {kettles},
		"今天长城 kettle":                                        {wall},
		"vinegar on limescale":                               {kettles},
		"vinegar 9 years ago":                                {kettles},
		"kettle before:" + daysAgo(30).Format(time.DateOnly): {notes},
		"kettle after:" + daysAgo(5).Format(time.DateOnly):   {kettles},
		"  ": nil,
	} {
		if got := found(t, v, query); !slices.Equal(got, wanted) {
			t.Errorf("%q found %v, want %v", query, got, wanted)
		}
	}
	for query, cause := range map[string]string{"kettle after:03/04/2026": "write it like 2026-03-14", strings.Repeat("a ", maxQuery): "over the limit"} {
		if _, err := v.Search(t.Context(), query, 10); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.30q: %v", query, err)
		}
	}
}

func TestDates(t *testing.T) {
	wednesday := time.Date(2026, 3, 18, 15, 0, 0, 0, time.UTC)
	for text, wanted := range map[string]string{
		"2026-02": "2026-02-01 2026-03-01", "2025": "2025-01-01 2026-01-01", "2026-3-4": "2026-03-04 2026-03-05",
		"Yesterday": "2026-03-17 2026-03-18", "last week": "2026-03-09 2026-03-18", "two weeks ago": "2026-03-02 2026-03-09",
		"on Wednesday": "2026-03-11 2026-03-12", "in December": "2025-12-01 2026-01-01", "since yesterday": "2026-03-17 2026-03-18", "gestern": "2026-03-17 2026-03-18",
	} {
		from, to, err := ParseDate(text, wednesday)
		if got := from.Format(time.DateOnly) + " " + to.Format(time.DateOnly); got != wanted || err != nil {
			t.Errorf("%q is %s, %v", text, got, err)
		}
	}
}

func randomText(random *rand.Rand, pieces int) string {
	kinds := []string{"word ", "Another. ", "Dr. ", "长城", "。", "\n", "\n\n", "\n# ", "ü", "😀", " ", "\r\n", strings.Repeat("x", 200)}
	var text strings.Builder
	for range pieces {
		text.WriteString(kinds[random.IntN(1+random.IntN(len(kinds)))])
	}
	return text.String()
}

func TestChunksCoverTheTextAndStaySmall(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		text := randomText(random, random.IntN(600))
		isCovered := make([]bool, len(text))
		for _, c := range split(text) {
			if passage := text[c.start:c.end]; !utf8.ValidString(passage) || len(oneLine(passage)) > minChunk+maxSentence+8 {
				t.Fatalf("bad chunk %q", passage)
			}
			for at := c.start; at < c.end; at++ {
				isCovered[at] = true
			}
		}
		at := 0
		for line := range strings.Lines(text) {
			for i, r := range line {
				if !isCovered[at+i] && !strings.HasPrefix(line, "# ") && !strings.ContainsRune(" \r\n", r) {
					t.Fatalf("no chunk has byte %d of %q", at+i, text)
				}
			}
			at += len(line)
		}
	}
}

func numbered(format string, count int) (text string) {
	for i := range count {
		text += fmt.Sprintf(format, i)
	}
	return text
}

func TestChunksOverlapBySentenceAndCarryTitleAndHeading(t *testing.T) {
	chunks := Chunks(Page{Title: "Title", Text: "# Heading\n\n" + numbered("This is the sentence that has number %03d. ", 20)})
	if len(chunks) != 2 || !strings.HasSuffix(chunks[0], "number 013.") || !strings.HasPrefix(chunks[1], "Title Heading This is the sentence that has number 013.") {
		t.Errorf("got %q", chunks)
	}
}

func TestOnlyChangedChunksAreEmbeddedAgain(t *testing.T) {
	page := Page{URL: kettles, Title: "Kettle", Text: numbered("Paragraph %d. "+strings.Repeat("Water boils. ", 25)+"\n\n", 5)}
	v := openIn(t, t.TempDir(), page)
	check(t, v.Drain(t.Context(), nil))
	page.Text = strings.Replace(page.Text, "Paragraph 2", "A longer opening on samovars", 1)
	for _, next := range []Page{page, page, {URL: kettles, Title: "Only a title"}} {
		check(t, v.Put(t.Context(), next))
		if stats := must(v.Stats(t.Context()))(t); stats.Pages != 1 || stats.Chunks != 5 || stats.Pending != 1 {
			t.Fatalf("got %+v", stats)
		}
	}
	findsFirst(t, v, map[string]string{"samovar": kettles})
}

func TestWorkFinishesWhatAnotherProcessLeftAndWakesForMore(t *testing.T) {
	dir := t.TempDir()
	other, v := openIn(t, dir, library()[0]), openIn(t, dir)
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() { v.Work(ctx); close(stopped) }()
	for _, page := range library()[1:3] {
		for must(v.Stats(ctx))(t).Pending > 0 {
			time.Sleep(10 * time.Millisecond)
		}
		found(t, other, "anything")
		check(t, v.Put(ctx, page))
	}
	findsFirst(t, other, map[string]string{"automobile": cars})
	stop()
	<-stopped
}

// The index must agree with a plain map however pages are added, replaced and forgotten, and segments merged.
func TestIndexFollowsEveryChange(t *testing.T) {
	v, random, model := openIn(t, t.TempDir()), rand.New(rand.NewPCG(2, 2)), map[string]string{}
	for range 150 {
		url, word := fmt.Sprint("https://example.com/", random.IntN(25)), fmt.Sprint("w", random.IntN(8))
		if model[url] = word; random.IntN(8) == 0 {
			delete(model, url)
			must(v.Forget(t.Context(), Scope{URL: url}))(t)
		} else {
			check(t, v.Put(t.Context(), Page{URL: url, Text: numbered("Filler number %d stands here. ", random.IntN(400)) + word}))
		}
		var got, wanted []string
		for url := range model {
			if model[url] == word {
				wanted = append(wanted, url)
			}
		}
		for _, result := range must(v.Search(t.Context(), word, 50))(t) {
			if got = append(got, result.URL); !strings.HasSuffix(result.Passage, word) {
				t.Fatalf("%s quoted %q", word, result.Passage)
			}
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(wanted))) {
			t.Fatalf("%s found %v, want %v", word, got, wanted)
		}
	}
}

func TestAQueryOverBudgetKeepsItsRarestTerms(t *testing.T) {
	kettle, water := analyser{}.word("kettle"), analyser{}.word("water")
	sizes := map[term]int{kettle.stem: 10, kettle.prefix: 20, water.stem: 500, water.prefix: 600}
	for budget, wanted := range map[int][]int{1: {10}, 400: {10}, 600: {10, 500, 20}, 2000: {10, 500, 20, 600}} {
		var got []int
		for _, kept := range must(queryTerms("the water kettles", func(key term) ([][]byte, error) { return [][]byte{make([]byte, sizes[key])}, nil }, budget))(t) {
			got = append(got, kept.size)
		}
		if !slices.Equal(got, wanted) {
			t.Errorf("a budget of %d keeps %v", budget, got)
		}
	}
}

func randomVector(random *rand.Rand) Packed {
	vector := make([]float32, embed.Dimensions)
	for i := range vector {
		vector[i] = float32(random.NormFloat64())
	}
	return Pack(vector)
}

func TestALargeVaultFindsNeighboursInLittleMemory(t *testing.T) {
	const pages = 20_000
	v, random := openIn(t, t.TempDir()), rand.New(rand.NewPCG(3, 3))
	var records []record
	for i := range pages {
		records = append(records, record{Page{fmt.Sprint("https://example.com/", i), "Seeded", fmt.Sprint("Page ", i), time.Now()}, []Packed{randomVector(random)}})
	}
	must(v.store(t.Context(), records, false))(t)
	query, other := records[777].Vectors[0].Unpack(), randomVector(random).Unpack()
	for i := range query {
		query[i] = 0.4*query[i] + 0.92*other[i]
	}
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	check(t, embedder.Load(t.Context()))
	before := heap()
	if got := must(v.Nearest(t.Context(), query, 1))(t); got[0] != 777 {
		t.Errorf("the nearest is %v", got)
	}
	for i := range 50 {
		url := fmt.Sprint("https://visited.example/", i)
		check(t, v.Put(t.Context(), Page{URL: url, Text: fmt.Sprint("visit", i)}))
		if !slices.Contains(found(t, v, fmt.Sprint("visit", i)), url) {
			t.Errorf("%s was not found", url)
		}
	}
	// The vectors alone, as floats, would take 30 MB.
	if growth := heap() - before; growth > 5<<20 {
		t.Errorf("memory grew by %d bytes", growth)
	}
	runtime.KeepAlive(records)
}

func TestPassagesOfOnePage(t *testing.T) {
	filler := numbered("# Part %d\n\nThe committee met and adjourned.\n\n", 300)
	page := Page{URL: cars, Text: filler + "# Returns\n\nYou may send goods back within 30 days.\n\n" + filler}
	got := must(Passages(t.Context(), &embedder, page, "How long do I have to return something?", 2))(t)
	if len(got) != 2 || got[0].Passage != "You may send goods back within 30 days." || got[0].Similarity <= got[1].Similarity {
		t.Errorf("got %+v", got)
	}
}
