package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errand/e2e/rig"
	forms "errand/internal/form"
	"errand/internal/protocol"
)

const marensDetails = `{"name": "Maren van der Berg", "email": "maren@mailbox.test", "address-line1": "742 Alder Street", "address-level2": "Oakland",
	"address-level1": "California", "postal-code": "94607", "country": "US", "bday": "1984-03-07", "sex": "female"}`

func fileOf(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (u *user) succeed(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, ok := u.run(t, args...)
	if !ok {
		t.Fatalf("%v printed %s%s", args, stdout, stderr)
	}
	return stdout
}

// userWithProfile is kept from the keychain of whoever runs the tests.
func userWithProfile(t *testing.T) *user {
	u := newUser(t, "DBUS_SESSION_BUS_ADDRESS=")
	u.succeed(t, "profile", "import", fileOf(t, "me.json", marensDetails))
	return u
}

func optionsFrom(first, last, chosen int) (markup string) {
	for n := first; n <= last; n++ {
		markup += fmt.Sprintf("<option%s>%d", map[bool]string{true: " selected"}[n == chosen], n)
	}
	return markup
}

// formValues is an expression that holds if the fields of the page have these values, joined by bars.
func formValues(want string) string {
	return fmt.Sprintf(`(log = [...document.querySelectorAll("input, select, textarea")].map(e => /radio|checkbox/.test(e.type) ? e.checked : e.value).join("|")) === %q`, want)
}

var fillCases = []struct {
	name, markup, before, task string
	status                     protocol.Status
	says, want                 string
}{
	{name: "11 a birthday in lists with foreign labels and preset defaults", want: formValues("7|2|1984"),
		markup: `<form><fieldset><legend>Geburtsdatum</legend><label>Tag <select>` + optionsFrom(1, 31, 15) + `</select></label>
		<label>Monat <select><option value=0>Januar<option value=1>Februar<option value=2>März<option>April<option>Mai<option selected>Juni<option>Juli
		<option>August<option>September<option>Oktober<option>November<option>Dezember</select></label>
		<label>Jahr <select>` + optionsFrom(1950, 2010, 2000) + `</select></label></fieldset></form>`},
	{name: "26 a sample is never used, and a missing phone is asked for", status: protocol.StatusNeedsUser, says: `What should go in "Phone"?`,
		markup: `<form><label>Email <input placeholder="jane@example.com"></label><label>Phone <input required placeholder="555 555 0100"></label></form>`,
		want:   formValues("maren@mailbox.test|")},
	{name: "traps, consent and secrets are not touched", says: "Left for you: Password", want: formValues("Maren van der Berg|||||||||false|false|94607"),
		markup: `<form><label>Name <input></label><input name=email style="position:absolute;left:-9999px"><input name=email style="opacity:0">
		<div style="height:0;overflow:hidden"><input name=city></div><input name=zip style="position:absolute;clip:rect(0,0,0,0)">
		<div style="width:60px;overflow:hidden"><input name=city style="margin-left:300px"></div><input name=address style="position:fixed;top:150vh">
		<label>Email (leave this blank) <input></label><label>Password <input type=password></label><label><input type=checkbox required> Email me</label>
		<label><input type=radio name=terms> I agree</label><div style="height:40px;overflow:auto"><p style="height:300px"></p><label>ZIP <input></label></div></form>`},
	{name: "what the user typed or chose stays, and the page's own samples go", says: "Kept as you had it: First name, State", want: formValues("Mo|van der Berg|maren@mailbox.test|Texas|United States"),
		markup: `<form><label>First name <input id=first></label><label>Last name <input value="Last name"></label><label>Email <input value="you@example.com"></label>
		<label>State <select id=state><option>Alaska<option>California<option>Texas</select></label><label>Country <select><option>Canada<option>United States</select></label></form>`,
		before: `first.value = "Mo", state.selectedIndex = 2`},
	{name: "only the focused form", markup: `<form>Name <input> City <input></form><form>Email <input id=here></form>`, before: `here.focus()`, want: formValues("||maren@mailbox.test")},
	{name: "else the main form", markup: `<form>Email <input></form><form>Name <input> City <input></form>`, want: formValues("|Maren van der Berg|Oakland")},
	{name: "radios, a custom list, and a field that appears", want: formValues("false|true|CA") + ` && shown.textContent === "United States"`,
		markup: `<form><p>Gender <label><input type=radio name=g>Male</label><label><input type=radio name=g>Female</label>
		<div id=shown role=combobox aria-label=Country tabindex=0 onclick="list.hidden = false">Choose</div>
		<ul id=list role=listbox hidden onclick="shown.textContent = event.target.textContent; list.hidden = true; more.innerHTML = 'State <input maxlength=2>'">
		<li role=option>Canada<li role=option>United States</ul><p id=more></form>`},
	{name: "React's state takes the value", markup: `<div id=react></div><script src=/frameworks.js></script>`, want: `document.querySelector("output").textContent === "Maren van der Berg"`},
	{name: "a field that wants real keys gets them", want: formValues("94607"),
		markup: `<label>ZIP <input onkeydown="this.dataset.keyed = 1" oninput="if (!this.dataset.keyed) this.value = ''"></label>`},
	{name: "nothing is cut short, and the page's objection is reported", status: protocol.StatusNeedsUser, says: "Email: Use your work address", want: formValues("|maren@mailbox.test"),
		markup: `<label>City <input maxlength=3></label><label>Email <input aria-describedby=why onchange="this.ariaInvalid = true; why.textContent = 'Use your work address'"></label><p id=why>`},
	{name: "values from the sentence", task: "fill the form but use Reno as the city, phone is 415 555 0142 and order number A-7", want: formValues("Reno|415|555|0142|A-7|94607"),
		markup: `<form>City <input><br>Phone <input maxlength=3><input maxlength=3><input maxlength=4><br>Order number <input><br>ZIP <input></form>`},
	{name: "a label is understood by its meaning", markup: `<label>Where do you currently live? <input></label><label>Favourite colour <input></label>`, says: "Missing: Favourite colour", want: formValues("742 Alder Street|")},
	{name: "a form is never sent, and a further step asks first", task: "fill the form and click Pay now", status: protocol.StatusNeedsUser, want: `city.value === "Oakland" && log.length === 0`,
		markup: `<form onsubmit="log.push('sent'); return false"><label>City <input id=city></label><button>Pay now</button></form>`},
}

func TestFillingAForm(t *testing.T) {
	u := userWithProfile(t)
	chrome := u.chrome(t)
	for _, c := range fillCases {
		t.Run(c.name, func(t *testing.T) {
			page := openTab(t, chrome, one(c.markup).serve(t))
			check(t, page.Until(`document.querySelector("input, select")`))
			must(rig.Eval[any](page, "("+cmp.Or(c.before, "0")+", 0)"))(t)
			ended(t, u.do(t, cmp.Or(c.task, "fill in the form"), "--cdp", chrome.Address), cmp.Or(c.status, protocol.StatusDone), c.says)
			holds(t, page, c.want)
		})
	}
	t.Run("every page, but not the last button", func(t *testing.T) {
		page := openTab(t, chrome, pages{"/": `<form action=/two>City <input name=city><button>Next</button></form>`, "/two": `<form action=/sent>ZIP <input><button>Send</button></form>`}.serve(t))
		ended(t, u.do(t, "fill every page of the form", "--cdp", chrome.Address, "--yes"), protocol.StatusDone, "City", "ZIP")
		holds(t, page, `location.search === "?city=Oakland" && `+formValues("94607"))
	})
	t.Run("a frame from another site needs approval", func(t *testing.T) {
		page := openTab(t, chrome, pages{"/": `<script>onmessage = e => log.push(e.data)</script><iframe src=OTHER/inner></iframe>`, "/inner": `City <input onchange="parent.postMessage(this.value, '*')">`}.serve(t))
		ended(t, u.do(t, "fill the form", "--cdp", chrome.Address), protocol.StatusNeedsUser, "Let Errand work on localhost")
		holds(t, page, `log.length === 0`)
		ended(t, u.do(t, "fill the form", "--cdp", chrome.Address, "--yes"), protocol.StatusDone)
		check(t, page.Until(`log[0] === "Oakland"`))
	})
	t.Run("the command, with a fact, a second profile and a trace without values", func(t *testing.T) {
		page := openTab(t, chrome, one(`<form>Email <input><br>Membership no. <input><br>Order number <input></form>`).serve(t))
		ended(t, u.do(t, "remember that my member number is M-4471.", "--cdp", chrome.Address), protocol.StatusDone)
		traces := u.succeed(t, "trace", "last")
		ended(t, u.do(t, "remember that my password is hunter2", "--cdp", chrome.Address), protocol.StatusFailed, "password manager")
		u.succeed(t, "profile", "set", "email", "mb@tern.test", "--profile", "work")
		var report forms.Report
		check(t, json.Unmarshal([]byte(u.succeed(t, "fill", "--json", "--profile", "work", "--cdp", chrome.Address)), &report))
		holds(t, page, formValues("mb@tern.test|M-4471|"))
		if got := fmt.Sprint(report.Filled); got != "[{Email mb@tern.test work.email} {Membership no. M-4471 fact.member-number}]" {
			t.Errorf("filled %s", got)
		}
		if traces += u.succeed(t, "trace", "last"); strings.Contains(traces, "4471") || strings.Contains(traces, "tern.test") || !strings.Contains(traces, "member number") {
			t.Errorf("the traces are:\n%s", traces)
		}
	})
	t.Run("a document alone, without the profile", func(t *testing.T) {
		page := openTab(t, chrome, one(`<form>Surname <input><br>Invoice number <input><br>City <input></form>`).serve(t))
		u.succeed(t, "fill", "--from", fileOf(t, "letter.txt", "Dear all,\r\nName: Li \"Wen\" Sato\r\nInvoice number: 12/7\r\n"), "--cdp", chrome.Address)
		holds(t, page, formValues("Sato|12/7|"))
	})
	t.Run("a model is asked about unclear labels, and sees no value", func(t *testing.T) {
		page := openTab(t, chrome, one(`<label>Email <input></label><label>Dinas <input></label>`).serve(t))
		model := newMockModel(t, 4096, func(asked prompt) string {
			if strings.Contains(asked.User, "Oakland") || strings.Contains(asked.User, "Email") {
				t.Errorf("the prompt is %s", asked.User)
			}
			return `{"1": "address-level2"}`
		})
		ended(t, u.do(t, "fill the form", "--cdp", chrome.Address, "--model", model.address), protocol.StatusDone)
		holds(t, page, formValues("maren@mailbox.test|Oakland"))
	})
	t.Run("the profile is closed to MCP until it is opened", func(t *testing.T) {
		page := openTab(t, chrome, one(`City <input>`).serve(t))
		c := u.mcp(t, "", nil, "--cdp", chrome.Address, "--yes")
		contains(t, c.call(t, "fill_form", nil)+c.call(t, "preview_fill", nil), "closed to MCP")
		holds(t, page, formValues(""))
		u.succeed(t, "profile", "mcp", "on")
		contains(t, c.call(t, "fill_form", nil), "Filled 1 field")
		holds(t, page, formValues("Oakland"))
	})
}

func TestPanelEditsPreviewsAsksRemembersAndUndoes(t *testing.T) {
	u := userWithProfile(t)
	chrome := u.chrome(t)
	p := openPanel(t, chrome)
	page := openTab(t, chrome, one(`<form method=post>Company <input value="Your company"><br>Country <select><option>Canada<option>USA</select><br>Phone * <input></form>`).serve(t))
	await := func(question string) {
		t.Helper()
		check(t, p.Until(fmt.Sprintf(`document.querySelector(".question p")?.textContent.includes(%q)`, question)))
	}

	p.click(t, ".open-profile")
	p.typeInto(t, "[name=bday]", "01/02/1990")
	check(t, p.Until(`document.querySelector(".problem")?.textContent.includes("year-month-day")`))
	p.typeInto(t, "[name=organization]", "Tern Works")
	check(t, p.Until(`document.querySelector("[name=organization]").dataset.saved === "Tern Works"`))
	p.click(t, ".preview")
	p.turns++
	await("Company: Tern Works\nCountry: USA")
	holds(t, page, formValues("Your company|Canada|"))
	p.click(t, ".question button:"+agree)
	await(`What should go in "Phone"?`)
	p.typeInto(t, ".question input", "415 555 0142")
	await("Remember Phone")
	outcome, _ := p.finish(t, agree)
	ended(t, outcome, protocol.StatusDone, "Filled 3 fields")
	holds(t, page, formValues("Tern Works|USA|415 555 0142"))
	contains(t, u.succeed(t, "profile"), "415 555 0142")

	must(rig.Eval[any](page, `document.forms[0][2].value = "mine"`))(t)
	ended(t, p.do(t, "undo the fill"), protocol.StatusDone, "2 of 3")
	holds(t, page, formValues("Your company|Canada|mine"))

	p.click(t, ".open-profile")
	check(t, p.Until(`(input => {
		const files = new DataTransfer();
		files.items.add(new File(["Company: Dropped Ltd"], "note.txt"));
		return input && (input.files = files.files, input.dispatchEvent(new Event("change")));
	})(document.querySelector(".zone input"))`))
	p.turns++
	outcome, _ = p.finish(t, agree)
	ended(t, outcome, protocol.StatusDone)
	holds(t, page, formValues("Dropped Ltd|Canada|mine"))
}
