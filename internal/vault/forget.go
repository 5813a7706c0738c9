package vault

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Scope is the pages that meet all of its conditions. From and To bound when a page was last seen, To being excluded.
type Scope struct {
	URL, Site string
	// URLs are further addresses, beside URL.
	URLs []string
	// Folders are file addresses that end in a slash. All that is under them counts as named, like URLs.
	Folders  []string
	From, To time.Time
	// All must be set for a scope with no condition.
	All bool
	// WebOnly spares files.
	WebOnly bool
}

// Forget deletes pages and counts them. On return their text is gone from the files on disk.
func (v *Vault) Forget(ctx context.Context, scope Scope) (int, error) {
	if !scope.All && scope.URL == "" && len(scope.URLs)+len(scope.Folders) == 0 && scope.Site == "" && scope.From.IsZero() && scope.To.IsZero() {
		return 0, errors.New("say what to forget: a page, a site, dates or everything")
	}
	return v.forget(ctx, func(t *transaction) (int, error) { return t.deleteScope(scope) })
}

// Expire forgets the web pages that retention no longer covers, and finishes any erasure that was cut short.
func (v *Vault) Expire(ctx context.Context) (int, error) {
	settings, err := v.Settings(ctx)
	if err != nil {
		return 0, err
	}
	if settings.RetentionDays == 0 {
		return 0, v.scrub(ctx)
	}
	return v.Forget(ctx, Scope{To: time.Now().AddDate(0, 0, -settings.RetentionDays), WebOnly: true})
}

func (v *Vault) forget(ctx context.Context, remove func(*transaction) (int, error)) (count int, err error) {
	err = v.write(ctx, func(t *transaction) error {
		if count, err = remove(t); err != nil || count == 0 {
			return err
		}
		return t.dropRemains()
	})
	if err != nil {
		return 0, err
	}
	return count, v.scrub(ctx)
}

func (t *transaction) deleteScope(scope Scope) (int, error) {
	query, args := "SELECT id, id + chunks, seen FROM pages WHERE true", []any{}
	if scope.URL != "" {
		scope.URLs = append([]string{scope.URL}, scope.URLs...)
	}
	if len(scope.URLs)+len(scope.Folders) > 0 {
		query += " AND url IN (SELECT value FROM json_each(?) UNION SELECT url FROM json_each(?) CROSS JOIN pages ON url BETWEEN value AND value || char(1114111))"
		args = append(args, list(scope.URLs), list(scope.Folders))
	}
	if scope.WebOnly {
		query += " AND host NOT IN (SELECT id FROM hosts WHERE name = '')"
	}
	if scope.Site != "" {
		site, err := SiteNamed(scope.Site)
		if err != nil {
			return 0, err
		}
		hosts, err := t.hosts(site, func(host string) bool { return isWithin(host, site) })
		if err != nil {
			return 0, err
		}
		query, args = query+" AND host IN (SELECT value FROM json_each(?))", append(args, list(hosts))
	}
	var pages []storedPage
	var p storedPage
	var nanoseconds int64
	err := t.each(query, args, []any{&p.first, &p.end, &nanoseconds}, func() error {
		if seen := time.Unix(0, nanoseconds); !seen.Before(scope.From) && (scope.To.IsZero() || seen.Before(scope.To)) {
			pages = append(pages, p)
		}
		return nil
	})
	for i := 0; i < len(pages) && err == nil; i++ {
		err = t.delete(pages[i].first, pages[i].end)
	}
	return len(pages), err
}

// dropRemains removes the terms and hosts of deleted pages, and notes that the file must be scrubbed.
func (t *transaction) dropRemains() error {
	segments, err := t.segments()
	for i := 0; i < len(segments) && err == nil; i++ {
		err = t.merge(segments[i : i+1])
	}
	if err == nil {
		err = t.exec("DELETE FROM hosts WHERE id NOT IN (SELECT host FROM pages)")
	}
	if err == nil {
		err = t.exec("UPDATE state SET unscrubbed = version + 1")
	}
	return err
}

// scrub rebuilds the file and empties its log. SQLite overwrites deleted rows, but not the copies that moving rows leaves behind.
func (v *Vault) scrub(ctx context.Context) error {
	var mark int64
	if err := v.db.QueryRowContext(ctx, "SELECT unscrubbed FROM state").Scan(&mark); err != nil || mark == 0 {
		return err
	}
	_, rebuildErr := v.db.ExecContext(ctx, "VACUUM")
	var isBusy bool
	err := v.db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&isBusy, new(int), new(int))
	// Another process's checkpoint makes this one fail without waiting.
	for deadline := time.Now().Add(time.Minute); isBusy && err == nil && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
		err = v.db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&isBusy, new(int), new(int))
	}
	if isBusy {
		err = errors.New("another program is reading it")
	}
	if err = errors.Join(v.explained(rebuildErr), v.explained(err)); err != nil {
		return fmt.Errorf("the pages are deleted, but parts of their text may stay in %s until you forget them again: %w", FileName, err)
	}
	return v.write(ctx, func(t *transaction) error {
		return t.exec("UPDATE state SET unscrubbed = 0 WHERE unscrubbed = ?", mark)
	})
}
