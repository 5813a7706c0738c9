package capture

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"errand/internal/protocol"
	"errand/internal/vault"
)

// Wanted tells whether the page at an address should be read now. Settings are read afresh, since any process may change them.
func Wanted(ctx context.Context, v *vault.Vault, address string) (bool, error) {
	settings, err := v.Settings(ctx)
	if err != nil || settings.Capture != vault.CaptureOn || time.Now().Before(settings.PausedUntil) || Refusal(address) != "" {
		return false, err
	}
	site, err := vault.SiteNamed(address)
	if err != nil {
		return false, err
	}
	blocked, err := v.Blocked(ctx)
	return err == nil && !slices.ContainsFunc(blocked, func(each string) bool { return strings.HasSuffix("."+site, "."+each) }), err
}

// Keep stores a visited page if it is wanted, and tells whether it was.
func Keep(ctx context.Context, v *vault.Vault, visit protocol.Visit) (bool, error) {
	if wanted, err := Wanted(ctx, v, visit.URL); !wanted {
		return false, err
	}
	page, err := Clean(visit)
	// An application's empty shell must not stand for its page.
	if err != nil || page.Text == "" && page.Title == page.URL {
		return false, err
	}
	if err = v.Put(ctx, page); errors.Is(err, vault.ErrBlocked) {
		return false, nil
	}
	return err == nil, err
}

// KeepTitles stores the titles from Chrome's history and bookmarks that the rules allow, and counts them.
func KeepTitles(ctx context.Context, v *vault.Vault, visits []protocol.Visit) (int, error) {
	settings, err := v.Settings(ctx)
	if err != nil {
		return 0, err
	}
	var pages []vault.Page
	for _, visit := range visits {
		page, err := Clean(visit)
		isExpired := settings.RetentionDays > 0 && !page.Seen.IsZero() && page.Seen.Before(time.Now().AddDate(0, 0, -settings.RetentionDays))
		if err == nil && page.Title != page.URL && !isExpired {
			pages = append(pages, page)
		}
	}
	return v.PutAll(ctx, pages)
}

// chromeKeeps is just under the 90 days after which Chrome drops a visit by itself, and reports that as a deletion too.
const chromeKeeps = 89 * 24 * time.Hour

// Remove forgets what the user has deleted from Chrome's history, and counts the pages.
func Remove(ctx context.Context, v *vault.Vault, removal protocol.Removal) (int, error) {
	if removal.All {
		return v.Forget(ctx, vault.Scope{All: true, WebOnly: true})
	}
	if len(removal.URLs) == 0 {
		return 0, nil
	}
	scope := vault.Scope{WebOnly: true, From: time.Now().Add(-chromeKeeps)}
	for _, address := range removal.URLs {
		scope.URLs = append(scope.URLs, Address(address))
	}
	return v.Forget(ctx, scope)
}
