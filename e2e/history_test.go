package e2e

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"errand/e2e/rig"
	"errand/internal/vault"
)

const fillerParagraph = `<p>The coast road runs for many miles between low fields, and travellers on it see little but hedges, gates and sheep, whatever the season.</p>`

var readingRoom = pages{
	"/lighthouse": `<title>The Skerry light</title><nav><a href="/">Home</a> Navigationword</nav><article><h1>The Skerry light</h1>` + strings.Repeat(fillerParagraph, 60) +
		`<h2>The lamp</h2><p id="lamp">The keeper burned whale oil in the lamp until 1846, when <b>paraffin</b> took its place. Its beam reached nineteen miles.</p>` +
		strings.Repeat(fillerParagraph, 30) + `</article><footer><a href="mailto:keeper@skerry.example">Write to us</a></footer>`,
	"/app": `<title>Recipes</title><main><p>Pick a recipe.</p></main>
		<button onclick="history.pushState(null, '', '/app/soup'); document.querySelector('main').innerHTML = '<p>Simmer the parsnips with nutmeg.</p>'">Soup</button>`,
	"/form": `<title>Guest book</title><p>Leave a note for the innkeeper.</p><input value="CANARYvalue"><textarea>CANARYarea</textarea><select><option>CANARYoption</select>
		<div contenteditable>CANARYdraft</div><p hidden>CANARYhidden</p><x-card></x-card><script>document.querySelector("x-card").attachShadow({mode: "closed"}).innerHTML = "<p>Breakfast has kippers.</p>"</script>`,
	"/members":  `<title>Members</title><p>CANARYpassword</p><input type="password">`,
	"/donate":   `<title>Donate</title><p>CANARYcard</p><iframe src="/card"></iframe>`,
	"/card":     `<input autocomplete="cc-number">`,
	"/account":  `<title>Your account</title><p>CANARYaccount</p>`,
	"/callback": `<p>Welcome back to the orchard. <script>document.write(location.search)</script></p>`,
	"/plain":    `<title>Plain</title><p>CANARYplace</p>`,
	// Laying this out would take the browser itself many seconds.
	"/huge": `<title>Ship's log</title><pre style="content-visibility: hidden">Albatross sighted. ` + strings.Repeat("Wind steady from the west, and all is well aboard.\n", 12<<20/51) + `</pre>`,
	"/next": `<title>Next</title><p>A marker page.</p>`,
}

// reader is a user whose browser reaches the test's pages under any name that ends in .example.
type reader struct {
	*user
	chrome  *rig.Chrome
	port    string
	markers int
}

func newReader(t *testing.T) *reader {
	u, site := newUser(t), readingRoom.serve(t)
	rules := "--host-resolver-rules=MAP *.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
	return &reader{user: u, chrome: u.chrome(t, rules), port: site[strings.LastIndex(site, ":"):]}
}

func (r *reader) worker(t *testing.T) (worker *rig.Page) {
	check(t, rig.Eventually(func() error {
		for _, id := range r.chrome.Targets("service_worker", "worker.js") {
			// The error is only that a worker lacks some of the domains that the rig turns off.
			worker, _ = r.chrome.Attach(id)
		}
		if worker == nil {
			return errors.New("the extension did not load")
		}
		return nil
	}))
	t.Cleanup(worker.Detach)
	return worker
}

func (r *reader) at(site, path string) string { return "http://" + site + r.port + path }

func (r *reader) succeeds(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, ok := r.run(t, args...)
	if !ok {
		t.Fatalf("%v failed: %s%s", args, stdout, stderr)
	}
	return stdout
}

// stored returns the vault's pages by address.
func (r *reader) stored(t *testing.T) map[string]vault.Page {
	v := must(vault.Open(t.Context(), r.home, nil))(t)
	defer v.Close()
	var exported bytes.Buffer
	must(v.Export(t.Context(), &exported))(t)
	all := map[string]vault.Page{}
	for _, line := range slices.Collect(bytes.Lines(exported.Bytes()))[1:] {
		var page vault.Page
		check(t, json.Unmarshal(line, &page))
		all[page.URL] = page
	}
	return all
}

func (r *reader) waitFor(t *testing.T, address string, isStored bool) (page vault.Page) {
	t.Helper()
	check(t, rig.Eventually(func() error {
		if page = r.stored(t)[address]; (page.URL != "") != isStored {
			return fmt.Errorf("want stored to be %v for %s", isStored, address)
		}
		return nil
	}))
	return page
}

// settle visits another page and waits for it, by when those opened before it have had their turn.
func (r *reader) settle(t *testing.T) {
	t.Helper()
	r.markers++
	address := r.at("marker.example", fmt.Sprint("/next?n=", r.markers))
	openTab(t, r.chrome, address)
	r.waitFor(t, address, true)
}

func (r *reader) isNotOnDisk(t *testing.T, text string) {
	t.Helper()
	for _, path := range append(must(filepath.Glob(filepath.Join(r.home, "*.db*")))(t), filepath.Join(r.home, "host.log")) {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(text)) {
			t.Errorf("%s holds %q", filepath.Base(path), text)
		}
	}
}

func (p *panel) shows(t *testing.T, selector, text string) {
	t.Helper()
	check(t, p.Until(fmt.Sprintf(`document.querySelector(%q)?.textContent.includes(%q)`, selector, text)))
}

func TestAVisitedPageIsFoundInThePanel(t *testing.T) {
	r := newReader(t)
	p := openPanel(t, r.chrome)
	search := func(t *testing.T, text string) { p.typeInto(t, "[name=history]", text) }
	lighthouse := r.at("coast.example", "/lighthouse")
	openTab(t, r.chrome, r.at("earlier.example", "/plain"))
	must(rig.Eval[any](p.Page, `chrome.bookmarks.create({title: "Knots for sailors", url: "https://knots.example/?token=CANARYbookmark"})`))(t)
	p.click(t, ".open-history")
	p.shows(t, ".history-consent", "Remember")
	p.click(t, ".history-yes")
	p.shows(t, ".history-reports", "Took 2 of the 2 titles")
	r.isNotOnDisk(t, "CANARY")

	tab := openTab(t, r.chrome, lighthouse)
	page := r.waitFor(t, lighthouse, true)
	if contains(t, page.Text, "# The lamp", "keeper@skerry.example"); strings.Contains(page.Text, "Navigationword") {
		t.Error("the site's menu was stored")
	}
	search(t, "paraffin")
	p.shows(t, ".history-result", "when paraffin took its place")

	t.Run("ask", func(t *testing.T) {
		for _, button := range []string{".ask-page", ".ask-history"} {
			search(t, "What did the keeper burn in the lamp?")
			p.click(t, button)
			p.shows(t, ".history-answer li", "whale oil")
			search(t, "Who won the chess tournament?")
			p.click(t, button)
			p.shows(t, ".history-answer", "The answer is not")
		}
		contains(t, r.succeeds(t, "ask", "How far did the beam reach?"), "nineteen miles", "[1] The Skerry light  "+lighthouse)
	})
	t.Run("a result opens at its passage", func(t *testing.T) {
		tab.Close()
		search(t, "whale oil")
		p.shows(t, "section > ol .history-result", "whale oil")
		holds(t, p.Page, `document.querySelector(".history-result a").click() ?? true`)
		check(t, p.Until(`chrome.tabs.query({url: "*://coast.example/*"}).then(([{id}]) => chrome.scripting.executeScript({target: {tabId: id}, func: () => {
			const {top} = document.querySelector("#lamp").getBoundingClientRect();
			return scrollY > 0 && top > 0 && top < innerHeight;
		}})).then(([{result}]) => result)`))
	})
	t.Run("the address bar suggests it", func(t *testing.T) {
		first := must(rig.Eval[map[string]string](r.worker(t), `new Promise(done => chrome.omnibox.onInputChanged.dispatch("paraffin", ([first]) => done(first)))`))(t)
		contains(t, first["content"]+first["description"], lighthouse+"#:~:text=", "The Skerry light <dim>")
	})
	t.Run("dropped files", func(t *testing.T) {
		holds(t, p.Page, `(dataTransfer => {
			dataTransfer.items.add(new File(["%PDF-1.4 cut short"], "broken.pdf"));
			dataTransfer.items.add(new File(["# Bees\n\nThe hive <img src=x> swarmed in \\<b>June\\</b>."], "bees.md"));
			return !document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
		})(new DataTransfer())`)
		p.shows(t, ".history-reports", "Added bees.md")
		p.shows(t, ".history-reports .problem", "damaged")
		search(t, "hive")
		p.shows(t, ".history-result", "swarmed in <b>June</b>")
	})
	t.Run("export, forget and import", func(t *testing.T) {
		downloads := scratch(t)
		check(t, r.chrome.Call("Browser.setDownloadBehavior", map[string]string{"behavior": "allow", "downloadPath": downloads}, nil))
		search(t, " ")
		p.click(t, ".history-pause")
		p.shows(t, ".history-status", "paused until")
		before := r.stored(t)
		p.click(t, ".history-export")
		var exported []byte
		check(t, rig.Eventually(func() (err error) {
			exported, err = os.ReadFile(filepath.Join(downloads, "errand-history.jsonl"))
			return err
		}))
		holds(t, p.Page, `document.querySelector("[name=span]").value = "all"`)
		p.click(t, ".history-forget button")
		p.click(t, ".history-confirm")
		p.shows(t, ".history-reports", "Forgot 4 pages")
		r.isNotOnDisk(t, "paraffin")
		holds(t, p.Page, `((input, chosen) => {
			chosen.items.add(new File([Uint8Array.from(atob("`+base64.StdEncoding.EncodeToString(exported)+`"), c => c.charCodeAt(0))], "mine.jsonl"));
			input.files = chosen.files;
			return input.dispatchEvent(new Event("change"));
		})(document.querySelector("[name=import]"), new DataTransfer())`)
		p.shows(t, ".history-reports", "Imported mine.jsonl")
		if after := r.stored(t); fmt.Sprint(after) != fmt.Sprint(before) {
			t.Errorf("had %.500v, and now has %.500v", before, after)
		}
	})
	t.Run("deletions in Chrome carry over", func(t *testing.T) {
		must(rig.Eval[any](p.Page, fmt.Sprintf(`chrome.history.deleteUrl({url: %q})`, lighthouse)))(t)
		r.waitFor(t, lighthouse, false)
		must(rig.Eval[any](p.Page, `chrome.history.deleteAll()`))(t)
		r.waitFor(t, r.at("earlier.example", "/plain"), false)
		if left := r.stored(t); len(left) != 1 {
			t.Errorf("want the dropped file alone, got %.500v", left)
		}
	})
}

func TestCaptureKeepsOnlyWhatItMay(t *testing.T) {
	r := newReader(t)
	check(t, r.worker(t).Until(`chrome.webNavigation.onCompleted.hasListeners()`))
	r.succeeds(t, "history", "on")

	t.Run("with no panel, and after navigation within a page", func(t *testing.T) {
		app := openTab(t, r.chrome, r.at("kitchen.example", "/app#:~:text=recipe"))
		r.waitFor(t, r.at("kitchen.example", "/app"), true)
		holds(t, app, `document.querySelector("button").click() ?? true`)
		contains(t, r.waitFor(t, r.at("kitchen.example", "/app/soup"), true).Text, "parsnips")
	})
	t.Run("no private pages, form values or tokens", func(t *testing.T) {
		for _, address := range []string{r.at("inn.example", "/members"), r.at("inn.example", "/donate"), r.at("inn.example", "/account"), r.at("inn.example", "/form"),
			r.at("mail.inn.example", "/plain"), r.at("northbank.example", "/plain"), r.at("127.0.0.1", "/plain"), r.at("inn.example", "/callback?auth_token=CANARY&lang=en")} {
			openTab(t, r.chrome, address)
		}
		contains(t, r.waitFor(t, r.at("inn.example", "/form"), true).Text, "innkeeper", "kippers")
		contains(t, r.waitFor(t, r.at("inn.example", "/callback?lang=en"), true).Text, "orchard")
		r.settle(t)
		r.isNotOnDisk(t, "CANARY")
	})
	t.Run("no incognito tab", func(t *testing.T) {
		// Chrome keeps the extension out of incognito unless the user lets it in, so the worker is told that a tab is one.
		worker := r.worker(t)
		must(rig.Eval[any](worker, `void (get => chrome.tabs.get = async id => (tab => ({...tab, incognito: tab.url.includes("unseen")}))(await get(id)))(chrome.tabs.get.bind(chrome.tabs))`))(t)
		openTab(t, r.chrome, r.at("unseen.example", "/plain"))
		r.settle(t)
		r.isNotOnDisk(t, "CANARY")
	})
	t.Run("a huge page is capped, and blocking its site purges it", func(t *testing.T) {
		huge := r.at("sea.example", "/huge")
		tab := openTab(t, r.chrome, huge)
		if text := r.waitFor(t, huge, true).Text; !strings.HasPrefix(text, "Albatross") || len(text) > 400_000 {
			t.Errorf("stored %d bytes: %.50s", len(text), text)
		}
		tab.Close()
		contains(t, r.succeeds(t, "history", "block", "sea.example"), "1 just forgotten", "Blocked: sea.example")
		r.isNotOnDisk(t, "Albatross")
		openTab(t, r.chrome, r.at("www.sea.example", "/plain"))
		r.settle(t)
		r.isNotOnDisk(t, "CANARY")
	})
}
