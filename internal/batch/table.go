package batch

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"errand/internal/playbook"
	"errand/internal/words"
)

const (
	// MaxSize is the most bytes of a CSV file.
	MaxSize = 16 << 20
	maxRows = 100_000
	// maxTitle is how many rows may stand above the headings.
	maxTitle = 20
)

// Table is a CSV file, read for a playbook.
type Table struct {
	// Inputs are those that have a column, in the file's order.
	Inputs []string
	Rows   []playbook.Values
}

// header is a row that may hold the headings.
type header struct {
	separator rune
	line      int
	cells     []string
	inputs    []string
}

// Read reads the rows of a CSV file. Each of the playbook's inputs must have a column, or a value in shared.
func Read(data []byte, p *playbook.Playbook, shared playbook.Values) (*Table, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("a CSV file may have at most %d bytes. Split it", MaxSize)
	}
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("the file is not UTF-8 text. In the spreadsheet, save it as \"CSV UTF-8\"")
	}
	text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	h := findHeader(text, p)
	if len(h.cells) == 0 {
		return nil, errors.New("the file is empty. It needs a row of headings, and a row for each run")
	}
	for _, name := range p.Inputs {
		_, isShared := shared[name]
		switch at := slices.Index(h.inputs, name); {
		case at < 0 && !isShared:
			// A default does not stand in, or a misspelt heading would send it with every row.
			return nil, fmt.Errorf("line %d: no column is headed %q (the headings: %s). Rename one, or give every row the same value with --set %[2]s=VALUE", h.line, name, words.Clip(strings.Join(h.cells, ", "), 200))
		case at >= 0 && isShared:
			return nil, fmt.Errorf("line %d: %s has both a column and a value for all rows. Leave out one", h.line, name)
		case at >= 0 && slices.Contains(h.inputs[at+1:], name):
			return nil, fmt.Errorf("line %d: two columns are headed %q. Rename one", h.line, name)
		}
	}
	if h.matches() == 0 {
		return nil, fmt.Errorf("line %d: no column is an input of the playbook %s, so every row would do the same", h.line, p.Name)
	}
	return h.rows(text)
}

func (h header) matches() int { return len(h.named()) }

func (h header) named() []string {
	return slices.DeleteFunc(slices.Clone(h.inputs), func(name string) bool { return name == "" })
}

func reader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return r
}

func trimmed(cells []string) []string {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

// findHeader tries each separator on the first rows. The headings are the row that names the most inputs.
func findHeader(text []byte, p *playbook.Playbook) (best header) {
	for _, separator := range ",;\t|" {
		r := reader(text, separator)
		for range maxTitle {
			cells, err := r.Read()
			if err != nil {
				break
			}
			h := header{separator: separator, cells: trimmed(cells)}
			for _, cell := range cells {
				h.inputs = append(h.inputs, p.Input(words.Clip(cell, 100)))
			}
			if h.line, _ = r.FieldPos(0); h.matches() > best.matches() || h.matches() == best.matches() && len(h.cells) > len(best.cells) && (h.line == best.line || h.matches() == 0) || best.line == 0 {
				best = h
			}
		}
	}
	return best
}

var totalLabel = regexp.MustCompile(`^(grand |sub ?)?(totals?|totale|sum|summe|gesamt|totaal|итого)$`)

func isTotal(cells []string) bool {
	label := cells[slices.IndexFunc(cells, func(cell string) bool { return cell != "" })]
	return slices.Contains(cells, "") && totalLabel.MatchString(strings.ToLower(strings.TrimRight(label, ":")))
}

func (h header) rows(text []byte) (*Table, error) {
	t, r := &Table{Inputs: h.named()}, reader(text, h.separator)
	isResults := slices.Contains(h.cells, statusColumn) && h.cells[0] == rowColumn
	for from := int64(0); ; from = r.InputOffset() {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) && len(t.Rows) > 0 {
			return t, nil
		} else if err != nil {
			return nil, fmt.Errorf("the file has no rows below its headings on line %d", h.line)
		}
		line, _ := r.FieldPos(0)
		if cells = trimmed(cells); line <= h.line || strings.Join(cells, "") == "" || slices.Equal(cells, h.cells) {
			continue
		}
		// An inch mark may stand anywhere, but a quote that is left open swallows the rows below.
		if raw := bytes.TrimSpace(text[from:r.InputOffset()]); bytes.Count(raw, []byte{'"'})%2 == 1 && slices.ContainsFunc(cells, func(cell string) bool {
			return strings.Contains(cell, "\n") || len(raw) > 0 && r.InputOffset() == int64(len(text)) && bytes.HasSuffix(raw, []byte(`"`+cell))
		}) {
			return nil, fmt.Errorf("line %d: a double quote is not closed. Close it, or write it twice inside quotes", line)
		}
		if len(cells) > len(h.cells) && strings.Join(cells[len(h.cells):], "") != "" {
			return nil, fmt.Errorf("line %d has %d cells, and there are %d headings. Put a value that holds %q in double quotes", line, len(cells), len(h.cells), h.separator)
		}
		row := playbook.Values{}
		for i, name := range h.inputs {
			switch {
			case name == "":
			case i >= len(cells):
				return nil, fmt.Errorf("line %d has no cell for %s. Complete the row, or remove it", line, name)
			case isResults:
				row[name] = fromText(cells[i])
			default:
				row[name] = cells[i]
			}
		}
		// A row of units or notes has nothing for the playbook.
		if strings.Join(slices.Collect(maps.Values(row)), "") == "" {
			continue
		}
		if isTotal(cells) {
			return nil, fmt.Errorf("line %d looks like a total, and would be submitted as a row. Remove it, or fill its empty cells", line)
		}
		if t.Rows = append(t.Rows, row); len(t.Rows) > maxRows {
			return nil, fmt.Errorf("a batch may have at most %d rows. Split the file", maxRows)
		}
	}
}
