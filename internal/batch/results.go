package batch

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"errand/internal/playbook"
	"errand/internal/protocol"
	"errand/internal/words"
)

const rowColumn, statusColumn = "row", "status"

// formula matches what a spreadsheet would compute, and what asText makes of that.
var formula = regexp.MustCompile(`^'*\s*[=+\-@＝＋－＠]`)

func asText(cell string) string {
	if cell = words.Printable(cell); formula.MatchString(cell) {
		return "'" + cell
	}
	return cell
}

// fromText lets a results file be run again as the rows that it came from.
func fromText(cell string) string {
	if formula.MatchString(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}

// results writes each row as soon as it is known.
type results struct {
	*csv.Writer
	inputs []string
}

func beginResults(w io.Writer, inputs []string) (results, error) {
	// Without a byte order mark, Excel reads the file in a legacy encoding.
	_, err := io.WriteString(w, "\ufeff")
	r := results{csv.NewWriter(w), inputs}
	return r, errors.Join(err, r.Write(append(append([]string{rowColumn}, inputs...), statusColumn, "answer")))
}

func (r results) add(result protocol.RowResult, values playbook.Values, hide func(string) string) error {
	cells := []string{strconv.Itoa(result.Row)}
	for _, name := range r.inputs {
		cells = append(cells, asText(hide(values[name])))
	}
	return r.WriteAll([][]string{append(cells, string(result.Status), asText(result.Answer))})
}
