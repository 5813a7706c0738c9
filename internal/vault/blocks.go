package vault

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"runtime/debug"
	"sync"
	"time"
)

const (
	blockSize = 256
	slotBytes = 64
	codeBytes = 48
	// largeMirror, in chunks, is where a doubled heap begins to matter.
	largeMirror = 250_000
	// pageLengthUnit lets a long page's length fit its field.
	pageLengthUnit = 8
)

const (
	isEmbedded uint8 = 1 << iota
	isForeign
)

// slot is what ranking and filtering need to know of a chunk. Its page is 0 if there is no such chunk.
type slot struct {
	page, host uint32
	// seen is in Unix seconds, and lengths count terms.
	seen          uint32
	pageLength    uint16
	length, flags uint8
}

// slotOf adds to a page's slot what a chunk's words tell.
func slotOf(all []word, page slot) slot {
	if page.length = uint8(min(contentLength(all), 255)); looksForeign(all) {
		page.flags = isForeign
	}
	return page
}

func seconds(moment time.Time) uint32 { return uint32(min(max(moment.Unix(), 0), 1<<32-1)) }

// block packs the slots and codes of consecutive chunks into one row, so that a million load in a moment.
type block struct {
	slots              [blockSize]slot
	signs, refinements [blockSize]code
}

// encode returns no bytes for a block without chunks.
func (b *block) encode() []byte {
	if b.slots == [blockSize]slot{} {
		return []byte{}
	}
	data, order := make([]byte, 0, blockSize*(slotBytes+codeBytes)), binary.LittleEndian
	for i, s := range b.slots {
		data = order.AppendUint32(order.AppendUint32(order.AppendUint32(data, s.page), s.host), s.seen)
		data = b.signs[i].appendTo(append(order.AppendUint16(data, s.pageLength), s.length, s.flags))
	}
	for i := range b.refinements {
		data = b.refinements[i].appendTo(data)
	}
	return data
}

func decodeBlock(data []byte) *block {
	b, order := new(block), binary.LittleEndian
	for i := range min(len(data)/slotBytes, blockSize) {
		record := data[i*slotBytes:][:slotBytes]
		b.slots[i] = slot{order.Uint32(record), order.Uint32(record[4:]), order.Uint32(record[8:]), order.Uint16(record[12:]), record[14], record[15]}
		b.signs[i].read(record[slotBytes-codeBytes:])
	}
	for i := 0; blockSize*slotBytes+(i+1)*codeBytes <= len(data) && i < blockSize; i++ {
		b.refinements[i].read(data[blockSize*slotBytes+i*codeBytes:])
	}
	return b
}

func (c *code) appendTo(data []byte) []byte {
	for _, word := range c {
		data = binary.LittleEndian.AppendUint64(data, word)
	}
	return data
}

func (c *code) read(data []byte) {
	for word := range c {
		c[word] = binary.LittleEndian.Uint64(data[8*word:])
	}
}

// block returns a block as this transaction has left it.
func (t *transaction) block(id uint32) (*block, error) {
	if b := t.edited[id]; b != nil {
		return b, nil
	}
	var data []byte
	if err := t.row("SELECT data FROM blocks WHERE id = ?", id).Scan(&data); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	return decodeBlock(data), nil
}

// edit changes the slots and codes of the chunks from first up to end.
func (t *transaction) edit(first, end uint32, change func(b *block, i uint32)) error {
	for id := first; id < end; id++ {
		b, err := t.block(id / blockSize)
		if err != nil {
			return err
		}
		t.edited[id/blockSize] = b
		change(b, id%blockSize)
	}
	return nil
}

// saveBlocks stamps them with a new version, by which every process finds what it must load again.
func (t *transaction) saveBlocks() error {
	if len(t.edited) == 0 {
		return nil
	}
	if err := t.exec("UPDATE state SET version = version + 1"); err != nil {
		return err
	}
	for id, b := range t.edited {
		if err := t.exec("REPLACE INTO blocks SELECT ?, version, ? FROM state", id, b.encode()); err != nil {
			return err
		}
	}
	return nil
}

// mirror is a process's copy of the blocks, loaded by its first search.
type mirror struct {
	version int64
	blocks  []*block
	// The totals are of the chunks that exist.
	pages, chunks, embedded, length int
	// These are scratch space for one search, by chunk id.
	chunkScores, pageScores []float32
	distances               []uint8
	inChunks, inPages       []occurrence
}

// collectSooner keeps garbage from growing to the size of the mirror. Blocks hold no pointers, so collecting costs little.
var collectSooner = sync.OnceFunc(func() { debug.SetGCPercent(30) })

// noChunks stands in for every empty block.
var noChunks = new(block)

func (m *mirror) slot(id uint32) *slot { return &m.blocks[id/blockSize].slots[id%blockSize] }

func (m *mirror) estimate(e *estimator, id uint32) float32 {
	return e.estimate(m.blocks[id/blockSize], id%blockSize)
}

func (m *mirror) refresh(t *transaction) error {
	var id int
	var data sql.RawBytes
	version, newest := m.version, m.version
	err := t.each("SELECT id, version, data FROM blocks WHERE version > ?", []any{m.version}, []any{&id, &version, &data}, func() error {
		for len(m.blocks) <= id {
			m.blocks = append(m.blocks, noChunks)
		}
		m.count(id, -1)
		if m.blocks[id] = noChunks; len(data) > 0 {
			m.blocks[id] = decodeBlock(data)
		}
		if m.count(id, 1); m.chunks > largeMirror {
			collectSooner()
		}
		newest = max(newest, version)
		return nil
	})
	if err == nil {
		m.version = newest
	}
	m.makeRoom()
	return err
}

func (m *mirror) makeRoom() {
	if size := len(m.blocks) * blockSize; size > len(m.distances) {
		m.chunkScores, m.pageScores, m.distances = grown(m.chunkScores, size), grown(m.pageScores, size), grown(m.distances, size)
	}
}

func grown[T any](values []T, size int) []T { return append(values, make([]T, size-len(values))...) }

func (m *mirror) count(blockID, sign int) {
	for i, s := range &m.blocks[blockID].slots {
		if s.page == 0 {
			continue
		}
		m.chunks, m.length, m.embedded = m.chunks+sign, m.length+sign*int(s.length), m.embedded+sign*int(s.flags&isEmbedded)
		if int(s.page) == blockID*blockSize+i {
			m.pages += sign
		}
	}
}
