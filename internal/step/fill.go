package step

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// The actions on a whole form. A step's Value names the profile, and its Details add to it.
const (
	FillForm    Action = "fill_form"
	PreviewFill Action = "preview_fill"
	UndoFill    Action = "undo_fill"
)

// NoProfile as a fill's Value leaves only its Details to fill from.
const NoProfile = "."

var (
	fillCommand = regexp.MustCompile(`(?is)^(?:please )?(?:(preview)(?: filling)?|fill(?: in| out| up)?|complete|autofill) (?:(every page of|all pages of) )?(?:(?:the|this|that) )?(whole |entire )?form(?: in| out)?(?: for me)?` +
		`(?: (?:with|using|from) (?:(?:my|the) (?:([^"\n,.]{1,40}?) )??(profile|details|information|info)\b))?(?:,? please)?(.*)$`)
	undoCommand     = regexp.MustCompile(`(?i)^undo (?:the |that |this )?(?:form )?fill(?:ing)?(?: the form)?\.?$`)
	rememberCommand = regexp.MustCompile(`(?is)^(?:please )?remember(?: that|:)? (?:my |our |the )?([^"\n]+?)(?: is:? | are | = |: )(.+)$`)
	forgetCommand   = regexp.MustCompile(`(?i)^forget my ([^"\n]+?)\.?$`)
)

// parseFill reads `fill the form [with my work profile] [but phone 555 0100] [from "DOCUMENT"]`.
func parseFill(text string) (command Command, ok bool) {
	if undoCommand.MatchString(text) {
		return Command{Step: Step{Action: UndoFill}}, true
	}
	found := fillCommand.FindStringSubmatch(text)
	if found == nil || strings.IndexFunc(found[6], unicode.IsLetter) == 0 {
		return command, false
	}
	command = Command{Step: Step{Action: FillForm, Value: found[4], EveryPage: found[2] != ""}}
	if found[1] != "" {
		command.Action = PreviewFill
	}
	rest, namesProfile := Tokenize(found[6]), found[5] != ""
	for len(rest) > 0 && rest[len(rest)-1].IsSeparator() {
		rest = rest[:len(rest)-1]
	}
	switch tail := skip(rest, ",", "and", "then"); {
	case len(rest) == 0:
		return command, true
	case len(tail) == 2 && isOneOf(tail[0], "from", "using") && tail[1].Quoted:
		if command.Details = tail[1].Text; isOneOf(tail[0], "from") && !namesProfile {
			command.Value = NoProfile
		}
		return command, true
	case len(tail) > 0 && (isOneOf(tail[0], "but", "except", "use", "using") || namesProfile && len(tail) < len(rest)):
		command.Details = pairs(skip(tail, "but", "except"))
	}
	return command, command.Details != ""
}

func isOneOf(token Token, texts ...string) bool {
	return !token.Quoted && slices.Contains(texts, strings.ToLower(token.Text))
}

func skip(tokens Tokens, texts ...string) Tokens {
	for len(tokens) > 0 && isOneOf(tokens[0], texts...) {
		tokens = tokens[1:]
	}
	return tokens
}

// pairs turns "phone is 555 0100, and use Acme as the company" into a "label: value" on each line. It is empty if any part is something else.
func pairs(tokens Tokens) string {
	var lines []string
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t Token) bool { return isOneOf(t, ",", ";", "and", "\n") })
		if end < 0 {
			end = len(tokens)
		}
		clause := skip(tokens[:end], "use", "using", "with")
		tokens = skip(tokens[end:], ",", ";", "and", "\n")
		link := slices.IndexFunc(clause, func(t Token) bool { return isOneOf(t, "is", ":", "=", "as", "for") })
		// With no link, the value begins where plain words end.
		start := slices.IndexFunc(clause, func(t Token) bool {
			return t.Quoted || strings.ContainsFunc(t.Text, func(r rune) bool { return !unicode.IsLower(r) && r != '-' })
		})
		var label, value Tokens
		switch {
		case link > 0 && isOneOf(clause[link], "as", "for"):
			value, label = clause[:link], clause[link+1:]
		case link > 0:
			label, value = clause[:link], clause[link+1:]
		case start > 0 && clause.Prefix("verb.point", "verb.submit", "verb.key", "verb.check", "verb.visit") == 0:
			label, value = clause[:start], clause[start:]
		}
		if label = skip(label, "the", "my"); len(label) == 0 || len(value) == 0 {
			return ""
		}
		lines = append(lines, label.String()+": "+unquoted(value))
	}
	return strings.Join(lines, "\n")
}

func unquoted(tokens Tokens) string {
	if len(tokens) == 1 {
		return tokens[0].Text
	}
	return tokens.String()
}

func (s Step) fillString() string {
	text := map[Action]string{FillForm: "fill the form", PreviewFill: "preview the form", UndoFill: "undo the fill"}[s.Action]
	if s.EveryPage {
		text = strings.Replace(text, " the ", " every page of the ", 1)
	}
	link := " using "
	if s.Value == NoProfile {
		link = " from "
	} else if s.Value != "" {
		text += " with my " + s.Value + " profile"
	}
	if s.Details != "" {
		text += link + `"` + Escape(s.Details) + `"`
	}
	return text
}

// ParseFact reads "remember that my member number is 4471", and "forget my member number", whose value is empty.
func ParseFact(text string) (about, value string, ok bool) {
	if found := forgetCommand.FindStringSubmatch(text); found != nil {
		return found[1], "", true
	}
	found := rememberCommand.FindStringSubmatch(text)
	if found == nil || strings.HasPrefix(strings.ToLower(found[1]), "to ") {
		return "", "", false
	}
	tokens := Tokenize(found[2])
	if len(tokens) > 1 && isOneOf(tokens[len(tokens)-1], ".") {
		tokens = tokens[:len(tokens)-1]
	}
	return found[1], unquoted(tokens), len(tokens) > 0
}
