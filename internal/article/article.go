// Package article turns pages and files into the text that a person would read in them.
package article

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Article is a document's text. Blank lines part its paragraphs, and a line that starts with "# " is a heading.
type Article struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

const headingMark = "# "

var (
	markedLine = regexp.MustCompile(`(?m)^(?:# | (# ))`)
	colourCode = regexp.MustCompile(`\x1b\[[\d;]*[mK]`)
)

// Plain is the text without the marks of its headings.
func (a Article) Plain() string { return markedLine.ReplaceAllString(a.Text, "$1") }

// writer gathers paragraphs in the form of Article.Text.
type writer struct {
	strings.Builder
	firstHeading string
}

func (w *writer) heading(text string) {
	if text = oneLine(text); text == "" {
		return
	}
	if w.Len() == 0 {
		w.firstHeading = text
	} else {
		w.WriteString("\n\n")
	}
	w.WriteString(headingMark + text)
}

// paragraphs adds text whose line breaks are meant. A blank line in it starts a new paragraph.
func (w *writer) paragraphs(text string) {
	gap := "\n\n"
	for line := range strings.Lines(text) {
		if line = oneLine(line); line == "" {
			gap = "\n\n"
			continue
		}
		if w.Len() > 0 {
			w.WriteString(gap)
		}
		// A comment in a listing is not a heading.
		if strings.HasPrefix(line, headingMark) {
			w.WriteByte(' ')
		}
		w.WriteString(line)
		gap = "\n"
	}
}

// oneLine folds white space, and drops what is invisible and would keep a word from being found.
func oneLine(text string) string {
	if strings.Contains(text, "\x1b") {
		text = colourCode.ReplaceAllString(text, "")
	}
	visible := strings.Map(func(r rune) rune {
		if r == '\ufeff' || r == '\u00ad' || r == '\u200b' || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
	return norm.NFC.String(strings.Join(strings.Fields(visible), " "))
}
