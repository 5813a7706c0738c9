package step

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"errand/internal/words"
)

// Token is a word, a quoted text or a separator, with its place in the request.
type Token struct {
	// Text is without its quotes.
	Text       string
	Quoted     bool
	Start, End int
	// written has the quotes, and gap is the space before them.
	written, gap string
}

// IsSeparator reports whether the token is punctuation that ends a phrase.
func (t Token) IsSeparator() bool {
	return !t.Quoted && len(t.Text) == 1 && strings.Contains(separators+"\n=", t.Text)
}

// Tokens is a stretch of a request.
type Tokens []Token

// maxPhrase is more tokens than any phrase of the lexicon has.
const maxPhrase = 6

// Prefix returns how many of the leading tokens make the longest phrase of any of the classes. Quoted text never does.
func (t Tokens) Prefix(classes ...words.Class) (length int) {
	var texts []string
	tokensFor := map[int]int{}
	for i, token := range t[:min(len(t), maxPhrase)] {
		if token.Quoted || token.IsSeparator() {
			break
		}
		texts = append(texts, words.Split(token.Text)...)
		if tokensFor[len(texts)] == 0 && len(texts) > 0 {
			tokensFor[len(texts)] = i + 1
		}
	}
	for _, class := range classes {
		length = max(length, tokensFor[class.Prefix(texts)])
	}
	return length
}

// In returns the stretch as the user wrote it, quotes and all.
func (t Tokens) In(request string) string {
	if len(t) == 0 {
		return ""
	}
	return request[t[0].Start:t[len(t)-1].End]
}

// String is like In for tokens that were gathered from several places.
func (t Tokens) String() string {
	var text strings.Builder
	for i, token := range t {
		if i > 0 && (t[i-1].End != token.Start || token.gap != "") {
			text.WriteString(cmp.Or(token.gap, " "))
		}
		text.WriteString(token.written)
	}
	return text.String()
}

const separators = ",;.:!?"

var closers = map[rune]string{'"': `"”`, '“': `”"`, '„': `“”"`, '\'': "'’", '‘': "’'", '«': "»", '`': "`"}

// Tokenize cuts a request into tokens. Punctuation inside a word, as in an address or a number, stays in it.
func Tokenize(text string) (tokens Tokens) {
	// A quote that is not closed once will not be closed later, so the search for its end is not repeated.
	unclosed := map[rune]bool{}
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if closers[r] != "" && !unclosed[r] {
			if token, ok := quoted(text, at, size, closers[r]); ok {
				tokens, at = append(tokens, token), token.End
				continue
			}
			unclosed[r] = true
		}
		end := at + size
		if !unicode.IsSpace(r) {
			if end = len(text); strings.ContainsFunc(text[at:], unicode.IsSpace) {
				end = at + strings.IndexFunc(text[at:], unicode.IsSpace)
			}
			if quote := strings.Index(text[at:end], `="`); quote >= 0 {
				end = at + max(quote, 1)
			}
			end = at + max(len(strings.TrimRight(text[at:end], separators)), size)
		}
		if !unicode.IsSpace(r) || r == '\n' {
			tokens = append(tokens, Token{Text: text[at:end], Start: at, End: end})
		}
		at = end
	}
	end := 0
	for i, token := range tokens {
		tokens[i].written, tokens[i].gap, end = text[token.Start:token.End], text[end:token.Start], token.End
	}
	return tokens
}

// quoted reads up to a closing quote that ends a word, so that apostrophes stay inside.
func quoted(text string, start, opener int, closing string) (Token, bool) {
	var value strings.Builder
	for at := start + opener; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		next, nextSize := utf8.DecodeRuneInString(text[at+size:])
		switch {
		case r == '\\' && (next == '"' || next == '\\'):
			r, size = next, size+nextSize
		case strings.ContainsRune(closing, r) && !unicode.IsLetter(next) && !unicode.IsDigit(next):
			return Token{Text: value.String(), Quoted: true, Start: start, End: at + size}, true
		}
		value.WriteRune(r)
		at += size
	}
	return Token{}, false
}
