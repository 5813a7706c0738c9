package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"errand/internal/guard"
	"errand/internal/plan"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/tool"
	"errand/internal/view"
	"errand/internal/words"
)

const (
	// maxKept bounds each list of a conversation. It is many days of tasks.
	maxKept = 2000
	// maxPages is how many pages a value may still be copied from.
	maxPages = 30
)

// Conversation is what a task knows of those before it. It lives in memory only, and serves one task at a time.
// It holds secrets as they are, so its text goes through Secrets.Hide on the way out.
type Conversation struct {
	// summary stands for the turns that were compacted, and history has a line for each turn since.
	summary string
	history []string

	// The ledger is exact, and no compaction touches it.
	said    []string
	filled  []filling
	remains []string

	plan    *plan.Plan
	secrets guard.Secrets
	sources guard.Sources
	// secretSites has, for each reference, the sites of the tasks in which the user gave it.
	secretSites map[string][]string
	addresses   []string
	// pages has the text of the latest pages that a model was shown.
	pages []string
}

// filling is the latest step that set a field.
type filling struct{ field, step string }

func keep[T any](list []T, item T, limit int) []T {
	return append(list[max(0, len(list)+1-limit):], item)
}

// hear takes in the user's words: their secrets become references, and their addresses may be opened.
func (c *Conversation) hear(g *guard.Guard, text string) {
	g.Secrets.Detect(text)
	g.Hear(text)
	c.said = keep(c.said, text, maxKept)
	for _, token := range step.Tokenize(text) {
		if address := step.Address(token.Text); address != "" {
			c.noteAddress(address)
		}
	}
	for _, address := range c.addresses {
		g.Know(address)
	}
}

func (c *Conversation) noteFilled(s step.Step, result tool.Result) {
	e := result.Element
	if e == nil || !slices.Contains([]step.Action{step.Type, step.Select, step.Check, step.Uncheck}, s.Action) {
		return
	}
	field := e.Origin + " " + view.Name(e)
	c.filled = keep(slices.DeleteFunc(c.filled, func(f filling) bool { return f.field == field }), filling{field, result.Description}, maxKept)
}

func (c *Conversation) noteAddress(address string) {
	c.addresses = keep(slices.DeleteFunc(c.addresses, func(known string) bool { return known == address }), address, maxKept)
}

// noteFound lets a model quote what a search found, and open the best of it.
func (c *Conversation) noteFound(result tool.Result) {
	for _, address := range slices.Backward(result.Addresses) {
		c.noteAddress(address)
		c.notePage(result.Text)
	}
}

func (c *Conversation) notePage(text string) {
	if !slices.Contains(c.pages, text) {
		c.pages = keep(c.pages, text, maxPages)
	}
}

// close records a task that has ended.
func (c *Conversation) close(r *run) {
	if r.plan == nil {
		return
	}
	c.plan, c.secrets, c.sources = r.plan, r.Session.Guard.Secrets, r.Session.Guard.Sources
	if c.secretSites == nil {
		c.secretSites = map[string][]string{}
	}
	for _, name := range r.ownSecrets() {
		c.secretSites[name] = append(c.secretSites[name], r.sites...)
	}
	for _, item := range r.plan.Checklist() {
		c.remains = slices.DeleteFunc(c.remains, func(text string) bool { return text == item.Text })
		if !item.Done && r.outcome.Status != protocol.StatusDone {
			c.remains = keep(c.remains, item.Text, maxKept)
		}
	}
	brief := func(limit int, texts ...string) string {
		return words.Clip(oneLine(c.secrets.Hide(strings.Join(texts, "; "))), limit)
	}
	steps := cmp.Or(brief(240, r.ledger[max(0, len(r.ledger)-4):]...), "none")
	line := fmt.Sprintf("User: %s | Steps: %s | %s %s", brief(300, append([]string{r.request}, r.answers...)...), steps, r.outcome.Status, brief(200, r.outcome.Answer))
	c.history = keep(c.history, strings.TrimSpace(line), maxKept)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// facts lists what the ledger holds and the text does not: first what shares most with the request, then the newest.
func (c *Conversation) facts(request, shown string, hide func(string) string) []string {
	var facts []string
	add := func(kind, text string) {
		if text = oneLine(hide(text)); !strings.Contains(shown, text) {
			facts = append(facts, kind+text)
		}
	}
	for i := range max(len(c.remains), len(c.filled), len(c.said)) {
		if i < len(c.remains) {
			if text := c.remains[len(c.remains)-1-i]; !strings.Contains(request, text) {
				facts = append(facts, "Left undone: "+oneLine(hide(text)))
			}
		}
		if i < len(c.filled) {
			add("Filled: ", c.filled[len(c.filled)-1-i].step)
		}
		if i < len(c.said) {
			add("User said: ", c.said[len(c.said)-1-i])
		}
	}
	// A word counts for more the fewer facts have it.
	holders := map[string][]string{}
	for _, fact := range facts {
		for stem := range stems(words.Clip(fact, maxFact)) {
			holders[stem] = append(holders[stem], fact)
		}
	}
	weight := map[string]int{}
	for stem := range stems(request) {
		for _, fact := range holders[stem] {
			weight[fact] += maxKept / len(holders[stem])
		}
	}
	slices.SortStableFunc(facts, func(a, b string) int { return weight[b] - weight[a] })
	return facts
}

// maxFact is the most characters of one fact that a prompt shows.
const maxFact = 240

func stems(text string) map[string]bool {
	found := map[string]bool{}
	for _, word := range words.Analyse(words.Split(text)) {
		if !words.Filler.Has(word.Text) {
			found[word.Stem] = true
		}
	}
	return found
}
