package model

import (
	"context"
	"regexp"
	"strings"

	"errand/internal/protocol"
)

// templateTokens allows for the markers that a chat template puts around the messages.
const templateTokens = 48

// Count implements Model.
func (s *Server) Count(ctx context.Context, prompt protocol.Prompt) (int, error) {
	if s.kind != llamaServer {
		return Estimate(prompt), nil
	}
	var counted struct{ Tokens []int }
	err := s.post(ctx, s.root+"/tokenize", map[string]string{"content": prompt.System + "\n" + prompt.User}, &counted)
	return len(counted.Tokens) + templateTokens, err
}

// plainWord is a word of the shape that vocabularies hold in few pieces, with the space that they join to it.
var plainWord = regexp.MustCompile(` ?\b[A-Za-z][a-z]{0,13}\b`)

// Estimate counts high, for a server that has no tokenizer to ask.
// Every byte is a token, as digits, codes and rare scripts can be, but for those of plain words.
func Estimate(prompt protocol.Prompt) int {
	text := prompt.System + "\n" + prompt.User
	tokens := len(text) + templateTokens
	for _, word := range plainWord.FindAllString(text, -1) {
		vowels := 0
		for _, letter := range word {
			if strings.ContainsRune("aeiouyAEIOU", letter) {
				vowels++
			}
		}
		// Letters at random have few vowels.
		if 4*vowels >= len(word)-1 {
			tokens -= len(word) - (len(word)+2)/3
		}
	}
	return tokens
}
