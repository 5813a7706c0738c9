// Package store keeps what must outlive a process, in one SQLite file that several processes share.
package store

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"

	"errand/internal/database"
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
	db, err := database.Open(ctx, path, options, migrations)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	return &Store{db}, nil
}

// Close releases the file.
func (s *Store) Close() error { return s.db.Close() }
