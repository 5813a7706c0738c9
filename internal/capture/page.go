package capture

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"errand/internal/article"
	"errand/internal/protocol"
	"errand/internal/vault"
	"errand/internal/words"
)

const (
	// maxText is about 50,000 words. Of a longer page, the start is kept.
	maxText   = 300_000
	maxTitle  = 300
	maxMarkup = 16 << 20
	// minSecret keeps a value such as "true" from being blanked all over a page.
	minSecret = 6
)

// Clean gives what may be kept of a page, or says why nothing may. Without markup, that is its address and title.
func Clean(visit protocol.Visit) (page vault.Page, err error) {
	address, title := visit.URL, visit.Title
	if reason := Refusal(address); reason != "" {
		return page, errors.New("the page is not kept: " + reason)
	}
	var read article.Article
	if visit.Markup != "" {
		if read, err = Read(visit.Markup); err != nil {
			return page, err
		}
	}
	clean, secrets := strip(address)
	// Chrome titles an untitled page with its address.
	if strings.Contains(address, title) && strings.Contains(title, "/") {
		title = ""
	}
	title = cmp.Or(read.Title, strings.TrimSpace(title), clean)
	page = vault.Page{URL: clean, Title: words.Clip(without(secrets, title), maxTitle), Text: words.Clip(without(secrets, read.Text), maxText)}
	if visit.Seen > 0 && visit.Seen < time.Now().UnixMilli() {
		page.Seen = time.UnixMilli(visit.Seen)
	}
	return page, nil
}

// Read extracts the text of a page as the extension sends it.
func Read(markup string) (article.Article, error) {
	if len(markup) > maxMarkup {
		return article.Article{}, fmt.Errorf("the page is over the limit of %d MiB", maxMarkup>>20)
	}
	return article.FromHTML(markup)
}

func without(secrets []string, text string) string {
	for _, secret := range secrets {
		if len(secret) >= minSecret {
			text = strings.ReplaceAll(text, secret, "…")
		}
	}
	return signedToken.ReplaceAllString(text, "…")
}
