package vault

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"time"
)

const (
	// batchSize is under a second's work, which is all that a kill can lose.
	batchSize    = 64
	retryAfter   = time.Minute
	tidyInterval = 6 * time.Hour
)

func (v *Vault) nudge() {
	select {
	case v.wake <- struct{}{}:
	default:
	}
}

// Work embeds what is queued and applies retention, until the context ends. With nothing to do, it sleeps.
func (v *Vault) Work(ctx context.Context) {
	var tidied time.Time
	for {
		var err error
		// Rounding drops the monotonic clock, which stands still while the machine sleeps.
		if time.Since(tidied) >= tidyInterval {
			tidied = time.Now().Round(0)
			_, err = v.Expire(ctx)
		}
		pause := tidyInterval
		if err = errors.Join(err, v.Drain(ctx, nil)); err != nil && ctx.Err() == nil {
			slog.Warn("the vault's background work failed, and will be tried again", "cause", err)
			pause = retryAfter
		}
		select {
		case <-ctx.Done():
			return
		case <-v.wake:
		case <-time.After(pause):
		}
	}
}

// Drain returns once no chunk lacks its vector. Progress, which may be nil, is called after each batch.
func (v *Vault) Drain(ctx context.Context, progress func(done, total int)) error {
	var page storedPage
	for done := 0; ; {
		count, err := v.embedBatch(ctx, &page)
		if count == 0 || err != nil {
			return err
		}
		if done += count; progress != nil {
			var left int
			if err := v.db.QueryRowContext(ctx, "SELECT count(*) FROM queue").Scan(&left); err != nil {
				return err
			}
			progress(done, done+left)
		}
	}
}

// embedBatch takes the newest chunks first. The page carries over between batches, so that a long one is read once.
func (v *Vault) embedBatch(ctx context.Context, page *storedPage) (count int, err error) {
	// One process keeps the cores busy, and two would embed the same chunks.
	release, err := v.lock(ctx, "embed")
	if err != nil {
		return 0, err
	}
	defer release()
	var ids []uint32
	var texts []string
	err = v.read(ctx, func(t *transaction) error {
		var id, pageID uint32
		var c chunk
		return t.each("SELECT id, page, start, end, heading FROM queue CROSS JOIN chunks ON id = chunk ORDER BY chunk DESC LIMIT ?", []any{batchSize},
			[]any{&id, &pageID, &c.start, &c.end, &c.heading}, func() (err error) {
				if pageID != page.first {
					if *page, err = t.page("id = ?", pageID); err != nil {
						return err
					}
				}
				ids, texts = append(ids, id), append(texts, c.labelled(page.Page))
				return nil
			})
	})
	if len(ids) == 0 || err != nil {
		return 0, err
	}
	vectors, err := v.embedder.EmbedInBackground(ctx, texts)
	if err != nil {
		return 0, err
	}
	return len(ids), v.write(ctx, func(t *transaction) error {
		for i := len(ids) - 1; i >= 0; i-- {
			err := t.row("DELETE FROM queue WHERE chunk = ? RETURNING chunk", ids[i]).Scan(new(uint32))
			if err == nil {
				err = t.setVector(ids[i], Pack(vectors[i]))
			}
			// A chunk that has left the queue was forgotten meanwhile.
			if err != nil && !errors.Is(err, sql.ErrNoRows) {
				return err
			}
		}
		return nil
	})
}
