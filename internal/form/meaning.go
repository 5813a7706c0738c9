package form

import (
	"context"
	"slices"
	"strings"

	"errand/internal/embed"
	"errand/internal/profile"
	"errand/internal/words"
)

const (
	// minLikeness and minLead are the cosine that a label needs, and its lead over the nearest other meaning.
	minLikeness     = 0.62
	minFactLikeness = 0.7
	minLead         = 0.06
	maxUnclear      = 40
)

// meanings are compared with a label in which the vocabulary finds nothing. Those of no kind draw away what is merely alike.
var meanings = [][2]string{
	{fullName, "what is your name"}, {fullName, "what should we call you"}, {email, "email address"}, {email, "your inbox"},
	{tel, "phone number"}, {tel, "number we can call you on"}, {"street-address", "street address"}, {"street-address", "where do you live"}, {"street-address", "place of residence"},
	{city, "city or town"}, {postal, "postal code"}, {country, "country"}, {company, "company you work for"}, {company, "where do you work"}, {company, "workplace"},
	{"organization-title", "job title"}, {"organization-title", "what do you do for work"}, {birthday, "date of birth"}, {"url", "personal website"},
	{"", "id number"}, {"", "code"}, {"", "date"}, {"", "start date"}, {"", "message"}, {"", "location"}, {"", "account"}, {"", "how old are you"}, {"", "how many"},
	{"", "where are you going"}, {"", "contact"}, {"", "work experience"}, {"", "number"}, {"", "link"}, {"", "title"},
}

// nearest returns the index of the text that means the same as a label, or -1. Texts with the same group do not compete.
func nearest(ctx context.Context, embedder *embed.Embedder, label string, texts []string, least float64, group func(int) string) int {
	// Without the embedding model, the field is reported as missing.
	likeness, err := embedder.Similarities(ctx, label, texts)
	if err != nil || len(likeness) == 0 {
		return -1
	}
	best := slices.Index(likeness, slices.Max(likeness))
	for i, rival := range likeness {
		if group(i) != group(best) && rival > likeness[best]-minLead {
			return -1
		}
	}
	if likeness[best] < least {
		return -1
	}
	return best
}

// unclear lists the open fields that have a label and no kind.
func (form *Form) unclear() (fields []*Field) {
	for _, f := range form.Fields {
		if f.Kind == "" && f.isOpen() && !f.isUsers() && f.radios == nil && len(compact(f.Caption)) > 2 && len(fields) < maxUnclear {
			fields = append(fields, f)
		}
	}
	return fields
}

// guess gives a field a kind that words did not, unless another field has it already.
func (form *Form) guess(f *Field, kind string) {
	isTaken := slices.ContainsFunc(form.Fields, func(o *Field) bool {
		return tokenOf(o.Kind) == tokenOf(kind) || kind == fullName && o.Kind == family
	})
	if !isTaken && f.suits(kind) {
		f.Kind = kind
	}
}

func (form *Form) classifyByMeaning(ctx context.Context, embedder *embed.Embedder) {
	var texts []string
	for _, meaning := range meanings {
		texts = append(texts, meaning[1])
	}
	for _, f := range form.unclear() {
		if at := nearest(ctx, embedder, f.name(), texts, minLikeness, func(i int) string { return meanings[i][0] }); at >= 0 {
			form.guess(f, meanings[at][0])
		}
	}
}

func telling(text string) []words.Word {
	tokens := slices.DeleteFunc(split(aside.ReplaceAllString(strings.ReplaceAll(text, "#", " no "), "")), func(token string) bool { return isListed("filler", token) })
	for i, token := range tokens {
		// "Membership no." is a member number.
		if tokens[i] = strings.TrimSuffix(token, "ship"); token == "id" || vocabulary().terms[token].kind == number {
			tokens[i] = number
		} else if tokens[i] == "" {
			tokens[i] = token
		}
	}
	return words.Analyse(tokens)
}

// factFor finds the fact that a label asks for: by its words or, with an embedder, by its meaning.
func factFor(ctx context.Context, embedder *embed.Embedder, label string, facts []profile.Fact) (profile.Fact, bool) {
	asked := telling(label)
	covers := func(all, some []words.Word) bool {
		return !slices.ContainsFunc(some, func(word words.Word) bool { return !words.Among(word, all) })
	}
	var texts []string
	for _, fact := range facts {
		if about := telling(fact.About); len(asked) > 0 && covers(asked, about) && covers(about, asked) {
			return fact, true
		}
		texts = append(texts, fact.About)
	}
	if embedder == nil || len(asked) == 0 {
		return profile.Fact{}, false
	}
	at := nearest(ctx, embedder, strings.ToLower(label), texts, minFactLikeness, func(i int) string { return texts[i] })
	// "Order number" and "member number" are alike only in the word that says least.
	if at < 0 || nearest(ctx, embedder, subjectOf(label), []string{subjectOf(texts[at])}, minLikeness, func(int) string { return "" }) < 0 {
		return profile.Fact{}, false
	}
	return facts[at], true
}

func subjectOf(label string) string {
	return strings.Join(slices.DeleteFunc(split(label), func(token string) bool {
		return slices.Contains([]string{"number", "no", "id", "code", "name", "date"}, token) || isListed("filler", token)
	}), " ")
}
