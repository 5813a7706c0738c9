package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"errand/internal/protocol"
)

// Settings returns the user's settings, which are all off at first.
func (s *Store) Settings(ctx context.Context) (settings protocol.Settings, err error) {
	var text []byte
	switch err := s.db.QueryRowContext(ctx, "SELECT json FROM settings").Scan(&text); {
	case errors.Is(err, sql.ErrNoRows):
		return settings, nil
	case err != nil:
		return settings, err
	}
	err = json.Unmarshal(text, &settings)
	return settings, err
}

// SetSettings replaces the user's settings.
func (s *Store) SetSettings(ctx context.Context, settings protocol.Settings) error {
	text, err := json.Marshal(settings)
	if err == nil {
		_, err = s.db.ExecContext(ctx, "REPLACE INTO settings VALUES (1, ?)", string(text))
	}
	return err
}
