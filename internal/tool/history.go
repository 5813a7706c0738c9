package tool

import (
	"context"
	"errors"
	"strings"

	"errand/internal/home"
	"errand/internal/page"
	"errand/internal/step"
	"errand/internal/vault"
)

// SearchHistory searches the vault.
const SearchHistory step.Action = "search_history"

// historyResults is about as much text as one look.
const historyResults = 5

var errHistoryClosed = errors.New("the user's history is closed to MCP clients. Only the user can open it, with `errand history mcp on`")

func (c *call) searchHistory(ctx context.Context) error {
	dir, err := home.Data()
	if err != nil {
		return err
	}
	v, err := vault.Open(ctx, dir, c.Session.Embedder)
	if err != nil {
		return err
	}
	defer v.Close()
	settings, err := v.Settings(ctx)
	if err != nil {
		return err
	}
	// No approval stands in for the setting, since a client may answer its own approvals.
	if !settings.OpenToMCP && !c.options.InTask {
		return errHistoryClosed
	}
	results, err := v.Search(ctx, c.Value, historyResults)
	var found []string
	for _, result := range results {
		// The address may now be opened, and typing the text into another site needs approval.
		quoted := []*page.Element{new(page.Element), new(page.Element)}
		quoted[0].Name, quoted[1].Name = result.Title, result.Passage
		c.Guard.See(&page.Snapshot{URL: result.URL, Elements: quoted})
		found, c.result.Addresses = append(found, result.String()), append(c.result.Addresses, result.URL)
	}
	if c.result.Text = strings.Join(found, "\n\n"); len(found) == 0 {
		c.result.Text = "Nothing in the user's history matches."
	}
	return err
}
