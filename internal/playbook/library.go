package playbook

import (
	"context"
	"embed"
	"slices"
	"sync"
)

// minSimilarity is where, for MiniLM, a request stops being about a playbook's subject.
const minSimilarity = 0.25

//go:embed builtin/*.yaml
var files embed.FS

// Library is the playbooks that a model may be given.
type Library []*Playbook

// BuiltIn returns the playbooks that come with Errand.
var BuiltIn = sync.OnceValue(func() (library Library) {
	entries, _ := files.ReadDir("builtin")
	for _, entry := range entries {
		data, _ := files.ReadFile("builtin/" + entry.Name())
		p, err := Parse(data)
		if err != nil {
			panic(err)
		}
		library = append(library, p)
	}
	return library
})

// Named returns a playbook, or nil.
func (l Library) Named(name string) *Playbook {
	if at := slices.IndexFunc(l, func(p *Playbook) bool { return p.Name == name }); at >= 0 {
		return l[at]
	}
	return nil
}

// Comparer gives each text's similarity to a query.
type Comparer interface {
	Similarities(ctx context.Context, query string, texts []string) ([]float64, error)
}

// Nearest returns the playbook whose description or example is most like a request, or nil if none is like it.
func (l Library) Nearest(ctx context.Context, comparer Comparer, request string) (*Playbook, error) {
	var texts []string
	var owners []*Playbook
	for _, p := range l {
		texts, owners = append(texts, p.Description), append(owners, p)
		for _, example := range p.Examples {
			texts, owners = append(texts, example.Task), append(owners, p)
		}
	}
	similarities, err := comparer.Similarities(ctx, request, texts)
	if err != nil || len(similarities) == 0 || slices.Max(similarities) < minSimilarity {
		return nil, err
	}
	return owners[slices.Index(similarities, slices.Max(similarities))], nil
}
