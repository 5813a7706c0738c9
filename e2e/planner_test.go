package e2e

import (
	"strings"
	"testing"

	"errand/internal/protocol"
)

func TestPlannerWorksAnyWidget(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	site := pages{"/": `<p>Guests <button onclick="guests.textContent--">-</button> <span id=guests>2</span> <button onclick="guests.textContent++">+</button>
		<table><tr><td>Date (DD.MM.YYYY)<td><input id=day><tr><td>Time<td><select id=hour><option>17<option>19</select> : <select id=minute><option>00<option>30</select>
		<tr><td>Name<td><input id=who></table>
		<p><span onclick="log.push('red')" style="display:inline-block;width:20px;height:20px;background:#e01010"></span>
		<span onclick="log.push('blue')" style="display:inline-block;width:20px;height:20px;background:#1020d0"></span>
		<p><button onclick="log.push([guests.textContent, day.value, hour.value, minute.value, who.value].join())">Book</button>`}.serve(t)
	for task, want := range map[string]string{
		"book a table for four guests on 12 March 2027 at 7:30 pm under the name Okafor": "4,12.03.2027,19,30,Okafor",
		"pick the blue colour": "blue",
	} {
		page := openTab(t, chrome, site)
		ended(t, u.do(t, task, "--cdp", chrome.Address, "--yes"), protocol.StatusDone)
		holds(t, page, `log.join("|") === "`+want+`"`)
	}
}

func TestASearchThatFindsNothingComesBack(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	search := `<form action=/results method=get><input type=search name=q aria-label=Search><button>Search</button></form>`
	page := openTab(t, chrome, pages{"/": search + "<h1>Books</h1>", "/results": search + "<p>Nothing found</p> <button>Delete</button>"}.serve(t))
	outcome := u.do(t, "delete the book Dune", "--cdp", chrome.Address, "--yes")
	if outcome.Status == protocol.StatusDone || outcome.Steps != 3 || !strings.Contains(outcome.Answer, "Dune") {
		t.Errorf("%+v", outcome)
	}
	holds(t, page, `location.pathname === "/"`)
}

func TestPlannerAsksForARequiredValueAndGoesOn(t *testing.T) {
	chrome := newUser(t).chrome(t)
	p := openPanel(t, chrome)
	page := openTab(t, chrome, one(`<form onsubmit="log.push(who.value + phone.value); return false">
		<label>Name <input id=who></label> <label>Phone <input id=phone required></label> <button>Register</button></form>`).serve(t))
	p.send(t, "register with name Ada")
	for _, answer := range []string{"Always allow", "Allow all in this task"} {
		button := `[...document.querySelectorAll(".question button")].find(b => b.textContent === "` + answer + `")`
		check(t, p.Until(button))
		check(t, p.Until(`(`+button+`.click(), true)`))
	}
	check(t, p.Until(`document.querySelector(".question input")`))
	p.typeInto(t, ".question input", "555 0100")
	outcome, _ := p.finish(t, agree)
	ended(t, outcome, protocol.StatusDone)
	holds(t, page, `log.join() === "Ada555 0100"`)
}
