package step

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"errand/internal/page"
	"errand/internal/words"
)

// forms is the step language. "Q" is a quoted value, "V" a value of one word or quoted, "K" a key,
// "D" a direction, "U" an address, and "T" and "O" are targets in plain words. The first form that fits wins.
var forms = []struct {
	action  Action
	pattern string
}{
	{Look, "look"}, {Back, "back"}, {Back, "go back"}, {Forward, "forward"}, {Forward, "go forward"},
	{Screenshot, "screenshot"}, {Screenshot, "screenshot Q"}, {ReadTables, "read tables|table"},
	{Tabs, "tabs"}, {CloseTab, "close tab"}, {SwitchTab, "switch tab V"}, {SwitchTab, "switch tab T"},
	{DoubleClick, "double click T"}, {DoubleClick, "double-click T"}, {RightClick, "right click T"}, {RightClick, "right-click T"},
	{Click, "click on T"}, {Click, "click T"}, {Hover, "hover over|on T"}, {Hover, "hover T"},
	{Type, "type Q into|in T"}, {SelectText, "select text Q in T"}, {SelectText, "select text Q"}, {SelectText, "select text in|of T"}, {SelectText, "select text T"},
	{Select, "select Q in|from T"}, {Check, "check T"}, {Uncheck, "uncheck T"},
	{Press, "press K"}, {Press, "press K in T"}, {Open, "open U"},
	{Scroll, "scroll D"}, {Scroll, "scroll to D"}, {Scroll, "scroll to the D"}, {Scroll, "scroll D in T"},
	{Scroll, "scroll to the D of T"}, {Scroll, "scroll T to the D"}, {Scroll, "scroll T to the D of the text|list|content"}, {Scroll, "scroll to T"},
	{Expect, "expect Q"}, {Expect, "wait for Q"}, {Highlight, "highlight T"},
	{Drag, "drag T onto O"}, {Drag, "drag T to O"}, {Upload, "upload V into|to T"},
}

// Command is a request that has the form of a step.
type Command struct {
	Step
	// Loose is set when a target has words that may begin another step or a condition, such as "and" or "if".
	// It is a direct command only if an element has exactly that name.
	Loose bool
}

// Parse reads a direct command.
func Parse(text string) (Command, bool) {
	text = strings.TrimSpace(text)
	if command, ok := parseFill(text); ok {
		return command, true
	}
	tokens := Tokenize(text)
	for _, form := range forms {
		command := Command{Step: Step{Action: form.action}}
		if command.match(text, strings.Fields(form.pattern), tokens) {
			return command, true
		}
	}
	return Command{}, false
}

func (c *Command) match(text string, pattern []string, tokens Tokens) bool {
	if len(pattern) == 0 || len(tokens) == 0 {
		return len(pattern) == 0 && (len(tokens) == 0 || len(tokens) == 1 && tokens[0].Text == ".")
	}
	first := tokens[0]
	switch pattern[0] {
	case "T", "O", "K":
		for n := 1; n <= len(tokens); n++ {
			if rest := *c; rest.match(text, pattern[1:], tokens[n:]) && rest.take(pattern[0], text, tokens[:n]) {
				*c = rest
				return true
			}
		}
		return false
	case "Q", "V", "D", "U":
		fits := map[string]bool{"Q": first.Quoted, "V": true, "D": slices.Contains(Directions, strings.ToLower(first.Text)), "U": Address(first.Text) != ""}
		if c.Value = first.Text; pattern[0] == "D" {
			c.Value = strings.ToLower(c.Value)
		}
		return fits[pattern[0]] && c.match(text, pattern[1:], tokens[1:])
	}
	return !first.Quoted && slices.Contains(strings.Split(pattern[0], "|"), strings.ToLower(first.Text)) && c.match(text, pattern[1:], tokens[1:])
}

func (c *Command) take(slot, text string, tokens Tokens) bool {
	span := tokens.In(text)
	switch slot {
	case "K":
		_, err := page.ParseKey(span)
		c.Value = span
		return err == nil
	case "O":
		c.Onto.Words = span
	default:
		c.Target.Words = span
	}
	var plain []string
	for _, token := range tokens {
		if !token.Quoted {
			plain = append(plain, words.Split(token.Text)...)
			c.Loose = c.Loose || token.IsSeparator() || slices.Contains([]string{"and", "or", "then", "but", "when"}, strings.ToLower(token.Text))
		}
	}
	for _, class := range []words.Class{"doubt.condition", "doubt.refusal", "doubt.negation", "doubt.comparison", "doubt.quantity"} {
		c.Loose = c.Loose || class.Occurs(plain)
	}
	return true
}

// Directions are the values of a scroll.
var Directions = []string{"down", "up", "bottom", "top"}

var (
	localHost  = regexp.MustCompile(`^(localhost|\d+\.\d+\.\d+\.\d+|\[[0-9a-f:]+\])(:\d+)?([/?#]|$)`)
	publicHost = regexp.MustCompile(`^([\pL\d-]+\.)+(\pL{2,})(:\d+)?([/?#]|$)`)
)

// Address completes a web address as people type it. It returns "" for any other text.
func Address(text string) string {
	lower := strings.ToLower(text)
	if localHost.MatchString(lower) {
		text = "http://" + text
	} else if host := publicHost.FindStringSubmatch(lower); host != nil {
		// "report.pdf" is the name of a link.
		if _, isReal := publicsuffix.PublicSuffix(host[2]); !isReal {
			return ""
		}
		text = "https://" + text
	}
	address, err := url.Parse(text)
	if err != nil || !(address.Host != "" && (address.Scheme == "http" || address.Scheme == "https") || address.Scheme == "file" || text == "about:blank") {
		return ""
	}
	return address.String()
}
