package vault

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"errand/internal/words"
)

// Sizes are in bytes, which follow the model's tokens across scripts better than characters do.
const (
	minChunk    = 300
	maxChunk    = 600
	maxSentence = 450
	maxOverlap  = 200
	// maxLabel, in characters, keeps a title or a heading from crowding out the passage.
	maxLabel = 160
)

type span struct{ start, end int }

// chunk is a passage of a page's text, under a heading.
type chunk struct {
	span
	heading string
}

// labelled is what is indexed and embedded for the chunk.
func (c chunk) labelled(page Page) string {
	parts := []string{words.Clip(page.Title, maxLabel), c.heading, page.Text[c.start:c.end]}
	if parts[1] == parts[0] || parts[1] == parts[2] {
		parts[1] = ""
	}
	return oneLine(strings.Join(parts, " "))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Chunks returns the texts that are embedded for a page.
func Chunks(page Page) (texts []string) {
	for _, c := range split(page.Text) {
		texts = append(texts, c.labelled(page))
	}
	return texts
}

// split cuts at headings and paragraphs where it can, so that an edit changes only the chunks near it.
// Even an empty text has one chunk, which carries the title.
func split(text string) []chunk {
	var cut cutter
	at := 0
	for line := range strings.Lines(text) {
		switch heading, isHeading := strings.CutPrefix(line, "# "); {
		case isHeading:
			cut.endSection()
			cut.heading = words.Clip(strings.TrimSpace(heading), maxLabel)
			cut.bareHeading = sentences(text, at+2, at+len(line))
		case strings.TrimSpace(line) == "" && cut.length() >= minChunk:
			cut.emit()
		default:
			cut.add(sentences(text, at, at+len(line)))
		}
		at += len(line)
	}
	if cut.endSection(); len(cut.chunks) == 0 {
		return []chunk{{}}
	}
	return cut.chunks
}

type cutter struct {
	chunks  []chunk
	heading string
	open    []span
	// bareHeading becomes a passage itself if no text follows it.
	bareHeading []span
}

func (c *cutter) length() int {
	if len(c.open) == 0 {
		return 0
	}
	return c.open[len(c.open)-1].end - c.open[0].start
}

func (c *cutter) add(sentences []span) {
	for _, next := range sentences {
		if c.length() >= minChunk && next.end-c.open[0].start > maxChunk {
			last := c.open[len(c.open)-1]
			if c.emit(); last.end-last.start <= maxOverlap {
				c.open = append(c.open, last)
			}
		}
		c.open, c.bareHeading = append(c.open, next), nil
	}
}

func (c *cutter) emit() {
	if len(c.open) > 0 {
		c.chunks = append(c.chunks, chunk{span{c.open[0].start, c.open[len(c.open)-1].end}, c.heading})
	}
	c.open = c.open[:0]
}

func (c *cutter) endSection() {
	c.add(c.bareHeading)
	c.emit()
}

// sentences cuts a line into sentences, and overlong ones into pieces, without the space around them.
func sentences(text string, start, end int) (spans []span) {
	for {
		rest := strings.TrimLeftFunc(text[start:end], unicode.IsSpace)
		if rest == "" {
			return spans
		}
		start = end - len(rest)
		length := sentenceLength(rest)
		spans = append(spans, span{start, start + len(strings.TrimRightFunc(rest[:length], unicode.IsSpace))})
		start += length
	}
}

func sentenceLength(text string) int {
	lastSpace, hasStopped := 0, false
	for at, r := range text {
		switch {
		case at >= maxSentence && lastSpace > 0:
			return lastSpace
		case at >= maxSentence:
			return at
		case 'a' <= r && r <= 'z':
			hasStopped = false
		case strings.ContainsRune("。！？।", r):
			return at + utf8.RuneLen(r)
		case unicode.IsSpace(r):
			if next, _ := utf8.DecodeRuneInString(text[at+utf8.RuneLen(r):]); hasStopped && !unicode.IsLower(next) {
				return at
			}
			lastSpace, hasStopped = at, false
		case r == '.' || r == '!' || r == '?':
			// A word of one or two letters before a stop is mostly an initial or a title.
			hasStopped = r != '.' || at-lastSpace > 3
		case !strings.ContainsRune(`"')]”’»“`, r):
			hasStopped = false
		}
	}
	return len(text)
}
