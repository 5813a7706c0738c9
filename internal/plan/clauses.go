package plan

import (
	"slices"
	"strings"

	"errand/internal/step"
	"errand/internal/words"
)

// pastCourtesy skips punctuation and such words as "please" and "then", but not a "next" or "first" that is the whole point.
func pastCourtesy(tokens step.Tokens) step.Tokens {
	for len(tokens) > 0 {
		n := tokens.Prefix("courtesy")
		if tokens[0].IsSeparator() {
			n = 1
		}
		if n == 0 {
			break
		}
		tokens = tokens[n:]
	}
	return tokens
}

// readClauses cuts a request wherever a separator, "and" or "then" is followed by a verb.
func readClauses(tokens step.Tokens) (goals []goal) {
	for len(tokens) > 0 {
		if _, length := verbAt(pastCourtesy(tokens)); length > 0 || tokens.Prefix("courtesy") > 1 && len(pastCourtesy(tokens)) > 1 {
			tokens = pastCourtesy(tokens)
		}
		found, length := verbAt(tokens)
		// In "Insert > Chart", Insert is a menu.
		if length < len(tokens) && pathSeparator.FindString(tokens[length].Text) == tokens[length].Text {
			found, length = named, 0
		}
		end := length
		for end < len(tokens) && (end == 0 || !startsClause(tokens[end:]) && !endsUnmarked(tokens, end, found, length)) {
			end++
		}
		// "Expand the sections to find X" is about X.
		if at := purposeIn(tokens[:end]); at > 0 && (found == browse || found == click || found == visit) {
			tokens = tokens[at+1:]
			continue
		}
		g := goal{intent: found, verb: tokens[:length], body: trimmed(tokens[length:end])}
		if strings.EqualFold(g.verb.String(), "use") && slices.ContainsFunc(g.body, func(t step.Token) bool { return t.Text == "as" }) {
			g.intent = enter
		}
		// In "delete the page: edit it, clear it and save", the steps do the deleting.
		if isHeadline(tokens[end:]) {
			g.intent, g.verb = visit, step.Tokenize("open")
		}
		// "Write a review" makes something, and "write hello in the box" only types.
		if g.verb.Prefix("verb.create") > 0 && g.body.Prefix("indefinite") > 0 && len(g.body) > 1 {
			g.intent = named
		}
		// In "click One, then Two", the second clause borrows the first one's verb.
		if length == 0 && len(goals) > 0 && !isUnknownVerb(g.body) {
			if last := goals[len(goals)-1]; last.intent != search && last.intent != named && last.intent != command {
				g.intent, g.verb = last.intent, last.verb
			}
		}
		if len(g.verb)+len(g.body) > 0 && (found != browse || end >= len(tokens)-1) {
			goals = append(goals, g)
		}
		for tokens = tokens[end:]; len(tokens) > 0 && (tokens[0].IsSeparator() || tokens.Prefix("link.and") > 0); {
			tokens = tokens[max(1, tokens.Prefix("link.and")):]
		}
	}
	return goals
}

func purposeIn(tokens step.Tokens) int {
	for i := range tokens {
		if tokens[i:].Prefix("purpose") > 0 {
			return i
		}
	}
	return 0
}

func startsClause(tokens step.Tokens) bool {
	if tokens.Prefix("sequence", "narrowed") > 0 {
		return true
	}
	// People drop the comma before a last "hit submit".
	if n := tokens.Prefix("verb.key"); n > 0 && n+tokens[n:].Prefix("verb.submit") == len(trimmed(tokens)) && len(trimmed(tokens)) > n {
		return true
	}
	if (!tokens[0].IsSeparator() || tokens[0].Text == ":" || tokens[0].Text == "=") && tokens.Prefix("link.and") == 0 {
		return false
	}
	rest := pastCourtesy(tokens)
	found, length := verbAt(rest)
	// In "Ada, return date 3 May" and "and review: good", the word is a label.
	isLabel := (found == named || found == submit) && length < len(rest) && (rest[length].Text == ":" || rest[length:].Prefix("label.ending") > 0 && !isName(rest[length], false))
	return length > 0 && !isLabel
}

// endsUnmarked reports whether a clause ends where no known verb follows a comma or "and" to say so.
func endsUnmarked(tokens step.Tokens, at int, asked intent, verbLength int) bool {
	rest := tokens[at:]
	if asked == named && isHeadline(rest) {
		return true
	}
	// "On the Oak board set the quantity" needs no comma.
	if _, length := verbAt(rest); verbLength == 0 && at >= 2 && length > 0 && !isName(rest[0], false) && isName(tokens[at-1], false) && tokens.Prefix("place.within", "place.after") > 0 {
		return true
	}
	if rest[0].Text == ";" && rest[1:].Prefix("place.within", "place.after") > 0 {
		return true
	}
	return asked != enter && (rest[0].Text == "," || rest[0].Text == "." || rest.Prefix("link.and") > 0) && isUnknownVerb(pastCourtesy(rest))
}

// isHeadline reports whether a colon is followed by the steps that make up the clause before it.
func isHeadline(rest step.Tokens) bool {
	if len(rest) < 3 || rest[0].Text != ":" {
		return false
	}
	_, length := verbAt(rest[1:])
	return length > 0 && rest[1+length:].Prefix("pronoun", "determiner") > 0
}

// isUnknownVerb goes by what follows a word: "shred the draft", "ping him".
func isUnknownVerb(tokens step.Tokens) bool {
	return len(tokens) > 1 && !isName(tokens[0], false) && tokens.Prefix(words.Filler, "lead", "several", "doubt.negation") == 0 && tokens[1:].Prefix("determiner", "pronoun") > 0
}

// trimmed drops the punctuation and thanks around a clause.
func trimmed(tokens step.Tokens) step.Tokens {
	for len(tokens) > 0 && tokens[0].IsSeparator() {
		tokens = tokens[1:]
	}
	for cut := len(tokens) - 1; cut >= max(0, len(tokens)-5); cut-- {
		if tail := tokens[cut:]; len(tail) == 1 && (tail[0].IsSeparator() || tail.Prefix("link.and") > 0) || (cut > 0 && tail.Prefix("thanks") == len(tail)) {
			return trimmed(tokens[:cut])
		}
	}
	return tokens
}

// parts cuts a list at its commas and "and"s.
func parts(tokens step.Tokens) (list []step.Tokens) {
	start := 0
	for i := 0; i <= len(tokens); i++ {
		if i == len(tokens) || tokens[i:].Prefix("link.and") > 0 || (tokens[i].IsSeparator() && tokens[i].Text != ":" && tokens[i].Text != "=") {
			if i > start {
				list = append(list, tokens[start:i])
			}
			start = i + max(1, tokens[i:].Prefix("link.and"))
			i = start - 1
		}
	}
	return list
}
