package capture

import (
	"context"
	"errors"
	"time"

	"errand/internal/protocol"
	"errand/internal/vault"
)

// State gives the history's settings and size.
func State(ctx context.Context, v *vault.Vault) (protocol.HistoryState, error) {
	settings, settingsErr := v.Settings(ctx)
	blocked, blockedErr := v.Blocked(ctx)
	stats, statsErr := v.Stats(ctx)
	state := protocol.HistoryState{
		Asked: settings.Capture != vault.CaptureUnset, Capture: settings.Capture == vault.CaptureOn,
		RetentionDays: settings.RetentionDays, OpenToMCP: settings.OpenToMCP, Blocked: append([]string{}, blocked...), Pages: stats.Pages,
	}
	if time.Now().Before(settings.PausedUntil) {
		state.PausedUntil = settings.PausedUntil.UnixMilli()
	}
	return state, errors.Join(settingsErr, blockedErr, statsErr)
}

// Change makes a change from the panel or the terminal, and gives the state after it.
func Change(ctx context.Context, v *vault.Vault, change protocol.HistoryChange) (protocol.HistoryState, error) {
	before, err := State(ctx, v)
	switch {
	case err != nil:
	case change.Block != "":
		_, err = v.Block(ctx, change.Block)
	case change.Unblock != "":
		err = v.Unblock(ctx, change.Unblock)
	default:
		err = changeSettings(ctx, v, change)
	}
	if err != nil {
		return before, err
	}
	after, err := State(ctx, v)
	after.Forgotten = max(0, before.Pages-after.Pages)
	return after, err
}

func changeSettings(ctx context.Context, v *vault.Vault, change protocol.HistoryChange) error {
	settings, err := v.Settings(ctx)
	if err != nil {
		return err
	}
	if change.Capture != nil {
		if settings.Capture, settings.PausedUntil = vault.CaptureOff, (time.Time{}); *change.Capture {
			settings.Capture = vault.CaptureOn
		}
	}
	if change.PauseMinutes != nil {
		settings.PausedUntil = time.Now().Add(time.Duration(*change.PauseMinutes) * time.Minute)
	}
	if change.RetentionDays != nil {
		settings.RetentionDays = *change.RetentionDays
	}
	if change.OpenToMCP != nil {
		settings.OpenToMCP = *change.OpenToMCP
	}
	return v.SetSettings(ctx, settings)
}
