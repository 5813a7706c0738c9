package article

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markup "github.com/yuin/goldmark/renderer/html"
	"go.yaml.in/yaml/v3"
)

func fromText(text string) (Article, error) {
	var w writer
	w.paragraphs(text)
	return Article{Text: w.String()}, nil
}

var frontMatter = regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(.*?)\n---[ \t]*\n`)

// maxInlineWork is about a second of the parser's time.
const maxInlineWork = 300_000_000

// inlineWork bounds the parser's steps: it may scan the rest of a line for each mark that opens something.
func inlineWork(text string) (work int) {
	for line := range strings.Lines(text) {
		for _, mark := range []string{"[", "*", "_", "`", "<"} {
			work += strings.Count(line, mark) * len(line)
		}
	}
	return work
}

func fromMarkdown(text string) (Article, error) {
	if inlineWork(text) > maxInlineWork {
		return fromText(text)
	}
	var fields struct{ Title string }
	if match := frontMatter.FindStringSubmatch(text); match != nil && yaml.Unmarshal([]byte(match[1]), &fields) == nil {
		text = text[len(match[0]):]
	}
	// Embedded HTML is let through for its text: the result is never shown as markup.
	converter := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(markup.WithUnsafe()))
	var converted bytes.Buffer
	if err := converter.Convert([]byte(text), &converted); err != nil {
		return Article{}, err
	}
	document, err := parse(converted.String())
	if err != nil {
		return Article{}, err
	}
	w := render(document, nil)
	return Article{Title: cmp.Or(oneLine(fields.Title), w.firstHeading), Text: w.String()}, nil
}

// fromJSON writes a "key: value" line for each value, and a paragraph for each object. It takes JSON Lines too.
func fromJSON(text string) (Article, error) {
	var r jsonReader
	values := json.NewDecoder(strings.NewReader(text))
	for {
		// Decode checks the syntax and the depth, and says where a fault is.
		var value json.RawMessage
		if err := values.Decode(&value); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Article{}, brokenJSON(text, err)
		}
		tokens := json.NewDecoder(bytes.NewReader(value))
		tokens.UseNumber()
		r.value(tokens, "", 0)
	}
	read, err := fromText(r.lines.String())
	if r.documents == 1 {
		read.Title = oneLine(r.title)
	}
	return read, err
}

func brokenJSON(text string, err error) error {
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("it is not valid JSON (line %d: %w)", 1+strings.Count(text[:min(int(fault.Offset), len(text))], "\n"), err)
	}
	return errors.New("it is not valid JSON: it ends too early")
}

type jsonReader struct {
	lines     strings.Builder
	title     string
	documents int
}

func (r *jsonReader) value(tokens *json.Decoder, key string, depth int) {
	if depth == 0 {
		r.documents++
	}
	token, _ := tokens.Token()
	opening, isNested := token.(json.Delim)
	if !isNested {
		r.scalar(key, token, depth)
		return
	}
	for tokens.More() {
		if opening == '{' {
			name, _ := tokens.Token()
			key, _ = name.(string)
		}
		r.value(tokens, key, depth+1)
	}
	_, _ = tokens.Token()
	if opening == '{' {
		r.lines.WriteByte('\n')
	}
}

// maxLabel bounds a key, which is repeated for each item of its list.
const maxLabel = 60

func (r *jsonReader) scalar(key string, value any, depth int) {
	if value == nil || value == "" {
		return
	}
	if depth == 1 && strings.EqualFold(key, "title") {
		r.title = fmt.Sprint(value)
	}
	if key != "" {
		fmt.Fprintf(&r.lines, "%.*s: ", maxLabel, key)
	}
	fmt.Fprintln(&r.lines, value)
}
