package reply

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"errand/internal/words"
)

const maxDepth = 32

var errCutOff = errors.New("cut off")

// bare is an unquoted value as it was written, so that 007 or 1.50 can become text unchanged.
type bare string

type object = map[string]any

// parser reads the literals of both JSON and Python, which models mix freely.
// A value is nil, a string, a bare, a []any or an object.
type parser struct {
	text      string
	at, depth int
	// sawCallKey tells a broken call from other text in braces.
	sawCallKey bool
}

func isNamePart(c byte) bool {
	return c == '_' || (c >= '0' && c <= '9') || (c|0x20 >= 'a' && c|0x20 <= 'z')
}

// nameAt returns the dotted name or the number that a text begins with.
func nameAt(text string) string {
	end := 0
	for end < len(text) && (isNamePart(text[end]) || strings.IndexByte(".+-", text[end]) >= 0) {
		end++
	}
	return text[:end]
}

// rest passes over white space, and returns what is left.
func (p *parser) rest() string {
	rest := strings.TrimLeft(p.text[p.at:], " \t\r\n")
	p.at = len(p.text) - len(rest)
	return rest
}

func (p *parser) accept(mark string) bool {
	found := strings.HasPrefix(p.rest(), mark)
	if found {
		p.at += len(mark)
	}
	return found
}

func (p *parser) expected(what string) error {
	rest := p.rest()
	if rest == "" || strings.HasPrefix(rest, fence) || strings.HasPrefix(rest, "</") {
		return errCutOff
	}
	return fmt.Errorf("expected %s before %s", what, quoted(rest))
}

// quoted keeps a model's own text short and harmless in a message.
func quoted(text string) string { return strconv.Quote(words.Clip(text[:min(len(text), 160)], 40)) }

// list reads items up to a closing mark. A last comma is allowed.
func (p *parser) list(closer string, item func() error) error {
	if p.depth++; p.depth > maxDepth {
		return errors.New("it is nested too deeply")
	}
	for !p.accept(closer) {
		if err := item(); err != nil {
			return err
		}
		if !p.accept(",") && !strings.HasPrefix(p.rest(), closer) {
			return p.expected("a comma or " + closer)
		}
	}
	p.depth--
	return nil
}

func (p *parser) value() (any, error) {
	switch rest := p.rest(); {
	case p.accept("{"):
		members := object{}
		if err := p.list("}", func() error { return p.member(members) }); err != nil {
			return nil, err
		}
		return members, nil
	case p.accept("["):
		items := []any{}
		err := p.list("]", func() error {
			item, err := p.value()
			items = append(items, item)
			return err
		})
		return items, err
	case strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'"):
		return p.string()
	}
	name := nameAt(p.rest())
	switch p.at += len(name); name {
	case "":
		return nil, p.expected("a value")
	case "null", "None":
		return nil, nil
	}
	return bare(name), nil
}

func (p *parser) member(members object) error {
	written, err := p.value()
	if err != nil {
		return err
	}
	key, isText := textOf(written)
	if !isText || !p.accept(":") {
		return p.expected("a name and a colon")
	}
	p.sawCallKey = p.sawCallKey || isCallKey(key)
	value, err := p.value()
	// A second step in one object is a later call.
	if _, isRepeated := members[key]; !isRepeated {
		members[key] = value
	}
	return err
}

func textOf(value any) (string, bool) {
	if word, isBare := value.(bare); isBare {
		return string(word), true
	}
	text, isText := value.(string)
	return text, isText
}

func (p *parser) string() (any, error) {
	quote := p.text[p.at : p.at+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(p.text[p.at:], triple) {
		quote = triple
	}
	var text []byte
	for p.at += len(quote); p.at < len(p.text); {
		switch rest := p.text[p.at:]; {
		case strings.HasPrefix(rest, quote):
			p.at += len(quote)
			return string(text), nil
		case rest[0] == '\\' && len(rest) > 1:
			char, after := unescape(rest)
			text, p.at = utf8.AppendRune(text, char), len(p.text)-len(after)
		default:
			text, p.at = append(text, rest[0]), p.at+1
		}
	}
	return nil, errCutOff
}

// unescape reads one escape. As in Python, a backslash before anything else stands for itself.
func unescape(text string) (char rune, rest string) {
	if strings.IndexByte(`"'/`, text[1]) >= 0 {
		return rune(text[1]), text[2:]
	}
	if high := codeUnit(text); utf16.IsSurrogate(high) {
		if pair := utf16.DecodeRune(high, codeUnit(text[6:])); pair != utf8.RuneError {
			return pair, text[12:]
		}
		return utf8.RuneError, text[6:]
	}
	char, _, rest, err := strconv.UnquoteChar(text, 0)
	if err != nil {
		return '\\', text[1:]
	}
	return char, rest
}

// codeUnit reads \uXXXX, or returns 0.
func codeUnit(text string) rune {
	if len(text) < 6 || !strings.HasPrefix(text, `\u`) {
		return 0
	}
	unit, _ := strconv.ParseUint(text[2:6], 16, 16)
	return rune(unit)
}
