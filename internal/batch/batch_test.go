package batch

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"errand/internal/playbook"
	"errand/internal/protocol"
)

var claim = &playbook.Playbook{Name: "claim", Inputs: []string{"merchant", "cost_centre"}}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const clean = "merchant,cost_centre\n\"Café, Ltd\",007\n5\" Nails,1.50\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("merchant\tcost_centre\r\nCafé, Ltd\t007\r\n\"5\"\" Nails\"\t1.50\r\n")
	for _, text := range []string{
		clean, wide, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), "Claims, January\n\n" + clean + ",\n\n",
		"sep=;\nCost Centre;Notes; MERCHANT ;\n007;a, b;Café, Ltd;\n;(text);;\n 1.50 ;;5\" Nails",
	} {
		table, err := Read([]byte(text), claim, nil)
		if err != nil || fmt.Sprint(table.Rows) != `[map[cost_centre:007 merchant:Café, Ltd] map[cost_centre:1.50 merchant:5" Nails]]` {
			t.Errorf("%q: got %v, %v", text, table, err)
		}
	}
}

func TestBadTablesNameTheirFault(t *testing.T) {
	const head = "merchant,cost_centre\n"
	for text, want := range map[string]string{
		"": "empty", head + "A,B\nTotal,": "line 3 looks like a total", head: "no rows", "merchant,centre\nA,B": `no column is headed "cost_centre"`, head + "A,B\nA, Ltd,B": "line 3 has 3 cells", head + "A": "line 2 has no cell",
		head + "A,\"B\nC,D\n": "line 2: a double quote", head + "Caf\xe9,B": "CSV UTF-8", "merchant,cost_centre,Merchant\nA,B,C": "two columns",
		head + strings.Repeat("A,B\n", maxRows+1): "at most", strings.Repeat(" ", MaxSize+1): "at most",
	} {
		if _, err := Read([]byte(text), claim, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: want %q, got %v", text, want, err)
		}
	}
}

func TestResultsStayTextAndReadBack(t *testing.T) {
	var out bytes.Buffer
	written, _ := beginResults(&out, claim.Inputs)
	row := playbook.Values{"merchant": "=cmd()", "cost_centre": "'+44"}
	if err := written.add(protocol.RowResult{Row: 1, Status: protocol.RowFailed, Answer: "@page"}, row, strings.Clone); err != nil {
		t.Fatal(err)
	}
	table, err := Read(out.Bytes(), claim, nil)
	if !strings.HasSuffix(out.String(), "1,'=cmd(),''+44,failed,'@page\n") || err != nil || fmt.Sprint(table.Rows[0]) != fmt.Sprint(row) {
		t.Errorf("wrote %q, and read %v, %v", out.String(), table, err)
	}
}

func TestTheJournalSurvivesATornLineAndHasOneWriter(t *testing.T) {
	t.Setenv("ERRAND_HOME", t.TempDir())
	for _, row := range []string{"a", "b"} {
		j, err := openJournal("claim")
		if err != nil || j.note(row, protocol.RowUnsure, "") != nil {
			t.Fatal(err)
		}
		if _, err := openJournal("Claim"); err == nil {
			t.Error("a second batch began")
		}
		_, _ = j.file.WriteString("\n" + `{"row":"a","sta`)
		j.close()
	}
	j, err := openJournal("claim")
	if err != nil {
		t.Fatal(err)
	}
	defer j.close()
	if j.latest["a"].Status != protocol.RowUnsure || j.latest["b"].Status != protocol.RowUnsure {
		t.Errorf("got %v", j.latest)
	}
}
