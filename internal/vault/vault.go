// Package vault keeps what the user has read, and finds it by words and by meaning. docs/vault.md has the design.
package vault

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"errand/internal/database"
	"errand/internal/embed"
)

// FileName is the vault's file in the data folder.
const FileName = "vault.db"

// migrations are only ever added to. The file's user_version counts those applied.
// A page's chunks have consecutive ids, which are never used again, and the page has the id of its first.
var migrations = []string{
	`CREATE TABLE state (next_chunk INTEGER NOT NULL, version INTEGER NOT NULL, unscrubbed INTEGER NOT NULL, settings TEXT NOT NULL);
	 INSERT INTO state VALUES (1, 0, 0, '{}');
	 CREATE TABLE blocked (site TEXT PRIMARY KEY) WITHOUT ROWID;
	 CREATE TABLE hosts (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
	 CREATE TABLE pages (id INTEGER PRIMARY KEY, chunks INTEGER NOT NULL, url TEXT NOT NULL UNIQUE, host INTEGER NOT NULL, seen INTEGER NOT NULL, title TEXT NOT NULL);
	 CREATE TABLE texts (page INTEGER PRIMARY KEY, text TEXT NOT NULL);
	 CREATE TABLE chunks (id INTEGER PRIMARY KEY, page INTEGER NOT NULL, start INTEGER NOT NULL, end INTEGER NOT NULL, heading TEXT NOT NULL);
	 CREATE TABLE vectors (chunk INTEGER PRIMARY KEY, model INTEGER NOT NULL, vector BLOB NOT NULL);
	 CREATE TABLE queue (chunk INTEGER PRIMARY KEY);
	 CREATE TABLE blocks (id INTEGER PRIMARY KEY, version INTEGER NOT NULL, data BLOB NOT NULL);
	 CREATE INDEX blocks_by_version ON blocks (version);
	 CREATE TABLE segments (id INTEGER PRIMARY KEY, first INTEGER NOT NULL, end INTEGER NOT NULL, chunks INTEGER NOT NULL);
	 CREATE TABLE postings (key INTEGER PRIMARY KEY, data BLOB NOT NULL);`,
}

// A writer may have to wait while another process rebuilds a large file.
const options = "_pragma=busy_timeout(120000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=secure_delete(on)" +
	"&_pragma=journal_size_limit(8388608)&_txlock=immediate"

// ErrDiskFull means that a change was not made for lack of space.
var ErrDiskFull = errors.New("the disk is full")

// Page is a web page or a file. In Text, a blank line ends a paragraph and a line that starts with "# " is a heading.
type Page struct {
	URL   string    `json:"url"`
	Title string    `json:"title"`
	Text  string    `json:"text"`
	Seen  time.Time `json:"seen"`
}

// Vault is the open store. It is safe for concurrent use, and several processes may share its file.
type Vault struct {
	db       *sql.DB
	path     string
	embedder *embed.Embedder
	// wake tells Work that there may be something to do.
	wake chan struct{}

	searching sync.Mutex
	mirror    mirror
}

// Open opens the vault in a data folder, and brings it to the current format.
func Open(ctx context.Context, dir string, embedder *embed.Embedder) (*Vault, error) {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return nil, err
	}
	v := &Vault{path: path, embedder: embedder, wake: make(chan struct{}, 1)}
	if v.db, err = database.Open(ctx, path, options, migrations); err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", v.path, v.explained(err))
	}
	return v, nil
}

// lock takes a named lock that all processes share. The system frees it if its holder is killed.
func (v *Vault) lock(ctx context.Context, name string) (release func(), err error) {
	lock := flock.New(v.path + "." + name + ".lock")
	_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	return func() { _ = lock.Close() }, err
}

// Close releases the file.
func (v *Vault) Close() error { return v.db.Close() }

func (v *Vault) explained(err error) error {
	failure, isSQLite := errors.AsType[*sqlite.Error](err)
	if !isSQLite {
		return err
	}
	switch failure.Code() {
	case codes.SQLITE_FULL, codes.SQLITE_IOERR_SHMSIZE:
		return fmt.Errorf("%w: free some space for %s and try again. What was stored before is intact", ErrDiskFull, filepath.Dir(v.path))
	case codes.SQLITE_IOERR_WRITE:
		return fmt.Errorf("%w, over its quota or failing, so %s could not be written. What was stored before is intact", ErrDiskFull, v.path)
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return fmt.Errorf("the vault's file is damaged (%w): move %s away, and import an export if you have one", err, v.path)
	}
	return err
}

// Stats says how much the vault holds.
type Stats struct {
	Pages  int `json:"pages"`
	Chunks int `json:"chunks"`
	// Pending chunks can be found by their words, but not yet by meaning.
	Pending int   `json:"pending"`
	Bytes   int64 `json:"bytes"`
}

// Stats counts what the vault holds.
func (v *Vault) Stats(ctx context.Context) (stats Stats, err error) {
	err = v.read(ctx, func(t *transaction) error {
		return t.row(`SELECT count(*), coalesce(sum(chunks), 0), (SELECT count(*) FROM queue),
			(SELECT page_count * page_size FROM pragma_page_count, pragma_page_size) FROM pages`).Scan(&stats.Pages, &stats.Chunks, &stats.Pending, &stats.Bytes)
	})
	return stats, err
}
