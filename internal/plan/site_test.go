package plan

import (
	"fmt"
	"strings"
	"testing"

	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
)

// library is a site of pages by title. A link or button with ">" leads to the page named after it.
var library = map[string][]string{
	"Home":         {"link:Books>Books", "link:Members>Members"},
	"Members":      {"link:Books>Books", "link:Add member>Add member"},
	"Add member":   {"textbox:Name", "textbox:Email", "combobox:Plan:Basic,Family", "checkbox:Newsletter", "submit:Save>Members"},
	"Books":        {"link:Members>Members", "searchbox:Search", "submit:Search>Results", "link:Dune Messiah>Dune Messiah", "link:Dune>Dune"},
	"Results":      {"link:Emma>Emma"},
	"Dune Messiah": {"textbox:Price", "submit:Save>Books", "link:Delete>Sure"},
	"Dune":         {"textbox:Price", "checkbox:Active", "submit:Save>Books", "link:Delete>Sure"},
	"Emma":         {"textbox:Price", "submit:Save>Books"},
	"Sure":         {"text:Are you sure?", "submit:Yes>Books"},
}

func visitPage(title string, firstRef int) (*find.Index, map[*page.Element]string) {
	var entries []string
	for _, entry := range library[title] {
		own, _, _ := strings.Cut(entry, ">")
		entries = append(entries, own)
	}
	snapshot, leadsTo := form(entries...).Snapshot, map[*page.Element]string{}
	snapshot.Title, snapshot.URL = title, "https://library.test/"+title
	for i, e := range snapshot.Elements {
		e.Ref, e.Origin, e.Join = firstRef+i, snapshot.URL, -1
		if _, leadsTo[e], _ = strings.Cut(library[title][i], ">"); e.Role == "link" {
			e.Href = "https://library.test/" + leadsTo[e]
		}
	}
	return find.NewIndex(snapshot, &embedder), leadsTo
}

// walk follows a plan from a page, and returns the steps and the page where it ended.
func walk(t *testing.T, plan *Plan, title string) (string, string) {
	var done []string
	index, leadsTo := visitPage(title, 1)
	for len(done) < 12 {
		decision, err := plan.Next(t.Context(), index)
		if err == nil && !decision.Found() {
			decision.Proposals, err = plan.Detours(t.Context(), index)
			decision.Sure = len(decision.Proposals) > 0 && decision.Proposals[0].Features[fMeaning] == 0
		}
		if err != nil {
			t.Fatal(err)
		}
		if decision.Met {
			break
		}
		if !decision.Sure {
			done = append(done, "?")
			break
		}
		p := decision.Proposals[0]
		plan.Advance(p)
		next := strings.TrimPrefix(p.Step.Value, "https://library.test/")
		if p.Element != nil {
			p.Step.Target, next = step.Target{Words: p.Element.Name}, leadsTo[p.Element]
		}
		if done = append(done, p.Step.String()); next != "" {
			title = next
			index, leadsTo = visitPage(title, 100*len(done))
		}
	}
	return strings.Join(done, "; "), title
}

func TestGoalsArePursuedOverPages(t *testing.T) {
	for _, c := range []struct{ from, request, want string }{
		{"Home", "change the price of the book Dune to 5", `click Books; click Dune; type "5" into Price; click Save`},
		{"Books", "set Emma's price to 7.50", `type "Emma" into Search; click Search; click Emma; type "7.50" into Price; click Save`},
		{"Books", "delete Dune Messiah", `click Dune Messiah; click Delete; click Yes`},
		{"Books", "Dune Messiah is out of print, so delete it", `click Dune Messiah; click Delete; click Yes`},
		{"Books", "deactivate Dune", `click Dune; uncheck Active; click Save`},
		{"Home", "add a member called Ada King, ada@example.com, on the Family plan and tick newsletter",
			`click Members; click Add member; type "Ada King" into Name; type "ada@example.com" into Email; select "Family" in Plan; check Newsletter; click Save`},
		// The page of another book is left alone.
		{"Dune", "delete Dune Messiah", `?`},
		{"Dune", "change the price of Emma to 5", `?`},
		{"Dune", "change its colour to red", `?`},
		{"Dune", "type 5 into the price", `type "5" into Price`},
	} {
		if got, _ := walk(t, Read(c.request), c.from); got != c.want {
			t.Errorf("%s\n got: %s\nwant: %s", c.request, got, c.want)
		}
	}
}

func TestFollowUpsReferToTheRequestBefore(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{"open Dune", "delete it", `click Delete; click Yes`},
		{"change the price of Dune to 5", "do the same for Dune Messiah", `click Dune Messiah; type "5" into Price; click Save`},
		{"open the first Dune link", "now the second one", `open https://library.test/Books; click Dune`},
	} {
		first, second := Read(c.first), Read(c.second)
		_, at := walk(t, first, "Books")
		second.After(first)
		if got, _ := walk(t, second, at); got != c.want {
			t.Errorf("%s, %s\n got: %s\nwant: %s", c.first, c.second, got, c.want)
		}
	}
}

func TestOnlyWhatHoldsAHiddenElementIsClickedToOpenIt(t *testing.T) {
	for name, want := range map[string]int{"Shipping": 1, "Delete account": 0} {
		all := form("text:Intro", "clickable:"+name, "textbox:Street").Snapshot
		all.Elements[2].State, all.Elements[1].Join, all.Elements[2].Join = protocol.Hidden, 2, 3
		if got := Openers(all, all.Elements[2]); len(got) != want {
			t.Errorf("%s: %v", name, got)
		}
		if all.Elements[2].Join = 0; len(Openers(all, all.Elements[2])) > 0 {
			t.Errorf("%s was taken to open what is outside its box", name)
		}
	}
}

func BenchmarkNextOnALongTable(b *testing.B) {
	for _, rows := range []int{1000, 10_000} {
		var entries []string
		for i := range rows {
			entries = append(entries, fmt.Sprint("link:Order ", i), "button:Edit", "button:Delete")
		}
		snapshot := form(entries...).Snapshot
		for i, e := range snapshot.Elements {
			e.Join, e.Shape = min(i%3, 1), i%3
		}
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				if _, err := Read("change the status of Order 777 to paid").Next(b.Context(), find.NewIndex(snapshot, &embedder)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
