package article

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

func encoded(t *testing.T, with encoding.Encoding, text string) []byte {
	data, err := with.NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFilesReadTheSameHoweverTheyAreSaved(t *testing.T) {
	// The first character beyond ASCII comes late, as it does in English text.
	lead := strings.TrimSpace(strings.Repeat("word ", 300))
	for name, c := range map[string]struct{ source, title, text string }{
		"a.txt":   {lead + "\n# not a heading\n\n\nThe café’s open.\n", "a", lead + "\n # not a heading\n\nThe café’s open."},
		"a.MD":    {"---\ntitle: Notes\n---\n" + lead + "\n\nHours\n-----\n- The *café’s*\n  open.\n- [Ask](mailto:a@b.example)\n", "Notes", lead + "\n\n# Hours\n\nThe café’s open.\nAsk (a@b.example)"},
		"a.json":  {`{"title": "Shop", "about": "` + lead + `",` + "\n" + `"rows": [{"name": "café’s", "price": 1.50, "note": null}]}`, "Shop", "title: Shop\nabout: " + lead + "\nname: café’s\nprice: 1.50"},
		"a.jsonl": {"{\"title\": \"é\"}\n{\"title\": \"b\"}\n", "a", "title: é\n\ntitle: b"},
		"a.htm":   {"<html><title>Shop</title>\n<p>" + lead + "\n<p>The café’s\nopen.", "Shop", lead + "\n\nThe café’s open."},
	} {
		for _, with := range []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
			for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
				got, err := Read(name, encoded(t, with, strings.ReplaceAll(c.source, "\n", lineEnd)))
				if got != (Article{c.title, c.text}) {
					t.Errorf("%s in %v with %q: %q, %q, %v", name, with, lineEnd, got.Title, strings.Replace(got.Text, lead, "…", 1), err)
				}
			}
		}
	}
}

func TestPagesKeepWhatWasRead(t *testing.T) {
	prose := strings.Repeat("<p>The river rose through the night, and by morning, with the rain still falling, the lower town was cut off from the bridge and from the roads to the north.</p>", 6)
	menu := `<header><nav><a href="/">Menuword</a></nav></header>`
	footer := `<footer>Footerword <a href="tel:+44%201632%20960000">Call</a> <a href="mailto:?subject=Share">Share</a></footer>`
	var products string
	for i := range 60 {
		products += fmt.Sprintf(`<li><a href="/%d">Copper kettle number %d</a> <span>£%d</span></li>`, i, i, i)
	}
	for name, c := range map[string]struct{ body, want string }{
		"article":   {`<article><h2>Flood</h2>` + prose + `<p><a href="mailto:desk@news.example">Tell us</a> more.</p></article>`, "Tell us (desk@news.example) more."},
		"listing":   {`<main><div>` + prose + `</div><ul>` + products + `</ul></main>`, "Copper kettle number 58 £58\nCopper kettle number 59 £59"},
		"timetable": {`<table><tr><th>Leeds<td>09:10<tr><th>York<td>09:45</table>`, "Leeds 09:10\nYork 09:45"},
		"form":      {`<p>Notes</p><textarea>Typedword</textarea><div contenteditable>Typedword</div><p style="display: none">Typedword</p>`, "Notes"},
	} {
		got, err := FromHTML(menu + c.body + footer)
		if err != nil || !strings.Contains(got.Text, c.want) || !strings.HasSuffix(got.Text, "\n\nContact: +44 1632 960000") || strings.Contains(got.Text, "word") {
			t.Errorf("%s: %q, %v", name, got.Text, err)
		}
	}
}

func TestPastedAndTangledTextIsStillRead(t *testing.T) {
	tangled := strings.Repeat("[a](", 60_000)
	for source, want := range map[string]string{"\x1b[32mPassed\x1b[0m": "Passed", tangled: tangled} {
		if got, err := Read("a.md", []byte(source)); got.Text != want {
			t.Errorf("%.40q, %v", got.Text, err)
		}
	}
}

func TestPlainDropsOnlyHeadingMarks(t *testing.T) {
	got, err := FromHTML("<h1>Setup</h1><pre>ls\n# a comment</pre>")
	if got.Plain() != "Setup\n\nls\n# a comment" || err != nil {
		t.Errorf("%q, %v", got.Plain(), err)
	}
}

// pdfOf writes a PDF of one page.
func pdfOf(drawing string) []byte {
	text, table := "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
	for i, object := range []string{
		"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(drawing), drawing), "<</Title(Tides)>>",
	} {
		table += fmt.Sprintf("%010d 00000 n \n", len(text))
		text += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(nil, "%s%strailer\n<</Size 6/Root 1 0 R/Info 5 0 R>>\nstartxref\n%d\n%%%%EOF\n", text, table, len(text))
}

var tides = pdfOf(`BT /F 12 Tf 14 TL 50 700 Td (Spring tides) Tj (They follow the new moon, and flood the har-) ' (bour and the caf\351 beside it twice in each) ' (month.) ' ET`)

func TestPDF(t *testing.T) {
	got, err := Read("a.pdf", tides)
	if got != (Article{"Tides", "Spring tides\n\nThey follow the new moon, and flood the harbour and the café beside it twice in each month."}) {
		t.Errorf("%q, %v", got, err)
	}
}

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	dir := t.TempDir()
	for name, c := range map[string]struct{ content, want string }{
		"scan.pdf":    {string(pdfOf("0 0 600 800 re f")), "scan"},
		"cut.pdf":     {string(tides[:300]), "cut short"},
		"garbled.pdf": {"%PDF-1.4\nnonsense\n%%EOF", "damaged"},
		"bad.json":    {"{\n\"a\": 1,\n}", "line 3"},
		"deep.json":   {strings.Repeat("[", 100_000), "depth"},
		"deep.html":   {strings.Repeat("<div>", 100_000), "markup"},
		"binary.txt":  {"PK\x03\x04\x00\x00", "binary"},
		"blank.md":    {" \n", "no text"},
		"empty.txt":   {"", "empty"},
		"huge.txt":    {"", "32 MiB"},
		"a.docx":      {"PK", "only PDF"},
	} {
		path := filepath.Join(dir, name)
		err := os.WriteFile(path, []byte(c.content), 0o600)
		if name == "huge.txt" {
			err = os.Truncate(path, maxTextBytes+1)
		}
		if err == nil {
			_, err = ReadFile(path)
		}
		if cause, isNamed := strings.CutPrefix(fmt.Sprint(err), "cannot read "+path); !isNamed || !strings.Contains(cause, c.want) {
			t.Errorf("%s: want %q, got %v", name, c.want, err)
		}
	}
}

func TestFetchFollowsTheServersType(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/paper", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(tides) })
	mux.HandleFunc("/page.txt", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=Shift_JIS")
		_, _ = w.Write(encoded(t, japanese.ShiftJIS, "<p>灯台</p>"))
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	for path, want := range map[string]string{"/paper": "Spring tides", "/page.txt": "page.txt 灯台", "/gone": "404"} {
		if got := fmt.Sprint(Fetch(t.Context(), server.URL+path)); !strings.Contains(got, want) {
			t.Errorf("%s: %s", path, got)
		}
	}
}
