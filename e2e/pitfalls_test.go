package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"errand/e2e/rig"
	"errand/internal/protocol"
)

// pitfall is a page on which browser agents are known to fail, with the commands to run and what must hold afterwards.
type pitfall struct {
	name  string
	pages pages
	// ready is awaited before the first command.
	ready string
	// A command of the form "COMMAND => TEXT" must fail with that text, and "COMMAND -> TEXT" must say it. FILE is a file to upload.
	commands []string
	holds    string
}

func one(markup string) pages { return pages{"/": markup} }

const (
	listen   = `<script>onmessage = event => log.push(event.data)</script>`
	endless  = `<ul id=list></ul><script>let rows = 0; const more = () => { for (let i = 0; i < 30; i++) list.insertAdjacentHTML("beforeend", "<li style='height:40px'><a href='#' onclick='log.push(this.text)'>Row " + ++rows + "</a>") }; more(); let busy; onscroll = () => { if (!busy && innerHeight + scrollY > document.body.scrollHeight - 50) busy = setTimeout(() => { more(); busy = 0 }, 150) }</script>`
	uploaded = `<script>file.onchange = async () => log.push(file.files[0].name + ":" + new Uint8Array(await file.files[0].arrayBuffer()))</script>`
	calendar = `<label>Arrival <input id=arrival readonly onclick="draw()"></label><div id=picker></div><script>
		let month = new Date(2027, 0);
		function draw() {
			const days = new Date(month.getFullYear(), month.getMonth() + 1, 0).getDate();
			picker.innerHTML = "<button onclick='turn(-1)'>‹</button> <b>" + month.toLocaleDateString("en", {month: "long", year: "numeric"}) + "</b> <button onclick='turn(1)'>›</button><table><tr><td>Mo<td>Tu<tr>" +
				[30, 31].map(day => "<td onclick='log.push(` + "`wrong`" + `)'>" + day).join("") + Array.from({length: days}, (_, i) => (i % 7 == 5 ? "<tr>" : "") + "<td onclick='pick(" + (i + 1) + ")'>" + (i + 1)).join("") + "<td>1<td>2</table>";
		}
		const turn = by => { month.setMonth(month.getMonth() + by); draw() };
		const pick = day => { arrival.value = [day, month.getMonth() + 1, month.getFullYear()].join("/"); picker.innerHTML = "" };</script>`
)

func options(from, to int) (markup string) {
	for n := from; n <= to; n++ {
		markup += fmt.Sprint("<option>", n)
	}
	return markup
}

func manyLinks(count int) string {
	var markup strings.Builder
	for n := range count {
		fmt.Fprintf(&markup, `<li><a href="/%d">Catalogue item %d</a>`, n, n)
	}
	return markup.String() + `<li><a href="#" onclick="log.push('target')">Return a parcel</a>`
}

var pitfalls = []pitfall{
	{name: "01 form in a cross-site frame", pages: pages{"/": listen + `<iframe src="OTHER/pay"></iframe>`,
		"/pay": `<label>Cardholder <input id=holder></label> <label>Card number <input id=card></label> <button onclick="parent.postMessage(holder.value + card.value + event.isTrusted, '*')">Pay</button>`},
		commands: []string{`type "Ada" into Cardholder`, `type "4242424242424242" into Card number`, "click Pay"}, holds: `log.join() === "Ada4242424242424242true"`},
	{name: "02 input two frames deep, offset and scrolled", pages: pages{"/": listen + `<div style="height:1500px"></div><iframe style="margin-left:200px;border:9px solid;padding:7px" width=500 height=300 src="OTHER/outer"></iframe>`,
		"/outer": `<div style="height:900px"></div><iframe style="margin-left:90px" src="/inner"></iframe>`,
		"/inner": `<div style="height:400px"></div><label>Username <input id=user></label><button onclick="top.postMessage(user.value, '*')">Sign in</button>`},
		commands: []string{`look -> textbox "Username"`, `type "ada" into Username`, "click Sign in"}, holds: `log.join() === "ada"`},
	{name: "03 nested shadow roots with a decoy", pages: one(`<section><h2>Newsletter</h2><button onclick="log.push('decoy')">Save</button></section><x-a></x-a><script>
		for (const [tag, inner] of [["x-a", "<x-b></x-b>"], ["x-b", "<h2>Profile</h2><x-c>Save</x-c>"], ["x-c", "<button onclick='log.push(1)'><slot></slot></button>"]])
			customElements.define(tag, class extends HTMLElement { connectedCallback() { this.attachShadow({mode: "open"}).innerHTML = inner } })</script>`),
		commands: []string{"click Save => Several", "click Save under Profile"}, holds: `log.join() === "1"`},
	{name: "04 login form in a closed shadow root", pages: one(`<div id=host></div><script>const root = host.attachShadow({mode: "closed"});
		root.innerHTML = "<form><label for=u>User</label><input id=u><label>Password <input type=password id=p></label><button>Log in</button></form>";
		root.firstChild.onsubmit = event => { event.preventDefault(); log.push(root.getElementById("u").value, root.getElementById("p").value) }</script>`),
		commands: []string{"log in with user ada and password s3cret!x"}, holds: `log.join() === "ada,s3cret!x"`},
	{name: "05 React controlled inputs", pages: one(`<div id=react></div><script src=/frameworks.js></script>`), ready: `document.querySelector("output")`,
		commands: []string{"click Submit => is disabled", `type "Zoë 😀" into Name`, `type "14 March 2027" into Day`, "check Agree", `select "Large" in Size`, "click Submit"},
		holds:    `document.querySelector("output").value === "Zoë 😀" && log.join() === "Zoë 😀,2027-03-14,true,Large"`},
	{name: "06 Vue select that redraws from state", pages: one(`<div id=vue></div><script src=/frameworks.js></script>`),
		commands: []string{`select "Blue" in Colour`, "click Submit"}, holds: `log.join() === "Blue"`},
	{name: "07 role-less popup at the end of body", pages: one(`<label>Fruit <input id=fruit readonly></label><p>More text</p><script>fruit.onclick = () => {
		const list = document.body.appendChild(document.createElement("ul")); list.innerHTML = "<li>Apple<li>Pear<li>Plum<li>Fig<li>Lime<li>Quince";
		list.addEventListener("click", event => { fruit.value = event.target.textContent; list.remove() }) }</script>`),
		commands: []string{`select "Quince" in Fruit`, `select "Mango" in Fruit => It offers: Apple`}, holds: `fruit.value === "Quince"`},
	{name: "08 late suggestions that need a click", pages: one(`<label>City <input id=city></label><input type=hidden id=code><div id=hints></div><script>let timer;
		city.oninput = () => { clearTimeout(timer); timer = setTimeout(() => hints.innerHTML = ["Parma, Italy", "Paris, France", "Paris, Texas"].map((name, i) => "<div data-id=" + i + ">" + name + "</div>").join(""), 600) };
		hints.onclick = event => { city.value = event.target.textContent; code.value = event.target.dataset.id; hints.innerHTML = "" }</script>`),
		commands: []string{`select "Paris, France" in City`}, holds: `code.value === "1"`},
	{name: "08 a field that suggests nothing keeps what was typed", pages: one(`<label>Town <input id=town role=combobox aria-autocomplete=list></label>`),
		commands: []string{"enter Ely as the town"}, holds: `town.value === "Ely"`},
	{name: "09 native date and time", pages: one(`<body onchange="log.push(event.target.value)"><label>Date <input type=date></label> <label>Time <input type=time></label>`),
		commands: []string{`type "March 4th, 2027" into Date`, `type "3:30 pm" into Time`, `type "31 February 2027" into Date => not a date`}, holds: `log.join() === "2027-03-04,15:30"`},
	{name: "10 click-only calendar", pages: one(calendar), commands: []string{`type "30 March 2027" into Arrival`}, holds: `arrival.value === "30/3/2027" && log.length === 0`},
	{name: "11 birthday in German selects with defaults", pages: one(`<html lang=de><p>Geburtsdatum</p><select id=d aria-label=Tag>` + options(1, 31) + `</select>
		<select id=m aria-label=Monat><option>Januar<option>Februar<option>März<option>April<option>Mai<option selected>Juni<option>Juli<option>August<option>September<option>Oktober<option>November<option>Dezember</select>
		<select id=y aria-label=Jahr>` + options(1950, 2020) + `</select>`),
		commands: []string{`type "7 March 1984" into birthday`}, holds: `[d.value, m.value, y.value].join() === "7,März,1984"`},
	{name: "12 editor with its own model", pages: one(`<div id=editor contenteditable aria-label=Post>Old</div><script>var model = "Old";
		editor.addEventListener("beforeinput", event => { event.preventDefault(); if (!event.isTrusted) return;
			model = (getSelection().isCollapsed ? model : "") + (event.data ?? ""); editor.textContent = model; getSelection().selectAllChildren(editor); getSelection().collapseToEnd() })</script>`),
		commands: []string{`type "Hello, all" into Post`}, holds: `model === "Hello, all"`},
	{name: "13 upload through a styled button", pages: one(`<button onclick="file.click()">Attach CV</button><script>var file = Object.assign(document.createElement("input"), {type: "file"})</script>` + uploaded),
		commands: []string{`upload "FILE" into Attach CV`}, holds: `log.join() === "cv.bin:0,255,10,200"`},
	{name: "14 plain file input", pages: one(`<label>CV <input type=file id=file></label>` + uploaded),
		commands: []string{`upload "/no/such" into CV => cannot be read`, `upload "FILE" into CV`}, holds: `log.join() === "cv.bin:0,255,10,200"`},
	{name: "16 alert and unload guard", pages: pages{"/": `<button onclick="alert('Saved!'); onbeforeunload = event => event.preventDefault()">Save</button> <a href=/next>Leave</a>`, "/next": "Gone"},
		commands: []string{"click Save -> Saved!", "click Leave -> beforeunload"}, holds: `location.pathname === "/next"`},
	{name: "17 link to a new tab", pages: pages{"/": `<a href=/child target=_blank>Opening hours</a><script>onstorage = event => log.push(event.newValue)</script>`,
		"/child": `<script>localStorage.state = "opened " + Math.random()</script><button onclick="localStorage.state = 'asked'; this.remove()">Ask</button>`},
		commands: []string{"open the opening hours and click Ask"}, holds: `log.length === 2 && log[1] === "asked"`},
	{name: "18 late window beside a pop-up", pages: pages{"/": listen + `<button onclick="window.open('OTHER/advert'); setTimeout(() => window.open('/report'), 700)">Export</button>`,
		"/advert": `<button onclick="opener.postMessage('advert', '*')">Download</button>`, "/report": `<button onclick="opener.postMessage('report', '*'); this.remove()">Download</button>`},
		commands: []string{"click Export, then click Download"}, holds: `log.join() === "report"`},
	{name: "19 banner over the target", pages: one(`<button onclick="log.push('buy')">Buy</button><script>setTimeout(() => document.body.insertAdjacentHTML("beforeend",
		"<div id=banner style='position:fixed;inset:0;background:#eee' onclick='log.push(0)'>We use cookies</div>"), 500)</script>`), ready: "globalThis.banner",
		commands: []string{`click Buy => covered by "We use cookies"`}, holds: "log.length === 0"},
	{name: "20 consent under a strict policy", pages: one(`<style nonce=n>#banner{position:fixed;inset:0;background:#eee}</style><button>Read</button><div id=banner role=dialog>Cookies? <button id=ok>Accept</button></div>
		<script nonce=n>ok.onclick = () => banner.remove(); document.addEventListener("securitypolicyviolation", event => log.push(event.violatedDirective))</script>`),
		commands: []string{"look -> Dialog:", "click Accept", "highlight Read", "click Read"}, holds: `!document.getElementById("banner") && log.length === 0`},
	{name: "21 inner panes", pages: one(`<style>body{overflow:hidden;display:flex;height:95vh}aside,main{overflow:auto}main{flex:1}</style><aside id=side>` + manyLinks(150) + `</aside><main id=pane><p style="height:4000px">Story</main>`),
		commands: []string{"scroll down in the sidebar", "scroll down", "click Return a parcel"}, holds: `log.join() === "target" && side.scrollTop > 1000 && pane.scrollTop > 0 && pane.scrollTop < 1000 && scrollY === 0`},
	{name: "22 endless list", pages: one(endless), commands: []string{"scroll to Row 150", "click Row 150", "scroll to Row 99999 => could not find it"}, holds: `log.join() === "Row 150"`},
	{name: "23 buttons replaced by clones", pages: one(`<p>Ann <button onclick="log.push('Ann')">Pay</button><p>Bob <button onclick="log.push('Bob')">Pay</button>
		<script>setInterval(() => document.querySelectorAll("button").forEach(button => button.replaceWith(button.cloneNode(true))), 1000)</script>`),
		commands: []string{"click Pay for Bob"}, holds: `log.join() === "Bob"`},
	{name: "23 a button replaced in mid-click", pages: one(`<button onclick="log.push('paid')">Pay</button>
		<script>addEventListener("mousedown", ({target}) => target.replaceWith(target.cloneNode(true)), {once: true})</script>`),
		commands: []string{"click Pay"}, holds: `log.join() === "paid"`},
	{name: "30 three thousand links", pages: one(manyLinks(3000)), commands: []string{"look -> Left out: ", "click send back a parcel => Return a parcel", "click return parcel"}, holds: `log.join() === "target"`},
	{name: "pointer actions", pages: one(`<style>#menu a{display:none}#menu:hover a{display:block}</style><p ondblclick="log.push('double')" oncontextmenu="log.push('right'); return false">Report.txt</p>
		<span class="icon icon-trash" style="display:inline-block;width:20px;height:20px" id=bin></span><script>bin.addEventListener("click", () => log.push("bin"))</script>
		<div id=menu>Account<a href=# onclick="log.push('hover')">Orders</a></div>`),
		commands: []string{"double click Report.txt", "right click Report.txt", "click the delete icon", "hover Account, then click Orders"}, holds: `log.join() === "double,right,bin,hover"`},
	{name: "drag, native and by mouse events", pages: one(`<p draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</p><p ondragover="return false" ondrop="this.append('!'); log.push(event.dataTransfer.getData('text'))">Done</p>
		<p onmousedown="held = true; return false">Token</p><div style="height:1200px"></div><p onmouseup="this.append('!'); log.push(held)">Tray</p>`),
		commands: []string{"drag Card onto Done", "drag Token to Tray"}, holds: `log.join() === "card,true"`},
	{name: "sliders, masks, radios and keys", pages: one(`<label>Volume <input id=volume type=range></label>
		<div id=heat role=slider aria-label=Heat aria-valuenow=3 aria-valuemax=9 tabindex=0 onkeydown="this.ariaValueNow -= event.key == 'ArrowLeft' ? 1 : -1">o</div>
		<label>Phone <input id=phone oninput="value = value.replace(/\D/g, '').replace(/(\d{3})(\d)/, '($1) $2')" onkeydown="if (event.ctrlKey) log.push(event.key)"></label> <label>Code <input id=code maxlength=3 value=old></label>
		<fieldset><legend>Size</legend><label><input type=radio name=s>Small</label><input type=radio name=s id=large hidden><label for=large>Large</label></fieldset>`),
		commands: []string{`type "73" into Volume`, `type "7" into Heat`, `type "12" into Heat => runs from 0 to 9`, `type "5551234" into Phone`, "press Ctrl+K", `type "12345" into Code => did not hold`, `select "Large" in Size`},
		holds:    `volume.value == 73 && heat.ariaValueNow == 7 && phone.value === "(555) 1234" && code.value === "old" && large.checked && log.join() === "k"`},
	{name: "reading", pages: one(`<table><caption>Stock</caption><tr><th>Shop<th>Item<tr><td rowspan=2>Leeds<td>Mug<tr><td>Pot</table><p>The quick brown fox.</p><script>setTimeout(() => document.body.append("Ready now"), 900)</script>`),
		commands: []string{`wait for "Ready now"`, "read tables -> | Leeds | Pot |", "screenshot -> .png", `select text "quick brown"`}, holds: `getSelection().toString() === "quick brown"`},
	{name: "back and forward cache", pages: pages{"/": `<a href=/next>Onward</a> <button onclick="log.push('clicked')">Stay</button><script>onpageshow = event => log.push(event.persisted)</script>`, "/next": "Second"},
		commands: []string{"click Onward, then go back, then click Stay"}, holds: `log.join() === "false,true,clicked"`},
}

func (c pitfall) run(t *testing.T, chrome *rig.Chrome, do func(*testing.T, string) protocol.Outcome) {
	file := filepath.Join(t.TempDir(), "cv.bin")
	check(t, os.WriteFile(file, []byte{0, 255, 10, 200}, 0o600))
	page := openTab(t, chrome, c.pages.serve(t))
	if c.ready != "" {
		check(t, page.Until(c.ready))
	}
	for _, command := range c.commands {
		command, failure, fails := strings.Cut(strings.ReplaceAll(command, "FILE", file), " => ")
		command, saying, _ := strings.Cut(command, " -> ")
		if fails {
			ended(t, do(t, command), protocol.StatusFailed, failure)
		} else {
			ended(t, do(t, command), protocol.StatusDone, saying)
		}
	}
	if page.Until(c.holds) != nil {
		holds(t, page, c.holds)
	}
}

func TestPitfalls(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	p := openPanel(t, chrome)
	for way, do := range map[string]func(*testing.T, string) protocol.Outcome{
		"relay": p.do,
		"cdp": func(t *testing.T, task string) protocol.Outcome {
			return u.do(t, task, "--cdp", chrome.Address, "--yes")
		},
	} {
		for _, c := range pitfalls {
			t.Run(way+"/"+c.name, func(t *testing.T) { c.run(t, chrome, do) })
		}
	}
	p.isDetached(t)

	guarded := one(`<p id=item>Invoice <button onclick="if (confirm('Really delete?')) item.remove()">Delete</button>`)
	t.Run("relay/15 confirm is the user's to answer", func(t *testing.T) {
		page := openTab(t, chrome, guarded.serve(t))
		p.send(t, "click Delete")
		outcome, questions := p.finish(t, refuse)
		ended(t, outcome, protocol.StatusNeedsUser)
		contains(t, questions, "Really delete?")
		holds(t, page, "globalThis.item")
		ended(t, p.do(t, "click Delete"), protocol.StatusDone)
		holds(t, page, "!globalThis.item")
	})
	t.Run("cdp/15 confirm is the user's to answer", func(t *testing.T) {
		page := openTab(t, chrome, guarded.serve(t))
		ended(t, u.do(t, "click Delete", "--cdp", chrome.Address), protocol.StatusNeedsUser, "Really delete?")
		holds(t, page, "globalThis.item")
	})
	for _, path := range []string{"/managed", "/managed-later"} {
		t.Run("relay/another extension's frame at "+path, func(t *testing.T) {
			page := openTab(t, chrome, pages{path: listen + `<label>User <input id=user></label> <label>Plan <select id=plan><option>Free<option>Paid</select></label><iframe src="OTHER/frame"></iframe>`,
				"/frame": `<button onclick="parent.postMessage(event.isTrusted, '*'); this.remove()">Continue</button>`}.serve(t)+path)
			ended(t, p.do(t, "type ada into User, choose the Paid plan and click Continue"), protocol.StatusDone)
			check(t, page.Until(`user.value === "ada" && plan.value === "Paid" && log.join() === "false"`))
		})
	}
}

// Only a browser with a window loses the clicks that are sent to a hidden tab.
func TestTaskGoesOnInABackgroundTab(t *testing.T) {
	u := newUser(t, "DISPLAY="+startDisplay(t))
	chrome := u.chrome(t)
	p := openPanel(t, chrome)
	gate := make(chan struct{})
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		<-gate
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
	}))
	t.Cleanup(slow.Close)
	site := pages{"/form": `<label>Name <input id=who></label><button onclick="log.push(who.value); this.remove()">Next</button>`}
	site["/"] = `<a href="` + slow.URL + `/?to=SELF/form">Start</a>`
	page := openTab(t, chrome, site.serve(t))
	p.send(t, "click Start, type Ada into Name and click Next")
	p.click(t, ".question button:"+agree)
	check(t, p.Until(p.turn()+`.querySelector(".step")`))
	openTab(t, chrome, "")
	close(gate)
	outcome, _ := p.finish(t, agree)
	ended(t, outcome, protocol.StatusDone)
	holds(t, page, `log.join() === "Ada"`)
}

func startDisplay(t *testing.T) string {
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp")
	out := must(server.StdoutPipe())(t)
	if err := server.Start(); errors.Is(err, exec.ErrNotFound) {
		skip(t, "Xvfb is not installed")
	}
	t.Cleanup(func() { _ = errors.Join(server.Process.Signal(os.Interrupt), server.Wait()) })
	var number int
	must(fmt.Fscan(out, &number))(t)
	return fmt.Sprint(":", number)
}
