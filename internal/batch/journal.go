package batch

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"errand/internal/home"
	"errand/internal/playbook"
	"errand/internal/protocol"
)

// entry is a line of a journal. It names its row by a hash, and holds none of its values.
type entry struct {
	Row    string             `json:"row"`
	Status protocol.RowStatus `json:"status"`
	At     time.Time          `json:"at"`
	// Start is the page on which the row began.
	Start string `json:"start,omitempty"`
}

// journal records the rows of a playbook that were, or may have been, submitted.
// A row is on the disk as unsure before it is sent, so no kill can make it look new.
type journal struct {
	file   *os.File
	lock   *flock.Flock
	latest map[string]entry
}

func openJournal(name string) (*journal, error) {
	dir, err := home.Data()
	path := filepath.Join(dir, "batches", strings.ToLower(name)+".jsonl")
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	j := &journal{lock: flock.New(path + ".lock"), latest: map[string]entry{}}
	if isOurs, err := j.lock.TryLock(); err != nil || !isOurs {
		return nil, errors.Join(err, fmt.Errorf("another batch of %s is running. Wait for it, or stop it", name))
	}
	var text []byte
	if j.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		text, err = io.ReadAll(j.file)
	}
	if err != nil {
		j.close()
		return nil, err
	}
	for line := range strings.Lines(string(text)) {
		// A line that a kill cut short was not followed by its step.
		if e := (entry{}); json.Unmarshal([]byte(line), &e) == nil {
			j.latest[e.Row] = e
		}
	}
	return j, nil
}

func (j *journal) note(row string, status protocol.RowStatus, start string) error {
	e := entry{row, status, time.Now().Truncate(time.Second), start}
	line, err := json.Marshal(e)
	if err == nil {
		// The line break comes first, to end a line that was cut short.
		_, err = j.file.Write(append([]byte("\n"), line...))
	}
	if err = errors.Join(err, j.file.Sync()); err != nil {
		return fmt.Errorf("the batch's journal could not be written: %w", err)
	}
	j.latest[row] = e
	return nil
}

func (j *journal) close() {
	_ = j.file.Close()
	_ = j.lock.Close()
}

// identify names each row by its values, and by how many equal rows came before it. So a file may be sorted, mended or renamed.
func identify(p *playbook.Playbook, rows []playbook.Values) (ids []string) {
	seen := map[[sha256.Size]byte]int{}
	for _, row := range rows {
		values := maps.Clone(row)
		maps.DeleteFunc(values, func(name, _ string) bool { return p.IsSecret(name) })
		text, _ := json.Marshal(values) // strings always marshal, with their keys in order
		sum := sha256.Sum256(text)
		seen[sum]++
		ids = append(ids, fmt.Sprintf("%x-%d", sum[:16], seen[sum]))
	}
	return ids
}
