package vault

import (
	"database/sql"
	"encoding/binary"
	"iter"
	"maps"
	"slices"
)

const (
	// rowBytes keeps a row of postings within one page of the file.
	rowBytes = 3500
	// maxSegment, in chunks, bounds the time and memory of a merge.
	maxSegment = 1 << 16
)

// postings lists the chunks that have a term: for each, the gap from the last id, doubled, plus 1 if a count follows.
type postings struct {
	data []byte
	last uint32
}

func (p *postings) add(id, count uint32) {
	if gap := uint64(id-p.last) << 1; count == 1 {
		p.data = binary.AppendUvarint(p.data, gap)
	} else {
		p.data = append(binary.AppendUvarint(p.data, gap|1), byte(min(count, 255)))
	}
	p.last = id
}

func occurrences(data []byte) iter.Seq2[uint32, uint32] {
	return func(yield func(id, count uint32) bool) {
		for id, at := uint32(0), 0; at < len(data); {
			gap, size, count := uint64(data[at]), 1, uint32(1)
			if gap >= 0x80 {
				gap, size = binary.Uvarint(data[at:])
			}
			if at += size; gap&1 == 1 {
				count, at = uint32(data[at]), at+1
			}
			if id += uint32(gap >> 1); size <= 0 || !yield(id, count) {
				return
			}
		}
	}
}

// index is an inverted index being built. Chunks come in the order of their ids.
type index map[term]*postings

func (x index) of(key term) *postings {
	p := x[key]
	if p == nil {
		p = new(postings)
		x[key] = p
	}
	return p
}

func (x index) add(id uint32, all []word) {
	terms := make([]term, 0, 2*len(all))
	for _, w := range all {
		if terms = append(terms, w.stem); w.prefix != 0 {
			terms = append(terms, w.prefix)
		}
	}
	slices.Sort(terms)
	for start, end := 0, 1; start < len(terms); end++ {
		if end == len(terms) || terms[end] != terms[start] {
			x.of(terms[start]).add(id, uint32(end-start))
			start = end
		}
	}
}

// segment is the stored index of the chunks from first up to end. Its terms are in order, cut into rows.
// A row's key is the segment's id and the row's last term. Deleted chunks stay listed until the segment is merged.
type segment struct {
	id                 int64
	first, end, chunks uint32
}

func entries(row []byte) iter.Seq2[term, []byte] {
	return func(yield func(term, []byte) bool) {
		for len(row) > 0 {
			key, keySize := binary.Uvarint(row)
			length, lengthSize := binary.Uvarint(row[keySize:])
			if row = row[keySize+lengthSize:]; !yield(term(key), row[:length]) {
				return
			}
			row = row[length:]
		}
	}
}

func (t *transaction) segments() (all []segment, err error) {
	var s segment
	err = t.each("SELECT id, first, end, chunks FROM segments ORDER BY id", nil, []any{&s.id, &s.first, &s.end, &s.chunks}, func() error {
		all = append(all, s)
		return nil
	})
	return all, err
}

func (t *transaction) writeSegment(s segment, x index) error {
	var row []byte
	terms := slices.Sorted(maps.Keys(x))
	for i, key := range terms {
		row = append(binary.AppendUvarint(binary.AppendUvarint(row, uint64(key)), uint64(len(x[key].data))), x[key].data...)
		if i+1 == len(terms) || len(row)+len(x[terms[i+1]].data) > rowBytes {
			if err := t.exec("INSERT INTO postings VALUES (?, ?)", s.id<<termBits|int64(key), row); err != nil {
				return err
			}
			row = row[:0]
		}
	}
	return t.exec("INSERT INTO segments VALUES (?, ?, ?, ?)", s.id, s.first, s.end, s.chunks)
}

// addSegment indexes new chunks, and merges the newest segments while they are of like size, so that there are few.
func (t *transaction) addSegment(first, end uint32, x index) error {
	all, err := t.segments()
	if err != nil {
		return err
	}
	added := segment{1, first, end, end - first}
	if len(all) > 0 {
		added.id = all[len(all)-1].id + 1
	}
	if err := t.writeSegment(added, x); err != nil {
		return err
	}
	from, size := len(all), added.chunks
	for from > 0 && all[from-1].chunks <= size+size/2 && size+all[from-1].chunks <= maxSegment {
		from--
		size += all[from].chunks
	}
	if from == len(all) {
		return nil
	}
	return t.merge(append(all[from:], added))
}

// merge rewrites neighbouring segments as one, without the chunks that are deleted. A lone segment that has none is left as it is.
func (t *transaction) merge(parts []segment) error {
	last := parts[len(parts)-1]
	merged := segment{id: parts[0].id, first: parts[0].first, end: last.end}
	exists := make([]bool, merged.end-merged.first)
	var b *block
	for id := merged.first; id < merged.end; id++ {
		if b == nil || id%blockSize == 0 {
			var err error
			if b, err = t.block(id / blockSize); err != nil {
				return err
			}
		}
		if b.slots[id%blockSize].page != 0 {
			exists[id-merged.first] = true
			merged.chunks++
		}
	}
	if merged == last {
		return nil
	}
	var row sql.RawBytes
	x, keys := index{}, []any{merged.id << termBits, (last.id+1)<<termBits - 1}
	err := t.each("SELECT data FROM postings WHERE key BETWEEN ? AND ? ORDER BY key", keys, []any{&row}, func() error {
		for key, data := range entries(row) {
			kept := x.of(key)
			for id, count := range occurrences(data) {
				if exists[id-merged.first] {
					kept.add(id, count)
				}
			}
			if kept.last == 0 {
				delete(x, key)
			}
		}
		return nil
	})
	if err == nil {
		err = t.exec("DELETE FROM postings WHERE key BETWEEN ? AND ?", keys...)
	}
	if err == nil {
		err = t.exec("DELETE FROM segments WHERE id BETWEEN ? AND ?", merged.id, last.id)
	}
	if err != nil || merged.chunks == 0 {
		return err
	}
	return t.writeSegment(merged, x)
}

// postingsOf returns a term's postings in each segment, in order.
func (t *transaction) postingsOf(wanted term) (lists [][]byte, err error) {
	var raw sql.RawBytes
	err = t.each("SELECT (SELECT data FROM postings WHERE key >= s.id << ?1 | ?2 AND key < (s.id + 1) << ?1 ORDER BY key LIMIT 1) FROM segments s ORDER BY id",
		[]any{termBits, int64(wanted)}, []any{&raw}, func() error {
			for key, data := range entries(raw) {
				if key == wanted {
					lists = append(lists, slices.Clone(data))
				}
			}
			return nil
		})
	return lists, err
}
