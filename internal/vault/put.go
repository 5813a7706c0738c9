package vault

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/embed"
	"errand/internal/words"
)

// Limits of one page.
const (
	MaxText  = 16 << 20
	maxURL   = 8 << 10
	maxTitle = 1000
)

// ErrBlocked means that the page's site is blocked.
var ErrBlocked = errors.New("the site is blocked")

// record is a page with the vectors of its chunks, where they are known.
type record struct {
	Page
	Vectors []Packed `json:"vectors,omitempty"`
}

// Put stores a page in place of any with its URL. On return it is durable and can be found by its words.
// A page without text is a title-only entry, which never replaces a full one. A zero Seen means now.
func (v *Vault) Put(ctx context.Context, page Page) error {
	stored, err := v.PutAll(ctx, []Page{page})
	if err == nil && stored == 0 {
		return fmt.Errorf("%s: %w", hostOf(page.URL), ErrBlocked)
	}
	return err
}

// PutAll stores pages in one transaction, which is far faster than one by one. It skips blocked sites, and counts the rest.
func (v *Vault) PutAll(ctx context.Context, pages []Page) (stored int, err error) {
	records := make([]record, len(pages))
	for i, page := range pages {
		if records[i].Page, err = checked(page); err != nil {
			return 0, err
		}
	}
	return v.store(ctx, records, false)
}

func checked(page Page) (Page, error) {
	switch {
	case page.URL == "":
		return page, errors.New("the page has no address")
	case len(page.URL) > maxURL:
		return page, fmt.Errorf("the address is over the limit of %d KB", maxURL>>10)
	case len(page.Text) > MaxText:
		return page, fmt.Errorf("the text is over the limit of %d MB", MaxText>>20)
	case page.Seen.IsZero():
		page.Seen = time.Now()
	}
	if page.Seen.Year() < 1678 || page.Seen.Year() > 2261 {
		return page, fmt.Errorf("the page cannot have been seen in the year %d", page.Seen.Year())
	}
	valid := func(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
	page.URL, page.Title, page.Text = valid(page.URL), words.Clip(valid(page.Title), maxTitle), valid(page.Text)
	return page, nil
}

// writer adds pages within one transaction.
type writer struct {
	*transaction
	analyser analyser
	index    index
	next     uint32
	// keepsNewer leaves a stored page alone if it was seen after the one that comes.
	keepsNewer bool
}

func (v *Vault) store(ctx context.Context, records []record, keepsNewer bool) (stored int, err error) {
	err = v.write(ctx, func(t *transaction) error {
		blocked, err := t.blocked()
		if err != nil {
			return err
		}
		w := writer{transaction: t, analyser: analyser{}, index: index{}, keepsNewer: keepsNewer}
		if err := t.row("SELECT next_chunk FROM state").Scan(&w.next); err != nil {
			return err
		}
		first := w.next
		for _, r := range records {
			if host := hostOf(r.URL); !slices.ContainsFunc(blocked, func(site string) bool { return isWithin(host, site) }) {
				if err := w.put(r); err != nil {
					return err
				}
				stored++
			}
		}
		if w.next == first {
			return nil
		}
		if err := t.exec("UPDATE state SET next_chunk = ?", w.next); err != nil {
			return err
		}
		return t.addSegment(first, w.next, w.index)
	})
	if err != nil {
		return 0, err
	}
	v.nudge()
	return stored, nil
}

// storedPage is a page with the ids of its chunks.
type storedPage struct {
	Page
	first, end uint32
}

const selectPage = "SELECT id, id + chunks, url, title, seen, text FROM pages JOIN texts ON page = id WHERE "

func (t *transaction) page(condition string, value any) (p storedPage, err error) {
	var seen int64
	err = t.row(selectPage+condition, value).Scan(&p.first, &p.end, &p.URL, &p.Title, &seen, &p.Text)
	p.Seen = time.Unix(0, seen)
	return p, err
}

func (w *writer) put(r record) error {
	old, err := w.page("url = ?", r.URL)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return w.insert(r)
	case err != nil:
		return err
	}
	isNewer := r.Seen.After(old.Seen)
	if r.Text == "" && old.Text != "" || r.Text == old.Text && r.Title == old.Title || w.keepsNewer && !isNewer && old.Text != "" {
		if !isNewer {
			return nil
		}
		if err := w.exec("UPDATE pages SET seen = ? WHERE id = ?", r.Seen.UnixNano(), old.first); err != nil {
			return err
		}
		return w.edit(old.first, old.end, func(b *block, i uint32) { b.slots[i].seen = seconds(r.Seen) })
	}
	if r.Vectors == nil {
		if r.Vectors, err = w.unchangedVectors(old, r.Page); err != nil {
			return err
		}
	}
	if err := w.delete(old.first, old.end); err != nil {
		return err
	}
	return w.insert(r)
}

// vectorsOf has a vector, or nil, for each chunk of the page.
func (t *transaction) vectorsOf(p storedPage) ([]Packed, error) {
	var id uint32
	var vector []byte
	vectors := make([]Packed, p.end-p.first)
	return vectors, t.each("SELECT chunk, vector FROM vectors WHERE chunk >= ? AND chunk < ?", []any{p.first, p.end}, []any{&id, &vector}, func() error {
		vectors[id-p.first] = vector
		return nil
	})
}

func (w *writer) unchangedVectors(old storedPage, page Page) (vectors []Packed, err error) {
	had, err := w.vectorsOf(old)
	known := map[string]Packed{}
	if texts := Chunks(old.Page); len(texts) == len(had) {
		for i, text := range texts {
			known[text] = had[i]
		}
	}
	for _, text := range Chunks(page) {
		vectors = append(vectors, known[text])
	}
	return vectors, err
}

func (w *writer) insert(r record) error {
	chunks, page := split(r.Text), slot{page: w.next, seen: seconds(r.Seen)}
	if err := w.row("INSERT INTO hosts (name) VALUES (?1) ON CONFLICT DO UPDATE SET name = ?1 RETURNING id", hostOf(r.URL)).Scan(&page.host); err != nil {
		return err
	}
	if err := w.exec("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?)", page.page, len(chunks), r.URL, page.host, r.Seen.UnixNano(), r.Title); err != nil {
		return err
	}
	if err := w.exec("INSERT INTO texts VALUES (?, ?)", page.page, r.Text); err != nil {
		return err
	}
	if len(r.Vectors) != len(chunks) {
		r.Vectors = make([]Packed, len(chunks))
	}
	length := 0
	for i, c := range chunks {
		all := w.analyser.words(c.labelled(r.Page))
		s := slotOf(all, page)
		w.index.add(w.next, all)
		if err := w.insertChunk(c, s, r.Vectors[i]); err != nil {
			return err
		}
		length += int(s.length)
	}
	return w.edit(page.page, w.next, func(b *block, i uint32) { b.slots[i].pageLength = uint16(min(length/pageLengthUnit+1, 1<<16-1)) })
}

func (w *writer) insertChunk(c chunk, s slot, vector Packed) error {
	id := w.next
	w.next++
	if err := w.exec("INSERT INTO chunks VALUES (?, ?, ?, ?, ?)", id, s.page, c.start, c.end, c.heading); err != nil {
		return err
	}
	if err := w.edit(id, id+1, func(b *block, i uint32) { b.slots[i] = s }); err != nil {
		return err
	}
	if len(vector) != embed.Dimensions {
		return w.exec("INSERT INTO queue VALUES (?)", id)
	}
	return w.setVector(id, vector)
}

func (t *transaction) setVector(id uint32, vector Packed) error {
	if err := t.exec("INSERT INTO vectors VALUES (?, ?, ?)", id, modelID, []byte(vector)); err != nil {
		return err
	}
	return t.edit(id, id+1, func(b *block, i uint32) {
		b.slots[i].flags |= isEmbedded
		b.signs[i], b.refinements[i] = vector.codes()
	})
}

// delete removes the page whose chunks are those from first up to end.
func (t *transaction) delete(first, end uint32) error {
	for _, from := range []string{"pages WHERE id", "texts WHERE page", "chunks WHERE id", "vectors WHERE chunk", "queue WHERE chunk"} {
		if err := t.exec("DELETE FROM "+from+" BETWEEN ? AND ?", first, end-1); err != nil {
			return err
		}
	}
	return t.edit(first, end, func(b *block, i uint32) { b.slots[i], b.signs[i], b.refinements[i] = slot{}, code{}, code{} })
}
