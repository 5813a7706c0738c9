package store

import "context"

// AllowedSites lists the sites on which the user lets Errand act.
func (s *Store) AllowedSites(ctx context.Context) ([]string, error) {
	rows, err := s.db.QueryContext(ctx, "SELECT site FROM allowed_sites ORDER BY site")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	sites := []string{}
	for rows.Next() {
		var site string
		if err := rows.Scan(&site); err != nil {
			return nil, err
		}
		sites = append(sites, site)
	}
	return sites, rows.Err()
}

// AllowSite remembers that the user lets Errand act on a site.
func (s *Store) AllowSite(ctx context.Context, site string) error {
	_, err := s.db.ExecContext(ctx, "INSERT OR IGNORE INTO allowed_sites VALUES (?)", site)
	return err
}

// RevokeSite makes Errand ask again.
func (s *Store) RevokeSite(ctx context.Context, site string) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM allowed_sites WHERE site = ?", site)
	return err
}
