// Package store keeps what must outlive a process, in one SQLite file that several processes share.
package store

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // registers the driver
)

// migrations are only ever added to. The file's user_version counts those applied.
var migrations = []string{
	`CREATE TABLE settings (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL);
	 CREATE TABLE allowed_sites (site TEXT PRIMARY KEY) WITHOUT ROWID;`,
	`CREATE TABLE traces (id INTEGER PRIMARY KEY AUTOINCREMENT, started INTEGER NOT NULL, summary TEXT NOT NULL, entries TEXT NOT NULL);
	 CREATE TABLE trace_sites (trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE, site TEXT NOT NULL, PRIMARY KEY (trace, site)) WITHOUT ROWID;`,
}

// With secure_delete, SQLite overwrites what is deleted.
const options = "_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=foreign_keys(on)&_pragma=secure_delete(on)&_txlock=immediate"

// Store is the open database.
type Store struct {
	db *sql.DB
}

// Open opens the database in a data folder, and brings it to the current format.
func Open(ctx context.Context, dir string) (*Store, error) {
	path := filepath.Join(dir, "errand.db")
	store, err := open(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	return store, nil
}

func open(ctx context.Context, path string) (*Store, error) {
	// Switching a new file to WAL ignores the busy timeout, so processes take turns.
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	// SQLite would make the file readable by everyone.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, db); err != nil {
		_ = db.Close()
		return nil, err
	}
	return &Store{db}, nil
}

func migrate(ctx context.Context, db *sql.DB) error {
	var version int
	if err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > len(migrations) {
		return fmt.Errorf("a newer Errand wrote it (format %d; this one reads up to %d): upgrade Errand", version, len(migrations))
	}
	for ; version < len(migrations); version++ {
		if _, err := db.ExecContext(ctx, fmt.Sprintf("BEGIN IMMEDIATE; %s PRAGMA user_version = %d; COMMIT;", migrations[version], version+1)); err != nil {
			return err
		}
	}
	return nil
}

// Close releases the file.
func (s *Store) Close() error { return s.db.Close() }
