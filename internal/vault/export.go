package vault

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"errand/internal/embed"
)

const (
	exportFormat = 1
	// maxLine holds the longest page, escaped, with its vectors.
	maxLine = 10 * MaxText
	// importBatch is how many bytes of an export go into one transaction.
	importBatch = 16 << 20
)

var errNotAnExport = errors.New("this is not a file that `errand export` wrote")

// header is an export's first line. A line for each page follows.
type header struct {
	Format  int      `json:"errand_vault"`
	Model   string   `json:"model"`
	Pages   int      `json:"pages"`
	Blocked []string `json:"blocked,omitempty"`
}

// Export writes the pages, their vectors and the blocked sites as JSON lines, and counts the pages.
func (v *Vault) Export(ctx context.Context, w io.Writer) (count int, err error) {
	buffered := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	err = v.read(ctx, func(t *transaction) error {
		ids, err := column[uint32](t, "SELECT id FROM pages ORDER BY id")
		if err != nil {
			return err
		}
		blocked, err := t.blocked()
		if err != nil {
			return err
		}
		err = encoder.Encode(header{exportFormat, embed.Model, len(ids), blocked})
		for ; count < len(ids) && err == nil; count++ {
			err = t.exportPage(encoder, ids[count])
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	return count, buffered.Flush()
}

func (t *transaction) exportPage(encoder *json.Encoder, id uint32) error {
	page, err := t.page("id = ?", id)
	if err != nil {
		return err
	}
	vectors, err := t.vectorsOf(page)
	if err != nil {
		return err
	}
	page.Seen = page.Seen.UTC()
	return encoder.Encode(record{page.Page, vectors})
}

// Import adds an export to the vault, and counts the pages that it took. Of two pages with one address, the one seen later stays.
// A bad line is reported at the end, and the rest are imported.
func (v *Vault) Import(ctx context.Context, r io.Reader) (int, error) {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 1<<16), maxLine)
	job := importer{vault: v}
	for number := 1; lines.Scan(); number++ {
		var err error
		switch line := bytes.TrimSpace(lines.Bytes()); {
		case len(line) == 0:
		case job.Format == 0:
			err = job.begin(ctx, line)
		default:
			if job.add(number, line); job.size >= importBatch {
				err = job.flush(ctx)
			}
		}
		if err != nil {
			return job.stored, err
		}
	}
	err := errors.Join(lines.Err(), job.flush(ctx))
	switch {
	case err != nil:
	case job.Format == 0:
		err = errNotAnExport
	case job.bad > 0:
		err = fmt.Errorf("%d of the export's lines could not be read, and the rest were imported. The first is %w", job.bad, job.firstProblem)
	case job.read < job.Pages:
		err = fmt.Errorf("the export is cut short: it has %d of its %d pages, and those were imported", job.read, job.Pages)
	}
	return job.stored, err
}

type importer struct {
	header
	vault                   *Vault
	batch                   []record
	size, read, stored, bad int
	firstProblem            error
}

func (job *importer) begin(ctx context.Context, line []byte) error {
	if json.Unmarshal(line, &job.header) != nil || job.Format < 1 {
		return errNotAnExport
	}
	if job.Format > exportFormat {
		return fmt.Errorf("a newer Errand wrote this export (format %d): upgrade Errand", job.Format)
	}
	// An import never deletes, so a site that has pages here is not blocked.
	return job.vault.write(ctx, func(t *transaction) error {
		hosts, err := column[string](t, "SELECT name FROM hosts")
		for i := 0; i < len(job.Blocked) && err == nil; i++ {
			var site string
			if site, err = SiteNamed(job.Blocked[i]); err == nil && !slices.ContainsFunc(hosts, func(host string) bool { return isWithin(host, site) }) {
				err = t.exec("INSERT OR IGNORE INTO blocked VALUES (?)", site)
			}
		}
		return err
	})
}

func (job *importer) add(number int, line []byte) {
	var r record
	err := json.Unmarshal(line, &r)
	if err == nil {
		r.Page, err = checked(r.Page)
	}
	if err != nil {
		if job.bad++; job.bad == 1 {
			job.firstProblem = fmt.Errorf("line %d: %w", number, err)
		}
		return
	}
	if job.Model != embed.Model {
		r.Vectors = nil
	}
	job.batch, job.size, job.read = append(job.batch, r), job.size+len(line), job.read+1
}

func (job *importer) flush(ctx context.Context) error {
	stored, err := job.vault.store(ctx, job.batch, true)
	job.batch, job.size, job.stored = nil, 0, job.stored+stored
	return err
}
