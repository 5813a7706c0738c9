package guard

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

const (
	// maxSeen is the bytes of page text that a guard remembers. Past it, any text may have come from the sites that did not fit.
	maxSeen = 32 << 20
	// minPiece is the fewest letters or digits that can tell something about the user.
	minPiece = 4
)

// Sources remembers where text came from, in memory only. A conversation hands it from one task to the next.
type Sources struct {
	sites map[string]*source
	size  int
	// said holds the pieces of the user's own words, which are theirs to have typed anywhere.
	said map[string]bool
	// allowed holds pairs of sites, from and to.
	allowed map[[2]string]bool
}

type source struct {
	texts map[string]bool
	// hasSecret is set once a password or card number was typed there.
	hasSecret, isOverflowing bool
}

func (s *Sources) of(site string) *source {
	if s.sites == nil {
		s.sites, s.allowed = map[string]*source{}, map[[2]string]bool{}
	}
	if s.sites[site] == nil {
		s.sites[site] = &source{texts: map[string]bool{}}
	}
	return s.sites[site]
}

// siteOfFrame gives a frame without an address of its own to the page around it.
func siteOfFrame(origin string, snapshot *page.Snapshot) string {
	return cmp.Or(SiteOf(origin), SiteOf(snapshot.URL))
}

// See records a page that the task has seen: its links as known addresses, and its text as its site's.
func (g *Guard) See(snapshot *page.Snapshot) {
	if g.last == snapshot {
		return
	}
	g.last = snapshot
	g.Know(snapshot.URL)
	var from *source
	for i, e := range snapshot.Elements {
		if e.Href != "" {
			g.Know(e.Href)
		}
		if i == 0 || e.Origin != snapshot.Elements[i-1].Origin {
			from = g.Sources.of(siteOfFrame(e.Origin, snapshot))
		}
		for _, text := range []string{e.Name, e.Value} {
			if g.Sources.size > maxSeen {
				from.isOverflowing = true
			} else if !from.texts[text] {
				from.texts[text], g.Sources.size = true, g.Sources.size+len(text)
			}
		}
	}
}

// Hear records the user's own words.
func (g *Guard) Hear(text string) {
	if g.Sources.said == nil {
		g.Sources.said = map[string]bool{}
	}
	for _, piece := range pieces(words.Split(text), true) {
		g.Sources.said[piece] = true
	}
}

// pieces returns the parts by which text is recognised: pairs of words and long numbers, and each word if that is wanted.
// A pair is written without its space, so that a number is the same however it is grouped in two.
func pieces(texts []string, withWords bool) (found []string) {
	for i, text := range texts {
		if len(text) >= minPiece && (withWords || strings.ContainsFunc(text, unicode.IsDigit)) {
			found = append(found, text)
		}
		if i > 0 && len(texts[i-1]+text) >= minPiece && !words.Filler.Has(text) && !words.Filler.Has(texts[i-1]) {
			found = append(found, texts[i-1]+text)
		}
	}
	return found
}

// carry asks before text that was seen on one site is first typed on another, which can read it before anything is sent.
func (g *Guard) carry(ctx context.Context, s step.Step, e *page.Element, snapshot *page.Snapshot) error {
	g.See(snapshot)
	if e == nil || (s.Action != step.Type && (s.Action != step.Select || !e.IsTypable())) {
		return nil
	}
	to, isSecret := siteOfFrame(e.Origin, snapshot), e.Is(protocol.Secret)
	target, typed, foreign := g.Sources.of(to), words.Split(s.Value), map[string]bool{}
	for _, piece := range pieces(typed, len(typed) <= 2) {
		if !g.Sources.said[piece] {
			foreign[piece] = true
		}
	}
	for _, from := range slices.Sorted(maps.Keys(g.Sources.sites)) {
		route, seen := [2]string{from, to}, g.Sources.sites[from]
		if from == to || from == "" || g.Yes || g.Sources.allowed[route] || !(isSecret && seen.hasSecret || seen.holds(foreign)) {
			continue
		}
		s.Value = words.Clip(g.Secrets.Hide(s.Value), 300)
		if _, err := g.approve(ctx, fmt.Sprintf("%s on %s? That may carry your data there from %s.", sentence(s), to, from), false, "Allow"); err != nil {
			return err
		}
		g.Sources.allowed[route] = true
	}
	target.hasSecret = target.hasSecret || isSecret
	return nil
}

func (s *source) holds(wanted map[string]bool) bool {
	if len(wanted) == 0 || s.isOverflowing {
		return len(wanted) > 0
	}
	for text := range s.texts {
		if slices.ContainsFunc(pieces(words.Split(text), true), func(piece string) bool { return wanted[piece] }) {
			return true
		}
	}
	return false
}
