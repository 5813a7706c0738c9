package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"errand/e2e/rig"
	"errand/internal/profile"
	"errand/internal/protocol"
)

// byHand clicks an element with the mouse, and then types.
func byHand(t *testing.T, tab *rig.Page, element, keys string) {
	t.Helper()
	check(t, tab.Until(element))
	at := must(rig.Eval[protocol.Point](tab, `(e => { const box = e.getBoundingClientRect(), frame = e.ownerDocument.defaultView.frameElement?.getBoundingClientRect();
		return {x: box.x + box.width / 2 + (frame?.x ?? 0), y: box.y + box.height / 2 + (frame?.y ?? 0)} })(`+element+`)`))(t)
	check(t, tab.ClickAt(at.X, at.Y))
	check(t, tab.TypeKeys(keys))
}

func (p *panel) giveFile(t *testing.T, selector, name, text string) {
	t.Helper()
	check(t, p.Until(fmt.Sprintf(`(input => { if (!input) return; const files = new DataTransfer(); files.items.add(new File([%q], %q)); input.files = files.files;
		return input.dispatchEvent(new Event("change")) })(document.querySelector(%q))`, text, name, selector)))
}

func (p *panel) shoot(t *testing.T, name string) {
	if dir := os.Getenv("SHOTS"); dir != "" {
		var shot struct {
			Data string `json:"data"`
		}
		check(t, p.Call("Page.captureScreenshot", map[string]any{}, &shot))
		check(t, os.WriteFile(filepath.Join(dir, name+".png"), must(base64.StdEncoding.DecodeString(shot.Data))(t), 0o600))
	}
}

func TestPanelRecordsAndReplays(t *testing.T) {
	u := newUser(t)
	t.Setenv("ERRAND_HOME", u.home)
	setEmail := func(email string) {
		check(t, profile.Update(t.Context(), func(b *profile.Book) error {
			b.Profiles = []*profile.Profile{{Name: "home", Values: map[string]string{"email": email}}}
			return nil
		}))
	}
	setEmail("ada@example.org")
	chrome := u.chrome(t)
	p := openPanel(t, chrome)
	site := pages{
		"/":      `<form action=/order><label>Find a customer <input id=q name=q></label></form>`,
		"/order": `<label>Memo <input id=memo></label><table><tr><td>Okafor<td><a href=/form?for=Okafor>Order</a><tr><td>Moreau<td><a id=go href=/form?for=Moreau>Order</a></table>`,
		"/form": `<label>Email <input id=email></label> <label>Password <input id=pw type=password></label> <label id=gift><input type=checkbox> Gift</label>
			<div role=combobox id=size aria-label=Size aria-expanded=false tabindex=0 onclick="list.hidden = false">Choose</div>
			<ul role=listbox id=list hidden onclick="size.textContent = event.target.textContent; list.hidden = true"><li role=option>Small<li role=option id=large>Large</ul>
			<iframe id=inner style="border: 0" srcdoc="<label>Note <input></label>"></iframe>
			<button id=send onclick="log.push(location.search, email.value, pw.value, gift.control.checked, size.textContent, inner.contentDocument.querySelector('input').value); this.after('Thanks')">Send</button>`,
	}.serve(t)
	tab := openTab(t, chrome, site)
	shows := func(text string) {
		t.Helper()
		check(t, p.Until(fmt.Sprintf(`document.querySelector("main").innerText.includes(%q)`, text)))
	}
	// The recorder finds a new page or frame a moment after it loads, which is sooner than a person does.
	heard := func(element, keys, step string) {
		t.Helper()
		check(t, rig.Eventually(func() error {
			byHand(t, tab, element, keys)
			if must(rig.Eval[bool](p.Page, fmt.Sprintf(`new Promise(done => setTimeout(done, 100)).then(() => document.body.innerText.includes(%q))`, step)))(t) {
				return nil
			}
			must(rig.Eval[any](tab, element+`.value = ""`))(t)
			return fmt.Errorf("not recorded: %s", step)
		}))
	}

	p.click(t, ".open-playbooks")
	p.typeInto(t, ".playbook-name input", "order")
	p.turns++
	p.click(t, ".question button:"+agree)
	shows("Recording.")
	byHand(t, tab, `window.q`, "Moreau\r")
	heard(`window.memo`, "Urgent", `"Urgent"`)
	byHand(t, tab, `go`, "")
	heard(`window.email`, "ada@example.org", `"ada@example.org"`)
	byHand(t, tab, `pw`, "hunter22")
	byHand(t, tab, `gift`, "")
	byHand(t, tab, `size`, "")
	byHand(t, tab, `large`, "")
	heard(`inner.contentDocument.querySelector("input")`, "Hello", `"Hello"`)
	byHand(t, tab, `send`, "")
	shows(`click button "Send"`)
	p.shoot(t, "recording")
	outcome, _ := p.finish(t, agree)
	ended(t, outcome, protocol.StatusDone, "Saved")
	p.isDetached(t)
	contains(t, u.playbook(t, "show", "order"), `steps:
  - type "{find_customer}" into Find a customer
  - press Enter in Find a customer
  - type "{memo}" into Memo
  - click Order for {find_customer}
  - type "{profile.email}" into Email
  - type "{password}" into Password
  - check Gift
  - select "{size}" in Size
  - type "{note}" into Note
  - click Send
`)

	setEmail("new@example.org")
	p.click(t, ".open-playbooks")
	p.click(t, ".playbook summary ~ * .edit")
	check(t, p.Until(`document.querySelector(".source")?.value.includes("click Send")`))
	p.typeInto(t, ".source", "name: order\nsteps:\n  - tap Send")
	p.click(t, ".playbooks .save")
	shows("Line 3")
	p.shoot(t, "editor")
	p.click(t, ".playbooks .save + button")
	check(t, p.Until(`(card => card && (card.open = true))(document.querySelector(".playbook"))`))
	p.shoot(t, "list")
	must(rig.Eval[any](p.Page, `document.querySelector("[name=password]").value = "hunter23"`))(t)
	p.typeInto(t, "[name=find_customer]", "Okafor")
	p.turns++
	outcome, questions := p.finish(t, agree)
	ended(t, outcome, protocol.StatusDone)
	contains(t, questions, `Click button "Send"`)
	holds(t, tab, `log.join() === "?for=Okafor,new@example.org,hunter23,true,Large,Hello"`)
	u.storesNo(t, "hunter2")
}

func TestPanelSavesOffersAndRunsRows(t *testing.T) {
	u, site := newUser(t), serveClaims(t)
	chrome := u.chrome(t)
	p := openPanel(t, chrome)
	tab := openTab(t, chrome, site.address)
	const task = `enter %s as the merchant and click File claim`
	ended(t, p.do(t, fmt.Sprintf(task, "Nordwind")), protocol.StatusDone)
	check(t, p.Until(`(box => box && (box.open = true))(document.querySelector(".save-run"))`))
	p.shoot(t, "save")
	p.typeInto(t, ".save-run input", "quick claim")
	check(t, p.Until(`document.querySelector(".saved")`))

	p.send(t, fmt.Sprintf(task, "Blue Rail"))
	outcome, questions := p.finish(t, agree)
	ended(t, outcome, protocol.StatusDone)
	contains(t, questions, `Use your playbook quick-claim with merchant "Blue Rail"?`)
	contains(t, p.text(t, ".decider"), "playbook|playbook|playbook")
	site.got(t, "Nordwind/Meals", "Blue Rail/Meals")

	p.click(t, ".open-playbooks")
	p.giveFile(t, ".import input", "claim.yaml", claimPlaybook)
	const card = `[data-name=claim] `
	start := func(page string) {
		check(t, tab.Open(site.address+page))
		p.click(t, ".open-playbooks")
		check(t, p.Until(`document.querySelector("`+card+`")`))
	}
	t.Run("the user takes over where it is unsure", func(t *testing.T) {
		start("/twins")
		must(rig.Eval[any](p.Page, `document.querySelector("`+card+`[name=merchant]").value = "Kiosk"`))(t)
		p.click(t, card+".primary")
		p.turns++
		outcome, questions := p.finish(t, agree)
		ended(t, outcome, protocol.StatusDone)
		contains(t, questions, "Step 3: click File claim. I am not sure")
		site.got(t, "Kiosk/Meals")
	})
	t.Run("a row each", func(t *testing.T) {
		start("/")
		p.giveFile(t, card+"[type=file]", "rows.csv", "merchant,kind\nA,Travel\nB,Boats\nC,Meals\n")
		check(t, p.Until(`document.querySelector("[name=':retry']")`))
		p.click(t, card+".primary")
		p.turns++
		outcome, _ := p.finish(t, "nth-of-type(2)")
		ended(t, outcome, protocol.StatusFailed, "2 done, 1 failed")
		contains(t, p.text(t, ".row-problem, .results"), "Row 2, failed", "Download")
		p.shoot(t, "batch")
		site.got(t, "A/Travel", "C/Meals")
	})
}

func TestTheModelTakesOverOneStep(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	p := openPanel(t, chrome)
	tab := openTab(t, chrome, one(`<button onclick="log.push('zork'); this.after('Opened')">Zork</button> <label>Note <input id=note></label>`).serve(t))
	m := scripted(t, clicks("Zork"), finished(prompt{}))
	p.useServer(t, m)
	u.playbook(t, "import", u.write(t, "p.yaml", "name: note\nsteps:\n- click Reveal invoices\n- type \"Hi\" into Note\n"))
	p.send(t, "run note")
	for _, choice := range []string{"Use the playbook", "Let the model do this step"} {
		check(t, p.Until(fmt.Sprintf(`(button => (button?.click(), button))([...document.querySelectorAll(".question button")].find(b => b.textContent === %q))`, choice)))
	}
	check(t, p.Until(`!document.querySelector(".question")?.textContent.includes("not sure")`))
	outcome, _ := p.finish(t, agree)
	ended(t, outcome, protocol.StatusDone)
	contains(t, p.text(t, ".decider"), "mock|playbook")
	holds(t, tab, `log.join() === "zork" && note.value === "Hi"`)
}
