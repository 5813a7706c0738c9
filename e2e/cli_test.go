package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"errand/e2e/rig"
	"errand/internal/protocol"
)

func TestDoCompletesATaskInTheCurrentTab(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	shop := openTab(t, chrome, pages{}.serve(t)+"/shop/")

	ended(t, u.do(t, shopTask, "--cdp", chrome.Address), protocol.StatusNeedsUser, "--yes")
	holds(t, shop, `location.search === "" && document.querySelector("input").value === ""`)
	ended(t, u.do(t, shopTask, "--cdp", chrome.Address, "--yes", "--max-steps", "2"), protocol.StatusFailed, "limit of steps")

	outcome := u.do(t, shopTask, "--cdp", chrome.Address, "--yes", "--model", "none")
	if want := (protocol.Outcome{Status: protocol.StatusDone, Steps: 4, Trace: 3, Savable: true}); outcome != want {
		t.Fatalf("got %+v", outcome)
	}
	holds(t, shop, basketIsFull)
}

func TestDoStartsABrowser(t *testing.T) {
	received := make(chan string, 1)
	inbox := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/join" {
			received <- r.URL.RawQuery
		}
	}))
	defer inbox.Close()
	site := pages{"/": `<form action="` + inbox.URL + `/join"><label>Full name <input name=n></label> <label>E-mail <input name=e type=email></label>
		<label>Plan <select name=p><option>Free<option>Family</select></label> <label><input type=checkbox name=t> I accept the terms</label> <button>Create account</button></form>`}.serve(t)
	u := newUser(t)
	task := "Fill in name Zoë Munroe and email zoe@example.com, choose the Family plan, accept the terms and sign up."
	ended(t, u.do(t, task, "--url", site), protocol.StatusNeedsUser, "Create account")
	ended(t, u.do(t, task, "--url", site, "--yes"), protocol.StatusDone)
	if got := <-received; got != "n=Zo%C3%AB+Munroe&e=zoe%40example.com&p=Family&t=on" {
		t.Fatalf("the form sent %s", got)
	}
	if left, _ := filepath.Glob(filepath.Join(u.home, "chromedp*")); len(left) > 0 {
		t.Errorf("left a profile behind: %v", left)
	}
}

func TestDoChangesNothingThatItIsUnsureOf(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	page := openTab(t, chrome, pages{"/": `<body onclick="log.push(event.target.outerHTML)" oninput="log.push('input')"><table>
		<tr><td>Okafor<td>Order 1041<td><button>Edit</button> <button>Delete</button>
		<tr><td>Lindqvist<td>Order 1042<td><button>Edit</button> <button>Delete</button></table>
		<button>Enable sync</button> <button>Create account</button> <label>First name <input></label>`}.serve(t))
	for _, task := range []string{
		"click Edit", "click Edit for Tanaka", "click Delete for order 1043", "click Disable sync", "click Delete account", `type "Ada" into Last name`,
		"click Delete for Okafor if it is old", "type Ada into First name, but don't click Create account", "Which order is newest?", "delete every order",
		"click Edit for Okafor or Lindqvist", "make me a sandwich", "   ",
	} {
		if outcome := u.do(t, task, "--cdp", chrome.Address, "--yes"); outcome.Status == protocol.StatusDone || outcome.Steps > 0 {
			t.Errorf("%q: %+v", task, outcome)
		}
	}
	holds(t, page, "log.length === 0")
	ended(t, u.do(t, "click Edit", "--cdp", chrome.Address), protocol.StatusFailed, "Several", `button "Edit" (Lindqvist`)
}

func TestPlannerLooksForWhatIsOutOfView(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	page := openTab(t, chrome, pages{"/": `<style>nav a+div{display:none}nav:hover a+div{display:block}</style>
		<nav><a href=#>Account</a><div><a href=# onclick="log.push('Invoices')">Invoices</a></div></nav>
		<details><summary>Advanced</summary><label>Reference <input id=reference></label></details>
		<p><button role=tab aria-selected=true>General</button> <button role=tab onclick="extra.hidden = false">Privacy</button>
		<div id=extra hidden><label><input type=checkbox id=track> Allow tracking</label></div>
		<p>Order number: A-1041</p>
		<ul id=people><li>Okafor <button onclick="log.push('Okafor')">Edit</button><li>Sato <button>Edit</button></ul>
		<p>1 <a href=# onclick="people.innerHTML = people.innerHTML.replaceAll('Okafor', 'Lindqvist')">Next</a>`}.serve(t))
	task := "open Invoices, click Edit for Lindqvist, tick allow tracking and type the order number into Reference"
	ended(t, u.do(t, task, "--cdp", chrome.Address, "--yes"), protocol.StatusDone)
	holds(t, page, `log.join() === "Invoices,Lindqvist" && track.checked && reference.value === "A-1041"`)
}

func TestDoneNeedsEvidence(t *testing.T) {
	site := pages{"/": `<button>Next</button> <button onclick="said.textContent = 'Error: could not save'">Save</button> <p id=said role=alert></p>
		<form><label>Name <input required></label> <button>Send</button></form>
		<label>Code <input oninput="setTimeout(() => this.value = '', 200)"></label>`}.serve(t)
	u := newUser(t)
	chrome := u.chrome(t)
	for task, want := range map[string]string{
		"go to the next page": "changed nothing", "save it": "could not save", "send the form": `does not accept textbox "Name"`, `type "x1" into Code`: "did not hold",
	} {
		openTab(t, chrome, site)
		ended(t, u.do(t, task, "--cdp", chrome.Address, "--yes"), protocol.StatusFailed, want)
	}
	ended(t, u.do(t, "click Next", "--cdp", chrome.Address), protocol.StatusDone, "Nothing changed")
}

func TestFindRanksByWordsAndMeaning(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	page := openTab(t, chrome, pages{"/": `<a href=/a>Home</a> <a href=/b>Vehicles</a> <a href=/c>Gardening</a> <a href=/d>Recipes</a> <a href=/e>Anmelden</a>
		<button>&#27;[2J</button>`}.serve(t))
	stdout, _, _ := u.run(t, "find", "--json", "--cdp", chrome.Address, "cars and trucks", "log in", "cancel my insurance policy")
	lines := json.NewDecoder(strings.NewReader(stdout))
	for _, want := range []string{"Vehicles", "Anmelden", ""} {
		var found struct {
			Fits    bool
			Matches []struct {
				Name string
				ID   int `json:"backend_node_id"`
			}
		}
		check(t, lines.Decode(&found))
		if len(found.Matches) != 5 || (want == "" && found.Fits) || (want != "" && found.Matches[0].Name != want) {
			t.Fatalf("want %q, got %+v", want, found)
		}
		var described struct {
			HTML string `json:"outerHTML"`
		}
		check(t, page.Call("DOM.getOuterHTML", map[string]int{"backendNodeId": found.Matches[0].ID}, &described))
		contains(t, described.HTML, want)
	}
	if stdout, _, _ := u.run(t, "do", "look", "--cdp", chrome.Address); strings.Contains(stdout, "\x1b") {
		t.Errorf("a page's escape reached the terminal: %q", stdout)
	}
}

func TestCommandsNameTheCauseAndTheFix(t *testing.T) {
	hub := httptest.NewServer(http.NotFoundHandler())
	defer hub.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	u, site := newUser(t), counter.serve(t)
	ended(t, u.do(t, "look"), protocol.StatusFailed, "--url", "settings")
	ended(t, u.do(t, "look", "--cdp", closed.URL), protocol.StatusFailed, "No browser answers", "--remote-debugging-port")
	ended(t, u.do(t, "look", "--url", closed.URL), protocol.StatusFailed, "did not open", "Check the address")
	ended(t, u.do(t, "look", "--url", "chrome://settings"), protocol.StatusFailed, "chrome://")
	ended(t, u.do(t, "click Count if it is 0", "--url", site, "--model", closed.URL+"/v1"), protocol.StatusFailed, "No model server", "Start it")
	ended(t, newUser(t, "ERRAND_BROWSER=/no/such").do(t, "look", "--url", site), protocol.StatusFailed, "ERRAND_BROWSER")
	offline := newUser(t, "XDG_CACHE_HOME="+scratch(t), "HF_ENDPOINT="+hub.URL)
	ended(t, offline.do(t, "click tally", "--url", site), protocol.StatusFailed, "could not be fetched", "404", "HF_ENDPOINT")
}

func TestDoctorFindsWhatSetupMends(t *testing.T) {
	u := newUser(t)
	profile := filepath.Join(u.home, "profile")
	doctor := func(wantOK bool, saying ...string) {
		t.Helper()
		stdout, _, ok := u.run(t, "doctor", "--user-data-dir", profile)
		if contains(t, stdout, saying...); ok != wantOK {
			t.Fatalf("exit 0 is %v:\n%s", ok, stdout)
		}
	}
	doctor(false, "FAIL  extension", "FAIL  host manifest", "errand setup")
	for part, path := range map[string]string{"extension": "extension/worker.js", "host ": "bin/errand", "host manifest": "profile/NativeMessagingHosts/" + protocol.HostName + ".json"} {
		u.run(t, "setup", "--user-data-dir", profile)
		doctor(true)
		check(t, os.WriteFile(filepath.Join(u.home, path), []byte("broken"), 0o600))
		doctor(false, "FAIL  "+part, "errand setup")
	}
}

func TestStartOpensChromiumWithTheExtension(t *testing.T) {
	u := newUser(t, "XDG_CONFIG_HOME="+scratch(t))
	start := u.command("start", "--", "--headless", "--remote-debugging-port=0", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	check(t, start.Start())
	defer func() {
		_ = start.Process.Signal(syscall.SIGTERM)
		check(t, start.Wait())
	}()
	chrome := &rig.Chrome{}
	check(t, rig.Eventually(func() error { return chrome.Connect(filepath.Join(u.home, "browser")) }))
	ended(t, openPanel(t, chrome).do(t, shopTask), protocol.StatusDone)
	holds(t, must(chrome.Attach(chrome.Targets("page", "/shop/")[0]))(t), basketIsFull)
}

func TestStartShowsTheThreeClicksForBrandedChrome(t *testing.T) {
	branded := filepath.Join(scratch(t), "chrome")
	check(t, os.WriteFile(branded, []byte("#!/bin/sh\n[ \"$1\" = --version ] && echo Google Chrome 156.0\n"), 0o700))
	config := scratch(t)
	u := newUser(t, "ERRAND_BROWSER="+branded, "XDG_CONFIG_HOME="+config)
	_, stderr, _ := u.run(t, "start", "--", "--headless")
	contains(t, stderr, "Developer mode", "Load unpacked", "3. Choose "+filepath.Join(u.home, "extension"))
	must(os.Stat(filepath.Join(config, "google-chrome", "NativeMessagingHosts", protocol.HostName+".json")))(t)
}

func TestRealModelServersChooseAStepThatHappens(t *testing.T) {
	for _, server := range []string{"llama-server", "ollama"} {
		t.Run(server, func(t *testing.T) {
			address, u := startModel(t, server), newUser(t)
			chrome := u.chrome(t)
			page := openTab(t, chrome, drinks.serve(t))
			outcome := u.do(t, "Press the Tea button", "--cdp", chrome.Address, "--yes", "--model", address, "--every-step", "--max-steps", "1")
			if outcome.ModelCalls == 0 || outcome.Steps != 1 {
				t.Fatalf("got %+v", outcome)
			}
			holds(t, page, "log.length === 1")
		})
	}
}
