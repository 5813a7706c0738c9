package find

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"errand/internal/page"
	"errand/internal/words"
)

const (
	// shortlist is how many matches a search returns, and shares its probability among.
	shortlist = 20
	// maxEmbedded bounds the names embedded when no words match.
	maxEmbedded = 160
	tieMargin   = 0.4
	// sureMeaning is the similarity from which a name counts as another wording of the query.
	sureMeaning = 0.68
)

// Verdict says whether a search's best match may be acted on.
type Verdict int

// The verdicts, from worst to best.
const (
	Nothing Verdict = iota
	Unsure
	Tied
	Sure
)

// Match is an element with its score.
type Match struct {
	*page.Element
	Features Features
	Score    float64
	// Probability is the calibrated chance that this element, or one that does the same, is meant.
	Probability float64
	similarity  float64
	isTied      bool
}

// Result holds the best matches first.
type Result struct {
	Matches []*Match
	Verdict Verdict
	// Counted is how many elements there are to count, where an ordinal asks for more.
	Counted int
}

// Best returns the first match's element, or nil.
func (r Result) Best() *page.Element {
	if len(r.Matches) == 0 {
		return nil
	}
	return r.Matches[0].Element
}

// Alike returns the best match's element and those that fit as well.
func (r Result) Alike() (elements []*page.Element) {
	for i, m := range r.Matches {
		if i == 0 || m.isTied {
			elements = append(elements, m.Element)
		}
	}
	return elements
}

// IsLiteral reports whether the best match is named by the query word for word.
func (r Result) IsLiteral() bool { return len(r.Matches) > 0 && r.Matches[0].Features[fLiteral] == 1 }

// ByWords ranks the elements of the wanted sorts without the model. The given words need not be found.
func (x *Index) ByWords(text string, want Kind, given ...words.Word) Result {
	s, matches, exists := x.byWords(text, want, given)
	return s.judge(matches, exists)
}

// Search ranks the elements of the wanted sorts. It embeds only when words do not settle the matter.
func (x *Index) Search(ctx context.Context, text string, want Kind) (Result, error) {
	s, matches, exists := x.byWords(text, want, nil)
	if len(matches) > 0 && s.subject != "" && !isSettled(matches[0]) {
		var err error
		if matches, err = s.addMeaning(ctx, matches); err != nil {
			return Result{}, err
		}
	}
	return s.judge(matches, exists), nil
}

func isSettled(m *Match) bool {
	f := m.Features
	return f[fLiteral] == 1 || f[fNth] == 1 || (f[fExplained] > 0.8 && f[fHead] > 0.8 && f[fText]+f[fClashes] == 0)
}

func (x *Index) byWords(text string, want Kind, given []words.Word) (s *search, matches []*Match, exists bool) {
	q := parse(text)
	q.grant(given)
	s = newSearch(x, q)
	anchors, modal := s.anchors(), x.openModal()
	all := make([]Match, len(x.entries))
	for i := range x.entries {
		e, m := &x.entries[i], &all[i]
		if e.kind&want == 0 || (!e.IsControl() && (s.own[i] == nil && e.kind&s.sorts.fit == 0 || x.isLabel(e.Element) || s.isInstruction(e))) {
			continue
		}
		m.Element = e.Element
		f := &m.Features
		matched := s.describe(e, f)
		if s.cover(matched, isAnywhere)+f[fWhole] > 0 || !s.asks(isHead) || e.kind&(Valued|Toggle) != 0 {
			s.describeSurroundings(e, f, matched, anchors)
		}
		f[fSpelling] = flag(f[fWhole] > 0.9 && strings.Contains(text, strings.TrimRight(e.Title(), ":* ")))
		if len(s.terms) == 0 && e.Name == strings.Trim(text, `"' `) {
			f[fLiteral], f[fHead], f[fWhole], f[fMutual], f[fExplained] = 1, 1, 1, 1, 1
		}
		// Where MiniLM is not asked, shared words stand in for shared meaning.
		f[fMeaning] = f[fMutual]
		f[fBehind] = flag(modal != nil && !isIn(e.Element, modal))
		f[fRepeat] = flag(e.isRepeat)
		matches = append(matches, m)
	}
	rank(matches)
	exists = s.markNth(matches, anchors)
	rank(matches)
	return s, matches, exists
}

// isInstruction reports whether a text tells the reader to do what the query says, as help on a page does.
func (s *search) isInstruction(e *entry) bool {
	if e.IsControl() || s.own[e.Index] == nil || len(e.names[0]) <= strings.Count(s.literal, " ")+1 {
		return false
	}
	name := s.spell(e.names[0])
	texts := strings.Fields(name)
	_, verb := words.Longest(verbs, texts)
	isOrder := verb+words.Class("verb.command").Prefix(texts)+words.Class("verb.locate").Prefix(texts) > 0
	return strings.Contains(name, s.literal) && (isOrder || s.spoken != s.literal && strings.Contains(name, s.spoken))
}

// isLabel reports whether a text only names the field beside it, which is then what is meant.
func (x *Index) isLabel(text *page.Element) bool {
	return slices.ContainsFunc(x.Elements[max(0, text.Index-2):min(len(x.Elements), text.Index+3)], func(e *page.Element) bool {
		return text.Role == "text" && (e.Label == text.Name || (e.IsField() || e.IsToggle() || e.Type == "file") && strings.HasPrefix(e.Name, text.Name))
	})
}

func rank(matches []*Match) {
	for _, m := range matches {
		m.Score = m.Features.Score(Weights())
	}
	slices.SortFunc(matches, func(a, b *Match) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Index-b.Index) })
}

func (x *Index) openModal() *page.Scope {
	for _, e := range slices.Backward(x.Elements) {
		for scope := range e.Scopes() {
			if scope.Modal {
				return scope
			}
		}
	}
	return nil
}

func isIn(e *page.Element, container *page.Scope) bool {
	for scope := range e.Scopes() {
		if scope == container {
			return true
		}
	}
	return false
}

// addMeaning embeds the best matches by words and, if those are poor, the other short names too.
func (s *search) addMeaning(ctx context.Context, matches []*Match) ([]*Match, error) {
	isPoor := matches[0].Features[fHead] < 0.8 || !matches[0].IsControl()
	var kept []*Match
	var texts []string
	distinct := map[string]bool{}
	for i, m := range matches {
		text := words.Clip(m.Title(), 100)
		if text == "" {
			text = words.Clip(strings.Join(words.OfMarkup(m.Hint), " "), 40)
		}
		isPlausible := isPoor && m.IsControl() && m.Features[fClashes] == 0 && len(text) <= 50 && (distinct[text] || len(distinct) < maxEmbedded)
		if i < shortlist || isPlausible {
			kept, texts, distinct[text] = append(kept, m), append(texts, text), true
		}
	}
	similarities, err := s.embedder.Similarities(ctx, s.subject, texts)
	if err != nil {
		return nil, err
	}
	for i, m := range kept {
		m.similarity = similarities[i] * flag(texts[i] != "")
		m.Features[fMeaning] = max(0, (m.similarity-0.2)/0.8, m.Features[fMutual])
	}
	rank(kept)
	return kept, nil
}

// Equivalent reports whether two elements do the same: links to one address.
func Equivalent(a, b *page.Element) bool {
	return a == b || (a.Href == b.Href && strings.HasPrefix(a.Href, "http") && !strings.Contains(a.Href+" ", "# ") && !strings.HasSuffix(a.Href, "#!"))
}

func (s *search) judge(matches []*Match, exists bool) Result {
	result := Result{Matches: matches[:min(len(matches), shortlist)], Counted: s.counted}
	if len(matches) == 0 {
		return result
	}
	best := matches[0]
	nothing := math.Exp(NothingFits.Score(Weights()) - best.Score)
	total := nothing
	for _, m := range result.Matches {
		total += math.Exp(m.Score - best.Score)
	}
	isTied := false
	for _, m := range result.Matches {
		for _, same := range result.Matches {
			m.Probability += flag(Equivalent(m.Element, same.Element)) * math.Exp(same.Score-best.Score) / total
		}
		// "The text field" fits every text field, whatever their markup happens to say.
		isAlike := !s.asks(isAnywhere) && s.ordinal == 0 && len(s.regions) == 0 && best.Features[fWhole] < 0.9 && m.Features[fFits] == best.Features[fFits] && m.Features[fBehind] == 0
		m.isTied = !Equivalent(m.Element, best.Element) && (isAlike || m.Features.evidence() > best.Features.evidence()-tieMargin)
		isTied = isTied || m.isTied
	}
	switch {
	case !exists || nothing/total > max(best.Probability, 0.5) && !s.accountsFor(best):
		result.Verdict = Nothing
	case !s.accountsFor(best):
		result.Verdict = Unsure
	case isTied:
		result.Verdict = Tied
	default:
		result.Verdict = Sure
	}
	return result
}

// accountsFor reports whether a match leaves no part of the query unexplained. Only such a match is acted on.
func (s *search) accountsFor(m *Match) bool {
	f := m.Features
	if f[fLiteral] == 1 {
		return true
	}
	if f[fOpposed]+f[fClashes] > 0 || f[fNth] < 0 || (!m.IsControl() && f[fWhole] < 0.6 && f[fFits] == 0) {
		return false
	}
	for t, term := range s.terms {
		// Nothing stands in for a number: order 1041 is not order 1042.
		if own := s.own[m.Index]; term.weight > 0 && term.Text[0] <= '9' && f[fExplained] < 0.99 && (own == nil || own[t] < 1) {
			return false
		}
	}
	return f[fExplained] >= 0.78 || (m.similarity >= sureMeaning && !s.asks(isAround) && m.Probability > 0.6 && f[fHead] == 0)
}

// IsByClueAlone reports whether the query has no word of the element's name, only of its markup or options.
func (m *Match) IsByClueAlone() bool { return m.Features[fClue] > 0 && m.Features[fHead] == 0 }

// Fit runs from 0 to 1, and is 1 when the query and the element's name account for each other.
func (m *Match) Fit() float64 { return 0.3 + 0.5*m.Features[fExplained] + 0.2*m.Features[fWhole] }
