package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// ErrNoTrace is the error for a trace that was never kept, or is kept no longer.
var ErrNoTrace = errors.New("no such trace")

// Trace is the record of a task, as two pieces of JSON so that a list need not read the long one.
type Trace struct {
	ID               int64
	Started          time.Time
	Summary, Entries []byte
}

// AddTrace keeps a trace under a number that is never used again.
func (s *Store) AddTrace(ctx context.Context, trace Trace, sites []string) (id int64, err error) {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return 0, err
	}
	defer func() { _ = tx.Rollback() }()
	if err := tx.QueryRowContext(ctx, "INSERT INTO traces VALUES (NULL, ?, ?, ?) RETURNING id", trace.Started.Unix(), string(trace.Summary), string(trace.Entries)).Scan(&id); err != nil {
		return 0, err
	}
	for _, site := range sites {
		if _, err := tx.ExecContext(ctx, "INSERT OR IGNORE INTO trace_sites VALUES (?, ?)", id, site); err != nil {
			return 0, err
		}
	}
	return id, tx.Commit()
}

// Traces lists the traces without their entries, newest first.
func (s *Store) Traces(ctx context.Context) (traces []Trace, err error) {
	rows, err := s.db.QueryContext(ctx, "SELECT id, summary FROM traces ORDER BY id DESC")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var trace Trace
		if err := rows.Scan(&trace.ID, &trace.Summary); err != nil {
			return nil, err
		}
		traces = append(traces, trace)
	}
	return traces, rows.Err()
}

// Trace returns a whole trace. The id 0 is the newest.
func (s *Store) Trace(ctx context.Context, id int64) (trace Trace, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT id, summary, entries FROM traces WHERE ? IN (0, id) ORDER BY id DESC LIMIT 1", id).Scan(&trace.ID, &trace.Summary, &trace.Entries)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNoTrace
	}
	return trace, err
}

// PruneTraces erases the traces that started before a time, and all but the newest few.
func (s *Store) PruneTraces(ctx context.Context, before time.Time, keep int) error {
	count, err := s.delete(ctx, "DELETE FROM traces WHERE started < ? OR id NOT IN (SELECT id FROM traces ORDER BY id DESC LIMIT ?)", before.Unix(), keep)
	if err != nil || count == 0 {
		return err
	}
	// If another process is in the way, the next pruning empties the log.
	_, err = s.emptyLog(ctx)
	return err
}

// ForgetTraces erases the traces that touched a site, or all if the site is empty, and counts them.
func (s *Store) ForgetTraces(ctx context.Context, site string) (count int64, err error) {
	if count, err = s.delete(ctx, "DELETE FROM traces WHERE ?1 = '' OR id IN (SELECT trace FROM trace_sites WHERE site = ?1)", site); err != nil {
		return 0, err
	}
	// Rebuilding the file also removes the copies that moving rows between pages leaves behind.
	if _, err := s.db.ExecContext(ctx, "VACUUM"); err != nil {
		return count, err
	}
	isBusy, err := s.emptyLog(ctx)
	if isBusy {
		err = errors.New("the traces are deleted, but another program is reading errand.db, so their text may still be in its log: close that program and clear them again")
	}
	return count, err
}

func (s *Store) delete(ctx context.Context, statement string, args ...any) (count int64, err error) {
	result, err := s.db.ExecContext(ctx, statement, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// emptyLog truncates the write-ahead log, which holds earlier versions of deleted rows.
func (s *Store) emptyLog(ctx context.Context) (isBusy bool, err error) {
	var pages int
	err = s.db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&isBusy, &pages, &pages)
	return isBusy, err
}
