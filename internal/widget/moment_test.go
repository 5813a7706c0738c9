package widget

import (
	"testing"
	"time"

	"errand/internal/protocol"
)

func TestOrdinarySpellings(t *testing.T) {
	now := time.Date(2027, 1, 31, 12, 0, 0, 0, time.UTC)
	american, german := protocol.Locale{}, protocol.Locale{DayFirst: true, Months: []string{"Januar", "Februar", "März", "April", "Mai", "Juni", "Juli", "August", "September", "Oktober", "November", "Dezember"}}
	for _, c := range []struct {
		kind, text string
		locale     protocol.Locale
		want       string
	}{
		{"date", "2027-03-04", german, "2027-03-04"}, {"date", "03/04/2027", american, "2027-03-04"}, {"date", "03/04/2027", german, "2027-04-03"},
		{"date", "25/12/27", american, "2027-12-25"}, {"date", "3.4.2027", american, "2027-04-03"}, {"date", "Thursday, the 4th of March", american, "2027-03-04"},
		{"date", "4. März 2027", german, "2027-03-04"}, {"date", "Sept 9, 1999", american, "1999-09-09"}, {"date", "tomorrow", american, "2027-02-01"},
		{"date", "30 February 2027", american, ""}, {"date", "soon", american, ""}, {"date", "March 2027", american, ""},
		{"time", "12am", american, "00:00"}, {"time", "12:05 P.M.", american, "12:05"}, {"time", "9.30", american, "09:30"}, {"time", "noon", american, "12:00"},
		{"time", "18:45:10", american, "18:45:10"}, {"time", "25:00", american, ""}, {"time", "13pm", american, ""},
		{"datetime-local", "4 March 2027 at 3pm", american, "2027-03-04T15:00"}, {"month", "March 2027", american, "2027-03"},
	} {
		if got, ok := nativeValue(c.kind, c.text, c.locale, now); ok != (c.want != "") || (ok && got != c.want) {
			t.Errorf("%s %q: got %q, %v", c.kind, c.text, got, ok)
		}
	}
}
