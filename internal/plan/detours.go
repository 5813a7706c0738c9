package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"errand/internal/find"
	"errand/internal/guard"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

const (
	// maxGuesses bounds the links that one goal follows on a hunch, and maxHunches the names embedded to choose them.
	maxGuesses = 4
	maxHunches = 60
	// minHunch is the score of a name that is about as near to the goal as "Account" is to "my orders".
	minHunch = 1.1
)

// detours lists the harmless moves that leave the page to look for the goal: the site's search, the list's next page, a likely section.
func (s *situation) detours() (moves []Proposal) {
	if s.hasUnsavedInput() || s.open.sending != neverSends || s.open.acted && s.hasForm() {
		return nil
	}
	if move, ok := s.lookup(); ok {
		moves = append(moves, move)
	}
	if move, ok := s.nextPage(); ok {
		moves = append(moves, move)
	}
	return append(moves, s.hunches()...)
}

// hasUnsavedInput reports whether leaving the page would lose text. What this request typed and sent is saved.
func (s *situation) hasUnsavedInput() bool {
	return slices.ContainsFunc(s.index.Elements, func(e *page.Element) bool {
		if !e.IsTypable() || e.Is(protocol.Hidden) || isSearchBox(e) {
			return false
		}
		if slices.Contains(s.written, e.Ref) {
			return s.isUnsent
		}
		return e.Is(protocol.Edited) && e.Role != "spinbutton"
	})
}

// wanted returns the name of the thing that the goal is about, while the page has not accounted for it.
func (s *situation) wanted() step.Tokens {
	last := -1
	for i, m := range s.marks {
		if !s.isDue[i] || m.part != subject {
			continue
		}
		// What is being made has no page yet, unlike what it is for.
		if m.isName && (!s.creates || i >= s.scope || s.tokens[s.pastDeterminers(i)-1:].Prefix("lead.owner") > 0) {
			from, to := s.nameRun(i)
			return s.tokens[from:to]
		}
		if last < 0 || s.marks[i-1].isLead || s.isKnown[i-1] && !s.marks[i-1].isFiller {
			last = i
		}
	}
	// "my password" and "a new address" are nothing to search for.
	if last < 0 || s.creates || !s.wantsOutcome() && len(s.open.trail) == 0 || s.tokens[s.pastDeterminers(last):].Prefix("own", "indefinite") > 0 || words.Ordinal(s.tokens[last].Text) != 0 {
		return nil
	}
	end := last
	for end < len(s.marks) && s.isDue[end] && s.marks[end].part == subject {
		end++
	}
	return s.tokens[last:end]
}

func (s *situation) lookup() (Proposal, bool) {
	name, box := s.wanted(), s.searchBox()
	if name == nil || box == nil || s.open.intent == click || formOf(box) == nil {
		return Proposal{}, false
	}
	// The site's search does not cover a list of the user's own, nor find an option of a form.
	own := s.find(s.body, "own")
	isInOwnList := own > s.body && s.marks[own].part == subject && s.marks[own-1].isLead
	isInView := slices.ContainsFunc(s.mentions, func(m find.Mention) bool {
		return m.Whole >= 0.6 && strings.Contains(" "+words.Fold(m.Name)+" ", " "+words.Fold(value(name))+" ")
	})
	if len(s.open.verb) == 0 || isInOwnList || isInView || !isName(name[0], false) && slices.Contains([]intent{choose, check, uncheck, enter}, s.open.intent) && !s.attaches {
		return Proposal{}, false
	}
	// A box in the site's header is the same search on every page.
	path, _, _ := strings.Cut(s.index.URL, "?")
	if box.Within("banner", "navigation") != nil {
		path = box.Hint
	}
	query := strings.TrimSuffix(strings.TrimSuffix(value(name), "'s"), "’s")
	if s.open.query != nil || !isSearchBox(box) || s.open.acted && !s.creates || slices.Contains(s.open.tried, path+" "+query) {
		return Proposal{}, false
	}
	move, next := s.searching(box, query), s.open
	next.progress = next.after(path + " " + query)
	next.query, next.acted = words.Analyse(words.Split(query)), false
	move.rest, move.isQuery = append(move.rest, next), false
	return move, true
}

// nextPage turns a list. A form's own Next button is not that.
func (s *situation) nextPage() (Proposal, bool) {
	result := s.search("next", find.Link|find.Button, false)
	var next *page.Element
	if result.Verdict >= find.Tied && isPager(s.index, result.Best()) {
		next = result.Best()
	} else {
		next = numberedNext(s.index)
	}
	// The same list is on offer once only, so a pager that does nothing is not pressed again.
	seen := "page " + s.index.Text()
	if next == nil || next.Is(protocol.Submits|protocol.Disabled) || slices.Contains(s.open.tried, seen) || s.open.intent != click && s.wanted() == nil && s.ordinalAt() < 0 {
		return Proposal{}, false
	}
	move, again := stepOn(next, step.Click, ""), s.open
	again.progress = again.after(seen)
	// The seventh result is the second on the next page, where this one has five.
	if at := s.ordinalAt(); at >= 0 {
		listed, _ := s.nth()
		counted := cmp.Or(listed.Counted, s.search(s.open.text(), find.Any, false).Counted)
		left := words.Ordinal(s.tokens[at].Text) - counted
		if counted == 0 || left < 1 {
			return move, false
		}
		again.body = slices.Concat(s.tokens[s.body:at], ordinal(left), s.tokens[at+1:s.scope])
	}
	move.rest = []goal{again}
	return move, true
}

// isPager reports whether a control has page numbers beside it, or says what it is.
func isPager(index *find.Index, e *page.Element) bool {
	return slices.ContainsFunc(index.Elements[max(0, e.Index-2):min(len(index.Elements), e.Index+3)], func(other *page.Element) bool {
		_, err := strconv.Atoi(other.Name)
		return err == nil || words.Class("pager").Prefix(words.Split(other.Name)) > 0
	}) || words.Class("pager").Occurs(words.OfMarkup(e.Name+" "+e.Hint+" "+e.In.Hint+" "+e.In.Name))
}

// numberedNext finds the link after the current page's number, which is itself no link.
func numberedNext(index *find.Index) *page.Element {
	for i := 1; i < len(index.Elements); i++ {
		current, next := index.Elements[i-1], index.Elements[i]
		if number, err := strconv.Atoi(current.Name); err == nil && !current.IsControl() && next.Role == "link" && next.Name == strconv.Itoa(number+1) && next.Within("table", "grid") == nil {
			return next
		}
	}
	return nil
}

// hunches ranks the site's own links by how near their names are in meaning to the goal.
func (s *situation) hunches() (moves []Proposal) {
	if s.open.guesses >= maxGuesses || s.open.intent == click || s.open.intent == choose || s.open.intent == enter && !s.creates && !s.attaches || s.err != nil || len(s.open.verb) == 0 {
		return nil
	}
	// Once the thing itself is open, the rest of the site has nothing to add.
	for i, m := range s.marks {
		if m.part == subject && s.isKnown[i] && (m.isName || len(s.open.trail) > 0 && s.open.guesses == 0 && s.find(s.body, "own") >= 0) {
			return nil
		}
	}
	var names []string
	for _, e := range s.index.Elements {
		name := words.Split(e.Title())
		move := stepOn(e, step.Click, "")
		isOwn := e.Role == "link" && guard.SiteOf(e.Href) == guard.SiteOf(s.index.URL) && !strings.Contains(e.Href, "#") && e.Href != s.index.URL
		if isOwn && len(name) > 0 && len(name) <= 3 && len(names) < maxHunches && !slices.Contains(names, e.Title()) && !e.Is(protocol.Titled) &&
			!slices.Contains(s.open.tried, s.signature(e)) && !s.opensForm(e) && !words.Among(words.Analyse(name)[0], slices.Concat(editWords, createWords)) && guard.IsHarmless(move.Step, e, s.index.Snapshot) {
			isPersonal := s.find(s.body, "own") >= 0 && words.Means(name, "account")
			move.Features[fHub], move.Features[fAside] = flag(words.Class("hub").Occurs(name))+flag(isPersonal), flag(e.Within("contentinfo") != nil)
			next := s.open
			next.progress = progress{tried: next.after(s.signature(e)).tried, guesses: next.guesses}
			next.guesses++
			move.rest = []goal{next}
			moves, names = append(moves, move), append(names, e.Title())
		}
	}
	var similarities []float64
	if similarities, s.err = s.index.Similarities(s.ctx, words.Clip(s.gist(), 120), names); s.err != nil {
		return nil
	}
	for i := range moves {
		moves[i].Features[fMeaning] = similarities[i]
	}
	moves = slices.DeleteFunc(moves, func(p Proposal) bool { return p.Features.score() < minHunch })
	slices.SortStableFunc(moves, func(a, b Proposal) int { return cmp.Compare(b.Features.score(), a.Features.score()) })
	return moves[:min(len(moves), maxProposals)]
}

func (s *situation) isNamePart(word words.Word) bool {
	for i, m := range s.marks {
		if m.isName && slices.Contains(s.wordsOf(i), word) {
			return true
		}
	}
	return false
}

// gist is the goal without its verb and its values.
func (s *situation) gist() string {
	var tokens step.Tokens
	for i, m := range s.marks {
		if m.part != action && !(m.part == detail && m.isName) {
			tokens = append(tokens, s.tokens[i])
		}
	}
	return tokens.String()
}
