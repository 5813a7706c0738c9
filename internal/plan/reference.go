package plan

import (
	"slices"
	"strings"
	"unicode"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// isReference reports whether unquoted words describe a value ("the order number", "it") and are not the value itself.
func isReference(tokens step.Tokens) bool {
	first := tokens[0]
	// "the door is at the back" is a sentence to be typed.
	if slices.ContainsFunc(tokens, func(t step.Token) bool { return words.Class("finite").Has(t.Text) }) {
		return false
	}
	return !first.Quoted && first.Text == strings.ToLower(first.Text) && (tokens.Prefix("pronoun") == len(tokens) || tokens.Prefix("determiner") > 0)
}

// lookUp finds on the page the value that words describe: a field's text, or what stands after a label.
func (g *grounding) lookUp(tokens step.Tokens) (value string, source *page.Element) {
	if len(tokens) > 4 && words.Ordinal(tokens[1].Text) != 0 && tokens[2].Text == "word" {
		text, source := g.lookUp(tokens[4:])
		return nthWord(text, words.Ordinal(tokens[1].Text)), source
	}
	// In "the text in the notes box", the container is what can be found.
	for i := range tokens[:min(len(tokens), 4)] {
		if n := tokens[i:].Prefix("place.within"); n > 0 && i > 0 && !find.NamesSomething(tokens[:i].String()) {
			tokens = tokens[i+n:]
			break
		}
	}
	text := tokens.String()
	if field := g.search(text, find.Valued, false); field.Verdict == find.Sure && field.Best().Value != "" && !field.Best().Is(protocol.Secret) {
		return field.Best().Value, field.Best()
	}
	if block := g.search(text, find.Paragraph, false); block.Verdict >= find.Tied && words.Class("kind.paragraph").Occurs(words.Split(text)) {
		// A page's own help may repeat the request, and is not the paragraph meant.
		blocks := slices.DeleteFunc(block.Alike(), func(e *page.Element) bool { return strings.Contains(words.Fold(g.request), words.Fold(e.Name)) })
		if len(blocks) == 1 {
			return blocks[0].Name, blocks[0]
		}
	}
	tokens = tokens[tokens.Prefix("determiner"):]
	for i := range tokens {
		if i > 0 && i+tokens[i:].Prefix("shown") == len(tokens) {
			tokens = tokens[:i]
			break
		}
	}
	if n := tokens.Prefix("value.of"); n < len(tokens) {
		tokens = tokens[n:]
	}
	found := g.afterLabel(words.Fold(tokens.String()))
	// "The code of the Bracket", "the Bracket's code" and "the Bracket code" name a column and a row.
	for i := 1; i < len(tokens) && len(found) == 0; i++ {
		column, row := tokens[i:], tokens[:i]
		if n := column.Prefix("lead.owner", "place.within"); n > 0 {
			column, row = row, column[n:]
		}
		found = g.cellsAt(column.String(), strings.TrimSuffix(strings.TrimSuffix(row[row.Prefix("determiner"):].String(), "'s"), "’s"))
	}
	if len(slices.Compact(found)) != 1 {
		return "", nil
	}
	return found[0], nil
}

// afterLabel lists what stands after each text that reads as a label does.
func (g *grounding) afterLabel(wanted string) (found []string) {
	for i, e := range g.index.Elements {
		label, rest, _ := strings.Cut(e.Name, ":")
		if e.IsControl() || words.Fold(label) != wanted {
			continue
		}
		if rest = strings.TrimSpace(rest); rest != "" {
			found = append(found, rest)
		} else if next := g.index.Elements[min(i+1, len(g.index.Elements)-1)]; next != e && !next.IsField() && next.Join >= e.Join && !e.Is(protocol.Inline) {
			found = append(found, next.Name)
		}
	}
	return found
}

// cellsAt lists the texts that stand under a column's heading and level with a row's name.
func (g *grounding) cellsAt(column, row string) (found []string) {
	named := func(name string) []*page.Element {
		return slices.DeleteFunc(slices.Clone(g.index.Elements), func(e *page.Element) bool {
			return len(e.Name) > 200 || name == "" || words.Fold(e.Name) != words.Fold(name)
		})
	}
	headings := named(column)
	for _, name := range named(row) {
		for _, e := range g.index.Elements {
			if e != name && e.Overlaps(name, 1) && slices.ContainsFunc(headings, func(h *page.Element) bool { return h.Index < e.Index && e.Overlaps(h, 0) }) {
				found = append(found, e.Name)
			}
		}
	}
	return found
}

func nthWord(text string, position int) string {
	all := strings.Fields(text)
	if position < 0 {
		position = len(all)
	}
	if position < 1 || position > len(all) {
		return ""
	}
	return strings.TrimFunc(all[position-1], unicode.IsPunct)
}

// locate meets "find X" by showing X, if the page has it. Later goals can then say "it" or "their".
func (s *situation) locate() Decision {
	g, open := s.grounding, s.open
	name := open.body
	for i := range name {
		if i > 0 && name[i:].Prefix("place.within") > 0 && name[i+1:].Prefix("determiner") > 0 {
			name = name[:i]
			break
		}
	}
	// Alone, "find kettles" asks for a search.
	result := g.search(name.String(), find.Any&^find.Valued, false)
	if open.verb.Prefix("verb.locate") == 0 || len(g.goals) < 2 || !result.IsLiteral() {
		return Decision{}
	}
	return propose(result, step.Highlight, "")
}

// carry reads "copy A and paste it into B" as one step.
func (s *situation) carry() Decision {
	g, open := s.grounding, s.open
	if len(g.goals) < 2 || g.goals[1].intent != enter || len(open.body) == 0 {
		return Decision{}
	}
	into := g.goals[1].body
	into = into[into.Prefix("pronoun"):]
	value, source := g.lookUp(open.body)
	if value == "" || into.Prefix("link.into") == 0 {
		return Decision{}
	}
	result := g.search(into[into.Prefix("link.into"):].String(), find.Valued, true)
	// Of two fields that fit alike, the one copied from is not meant, nor one that is full.
	if result.Verdict == find.Tied || result.Best() == source {
		result.Matches = slices.DeleteFunc(slices.Clone(result.Matches), func(m *find.Match) bool { return m.Element == source || m.Value != "" })
		if len(result.Matches) == 1 && result.Verdict == find.Tied {
			result.Verdict = find.Sure
		} else {
			result.Verdict = find.Unsure
		}
	}
	return propose(result, step.Type, value).merging()
}

// copyInto reads "copy A into B", where A is on the page.
func (s *situation) copyInto() Decision {
	open := s.open
	if open.intent = enter; len(open.body) == 0 || !isReference(open.body) {
		return Decision{}
	}
	return s.situate(open).values()
}

// recasing reads a phrase such as "in capitals", and returns the change that it asks for and its length.
func recasing(tokens step.Tokens) (change func(string) string, length int) {
	for class, change := range map[words.Class]func(string) string{"case.upper": strings.ToUpper, "case.lower": strings.ToLower} {
		if n := tokens.Prefix(class); n > 0 {
			return change, n
		}
	}
	return func(text string) string { return text }, 0
}
