package vault

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"errand/internal/embed"
)

var embedder embed.Embedder

func TestMain(m *testing.M) {
	if os.Getenv("ERRAND_ONNXRUNTIME") == "" {
		_ = os.Setenv("ERRAND_ONNXRUNTIME", filepath.Join("..", "..", "bin", embed.RuntimeName()))
	}
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func openIn(t *testing.T, dir string, pages ...Page) *Vault {
	t.Helper()
	v := must(Open(t.Context(), dir, &embedder))(t)
	t.Cleanup(func() { _ = v.Close() })
	for _, page := range pages {
		check(t, v.Put(t.Context(), page))
	}
	return v
}

func daysAgo(days int) time.Time { return time.Now().AddDate(0, 0, -days) }

const (
	kettles = "https://en.wikipedia.org/wiki/Kettle"
	cars    = "https://www.motors.example.com/electric"
	bahn    = "https://de.wikipedia.org/wiki/Bahn"
	wall    = "https://news.example.cn/wall"
	notes   = "file:///home/me/notes.md"
)

func library() []Page {
	return []Page{
		{kettles, "Kettle", "A kettle is a pot for boiling water.\n\n# Descaling\n\nVinegar removes the limescale that hard water leaves.", daysAgo(5)},
		{cars, "Electric cars", "Battery vehicles are charged at home overnight, and need no petrol.", daysAgo(1)},
		{bahn, "Bahn", "Die Verspätungen der Züge auf der Straße nach Köln sind im Winter größer.", daysAgo(90)},
		{wall, "", "长城是中国古代的军事防御工程，全长两万多公里。", daysAgo(0)},
		{notes, "Notes", "Buy a kettle for the office.", daysAgo(400)},
	}
}

func found(t *testing.T, v *Vault, query string) (urls []string) {
	t.Helper()
	for _, result := range must(v.Search(t.Context(), query, 10))(t) {
		urls = append(urls, result.URL)
	}
	return urls
}

func findsFirst(t *testing.T, v *Vault, wanted map[string]string) {
	t.Helper()
	for query, url := range wanted {
		if got := found(t, v, query); slices.Index(got, url) != 0 {
			t.Errorf("%q found %v, not %s first", query, got, url)
		}
	}
}

func exported(t *testing.T, v *Vault) []byte {
	var content bytes.Buffer
	must(v.Export(t.Context(), &content))(t)
	return content.Bytes()
}

func TestFindsByWordsAtOnceAndByMeaningLater(t *testing.T) {
	v := openIn(t, t.TempDir(), library()...)
	byWords := map[string]string{"boiled": kettles, "limes": kettles, "VERSPATUNG": bahn, "strasse": bahn, "长城有多长": wall, "ｐｅｔ\u200bｒｏｌ": cars, `"office" OR (NEAR* -`: notes}
	findsFirst(t, v, byWords)
	if got := found(t, v, "automobile"); len(got) > 0 {
		t.Errorf("found %v without vectors", got)
	}
	check(t, v.Drain(t.Context(), nil))
	byWords["automobile"] = cars
	findsFirst(t, v, byWords)
	if got := must(v.Search(t.Context(), "cleaning off calcium deposits", 1))(t); got[0].Passage != "Vinegar removes the limescale that hard water leaves." {
		t.Errorf("quoted %+v", got)
	}
}
