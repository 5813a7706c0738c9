package vault

import (
	"context"
	"encoding/json"
	"fmt"
	"time"
)

// maxRetentionDays is a hundred years.
const maxRetentionDays = 36500

// Capture is the user's answer on whether visited pages are kept.
type Capture string

// The answers.
const (
	CaptureUnset Capture = "unset"
	CaptureOn    Capture = "on"
	CaptureOff   Capture = "off"
)

// Settings are shared by every process.
type Settings struct {
	Capture     Capture   `json:"capture"`
	PausedUntil time.Time `json:"paused_until,omitzero"`
	// RetentionDays is how long a web page is kept after it was last seen. 0 is for ever.
	RetentionDays int  `json:"retention_days"`
	OpenToMCP     bool `json:"open_to_mcp"`
}

// Settings reads them afresh.
func (v *Vault) Settings(ctx context.Context) (settings Settings, err error) {
	var encoded []byte
	if err = v.db.QueryRowContext(ctx, "SELECT settings FROM state").Scan(&encoded); err == nil {
		err = json.Unmarshal(encoded, &settings)
	}
	if settings.Capture == "" {
		settings.Capture = CaptureUnset
	}
	return settings, v.explained(err)
}

// SetSettings stores them, and forgets at once what a shorter retention no longer covers.
func (v *Vault) SetSettings(ctx context.Context, settings Settings) error {
	if c := settings.Capture; c != "" && c != CaptureUnset && c != CaptureOn && c != CaptureOff {
		return fmt.Errorf("capture is on or off, not %q", c)
	}
	if settings.RetentionDays < 0 || settings.RetentionDays > maxRetentionDays {
		return fmt.Errorf("retention is 1 to %d days, or 0 to keep pages for ever", maxRetentionDays)
	}
	encoded, err := json.Marshal(settings)
	if err == nil {
		err = v.write(ctx, func(t *transaction) error { return t.exec("UPDATE state SET settings = ?", string(encoded)) })
	}
	if err == nil {
		_, err = v.Expire(ctx)
	}
	return err
}
