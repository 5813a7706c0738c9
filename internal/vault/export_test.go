package vault

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const awkward = "She said \"don't\", “twice”.\r\n\tif (a < b && c) { x = '\\n\\\"'; } // 100% \u2028\x00 👩‍👩‍👧 </script>\n\n=1+1"

func TestExportThenImportIsIdentical(t *testing.T) {
	v := openIn(t, t.TempDir(), append(library(), Page{URL: `https://example.com/?q="a"`, Title: awkward, Text: awkward})...)
	check(t, v.Drain(t.Context(), nil))
	check(t, v.Put(t.Context(), Page{URL: "https://example.com/pending", Title: "Not embedded yet"}))
	must(v.Block(t.Context(), "blocked.example"))(t)
	export := exported(t, v)
	onWindows := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(bytes.ReplaceAll(export, []byte("\n"), []byte("\r\n\r\n"))))(t)
	for _, file := range [][]byte{export, onWindows} {
		copied := openIn(t, t.TempDir())
		for range 2 {
			if count := must(copied.Import(t.Context(), bytes.NewReader(file)))(t); count != 7 || !bytes.Equal(exported(t, copied), export) {
				t.Fatalf("imported %d:\n%s", count, exported(t, copied))
			}
		}
		findsFirst(t, copied, map[string]string{"automobile": cars})
		if got := must(copied.Search(t.Context(), "twice", 1))(t)[0]; got.Title != awkward || got.Passage != oneLine(awkward) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestImportLosesNothing(t *testing.T) {
	old := openIn(t, t.TempDir(), library()[0])
	must(old.Block(t.Context(), "example.com"))(t)
	v := openIn(t, t.TempDir(), Page{URL: kettles, Text: "samovar"}, library()[1])
	must(v.Import(t.Context(), bytes.NewReader(exported(t, old))))(t)
	findsFirst(t, v, map[string]string{"samovar": kettles, "petrol": cars})
}

func TestBadExportsNameTheirCause(t *testing.T) {
	lines := strings.SplitAfter(string(exported(t, openIn(t, t.TempDir(), library()...))), "\n")
	for _, c := range []struct {
		file, cause string
		count       int
	}{
		{"", "not a file that", 0}, {"url,title\n", "not a file that", 0}, {`{"errand_vault": 99}`, "upgrade Errand", 0},
		{lines[0] + lines[1], "1 of its 5 pages", 1}, {lines[0] + lines[1][:20] + "\n" + lines[2], "line 2", 1}, {lines[0] + "{}\n" + lines[2], "no address", 1},
	} {
		if count, err := openIn(t, t.TempDir()).Import(t.Context(), strings.NewReader(c.file)); err == nil || !strings.Contains(err.Error(), c.cause) || count != c.count {
			t.Errorf("%q: %d, %v", c.file, count, err)
		}
	}
}

// Each sample is a vault as a release wrote it, and is never written again.
func TestEveryStoredFormatOpens(t *testing.T) {
	samples := must(filepath.Glob("testdata/format-*"))(t)
	if len(samples) != len(migrations) {
		t.Fatalf("%d formats have %d samples", len(migrations), len(samples))
	}
	for _, sample := range samples {
		dir := t.TempDir()
		check(t, os.CopyFS(dir, os.DirFS(sample)))
		v := openIn(t, dir, Page{URL: "https://new.example/", Text: "samovar"})
		findsFirst(t, v, map[string]string{"automobile": cars, "Verspätung": bahn, "长城": wall, "samovar": "https://new.example/"})
		if settings := must(v.Settings(t.Context()))(t); settings.Capture != CaptureOn || len(must(v.Blocked(t.Context()))(t)) != 1 {
			t.Errorf("%s has %+v", sample, settings)
		}
		must(v.db.Exec("PRAGMA user_version = 99"))(t)
		if _, err := Open(t.Context(), dir, &embedder); err == nil || !strings.Contains(err.Error(), "upgrade Errand") {
			t.Errorf("a newer format gave %v", err)
		}
	}
}
