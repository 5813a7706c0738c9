package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"errand/e2e/rig"
	"errand/internal/embed"
	"errand/internal/protocol"
	"errand/internal/wire"
)

const (
	shopTask     = "search for blue kettles, open the second result and add it to the basket"
	basketIsFull = `sessionStorage.basket === '{"Sky blue travel kettle":1}'`
)

var counter = pages{"/": `<button onclick="log.push(event.isTrusted); this.nextSibling.data = log.length">Count</button> 0`}

func TestPanelDoesATaskInOrdinaryWords(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	p := openPanel(t, chrome)
	site := pages{}.serve(t)
	shop := openTab(t, chrome, site+"/shop/")

	p.send(t, shopTask)
	outcome, questions := p.finish(t, agree)
	ended(t, outcome, protocol.StatusDone)
	holds(t, shop, basketIsFull)
	if want := "Let Errand work on " + site[7:] + "?\nClick button \"Add to basket\" on " + site[7:] + "?"; questions != want {
		t.Errorf("asked:\n%s\nwant:\n%s", questions, want)
	}
	contains(t, p.text(t, ".step.done .decider"), "planner|planner|planner|planner")
	p.isDetached(t)

	t.Run("a site is allowed once, and a refused submit is not sent", func(t *testing.T) {
		p.send(t, "choose quantity 3 and add it to the basket")
		outcome, questions := p.finish(t, refuse)
		ended(t, outcome, protocol.StatusNeedsUser, "You said no")
		holds(t, shop, basketIsFull+` && document.querySelector("select").value === "3"`)
		if strings.Contains(questions, "Let Errand") {
			t.Error("asked about the site again")
		}
	})
	t.Run("the site can be revoked", func(t *testing.T) {
		p.changeSetting(t, func() {
			p.click(t, ".settings li button")
			check(t, p.Until(`!document.querySelector(".settings li")`))
		})
		p.send(t, "go to contact us")
		outcome, questions := p.finish(t, refuse)
		ended(t, outcome, protocol.StatusNeedsUser)
		contains(t, questions, "Let Errand work on")
	})
}

func hostPid(t *testing.T, chrome *rig.Chrome) int {
	t.Helper()
	out := must(exec.Command("pgrep", "-n", "-g", strconv.Itoa(chrome.Pid()), "-x", "errand").Output())(t)
	return must(strconv.Atoi(strings.TrimSpace(string(out))))(t)
}

func TestPanelRecoversFromBadInput(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	p := openPanel(t, chrome)
	site := counter.serve(t)
	nextTaskWorks := func(t *testing.T) {
		t.Helper()
		p.isDetached(t)
		page := openTab(t, chrome, site)
		ended(t, p.do(t, "click Count"), protocol.StatusDone)
		holds(t, page, `log.join() === "true"`)
	}
	running := func(t *testing.T, task string) *rig.Page {
		t.Helper()
		page := openTab(t, chrome, site)
		p.send(t, task)
		check(t, p.Until(p.turn()+`?.querySelector(".step.running")`))
		return page
	}
	outcome := func(t *testing.T) protocol.Outcome {
		t.Helper()
		outcome, _ := p.finish(t, agree)
		return outcome
	}

	t.Run("chrome tab", func(t *testing.T) {
		page := openTab(t, chrome, "chrome://version")
		ended(t, p.do(t, "click Count"), protocol.StatusFailed, "chrome://", "Go to a web page")
		ended(t, p.do(t, "open "+site+" and click Count"), protocol.StatusDone)
		holds(t, page, "log.length === 1")
	})
	t.Run("closed tab", func(t *testing.T) {
		running(t, `expect "never"`).Close()
		ended(t, outcome(t), protocol.StatusFailed, "tab was closed", "Open the page again")
		nextTaskWorks(t)
	})
	t.Run("stop", func(t *testing.T) {
		page := openTab(t, chrome, site)
		p.send(t, `wait for "go", then click Count`)
		p.click(t, ".question button:"+agree)
		check(t, p.Until(p.turn()+`?.querySelector(".step.running")`))
		p.click(t, ".stop")
		ended(t, outcome(t), protocol.StatusStopped)
		p.isDetached(t)
		holds(t, page, `document.body.append("go") || log.length === 0`)
		nextTaskWorks(t)
	})
	t.Run("killed host", func(t *testing.T) {
		running(t, `expect "never"`)
		check(t, syscall.Kill(hostPid(t, chrome), syscall.SIGKILL))
		ended(t, outcome(t), protocol.StatusFailed, "stopped unexpectedly", "Try again")
		nextTaskWorks(t)
	})
	t.Run("stopped service worker", func(t *testing.T) {
		running(t, `expect "never"`)
		check(t, chrome.Call("Target.closeTarget", map[string]any{"targetId": chrome.Targets("service_worker", "worker.js")[0]}, nil))
		ended(t, outcome(t), protocol.StatusFailed, "service worker")
		page := openTab(t, chrome, site)
		ended(t, p.do(t, "click Count"), protocol.StatusDone)
		holds(t, page, "log.length === 1")
	})

	manifestPath := filepath.Join(u.home, "profile", "NativeMessagingHosts", protocol.HostName+".json")
	registered := must(os.ReadFile(manifestPath))(t)
	frame := func(body string) string { return fmt.Sprintf(`printf '\%03o\0\0\0%%s' '%s'`, len(body), body) }
	for name, c := range map[string]struct{ script, want string }{
		"missing host":    {"", "Run errand setup"},
		"oversized frame": {`printf '\1\0\20\0'; head -c 1048577 /dev/zero`, "malformed or oversized frame"},
		"malformed frame": {frame("{nonsense"), "malformed frame"},
	} {
		t.Run(name, func(t *testing.T) {
			check(t, os.Remove(manifestPath))
			if c.script != "" {
				fake := filepath.Join(u.home, "fake-host")
				check(t, os.WriteFile(fake, []byte("#!/bin/sh\n"+c.script+"\ncat >/dev/null\n"), 0o700))
				check(t, os.WriteFile(manifestPath, []byte(strings.Replace(string(registered), "bin/errand", "fake-host", 1)), 0o600))
			}
			running(t, `expect "never"`)
			check(t, syscall.Kill(hostPid(t, chrome), syscall.SIGKILL))
			outcome(t)
			ended(t, p.do(t, "click Count"), protocol.StatusFailed, c.want)
			check(t, os.WriteFile(manifestPath, registered, 0o600))
			nextTaskWorks(t)
		})
	}

	t.Run("closing the panel stops its task", func(t *testing.T) {
		page := running(t, `wait for "go"`)
		_, _ = rig.Eval[any](p.Page, "window.close()")
		check(t, rig.Eventually(func() error {
			if len(chrome.Targets("page", "panel.html")) > 0 {
				return fmt.Errorf("the panel is still open")
			}
			return nil
		}))
		p = openPanel(t, chrome)
		p.isDetached(t)
		holds(t, page, "log.length === 0")
	})
}

func TestMessagesOverOneMegabyteCrossBothWays(t *testing.T) {
	u := newUser(t)
	chrome := u.chrome(t)
	p := openPanel(t, chrome)
	page := openTab(t, chrome, pages{"/": `<label>Photo <input type=file></label>` + strings.Repeat("<p>é世😀 "+strings.Repeat("words ", 100), 3000)}.serve(t))
	file := filepath.Join(u.home, "big.txt")
	check(t, os.WriteFile(file, []byte(strings.Repeat("é世😀\"", 500_000)), 0o600))
	ended(t, p.do(t, `upload "`+file+`" into Photo`), protocol.StatusDone)
	check(t, page.Until(`document.querySelector("input").files[0].text().then(text => text === 'é世😀"'.repeat(500000))`))
}

func TestPanelShowsTheDownloadAndSurvivesItsFailure(t *testing.T) {
	dir := must(embed.Fetch(t.Context(), func(protocol.Download) {}))(t)
	var isUp atomic.Bool
	rest := make(chan struct{})
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isUp.Load() {
			http.Error(w, "down", http.StatusServiceUnavailable)
			return
		}
		content, _ := os.ReadFile(filepath.Join(dir, filepath.Base(r.URL.Path)))
		_, _ = w.Write(content[:len(content)/2])
		if strings.HasSuffix(r.URL.Path, ".onnx") {
			select {
			case <-rest:
			case <-r.Context().Done():
			}
		}
		_, _ = w.Write(content[len(content)/2:])
	}))
	t.Cleanup(hub.Close)
	u := newUser(t)
	u.chrome(t).Close()
	u.env = append(u.env, "XDG_CACHE_HOME="+scratch(t), "HF_ENDPOINT="+hub.URL)
	chrome := u.restartChrome(t)
	p := openPanel(t, chrome)
	page := openTab(t, chrome, counter.serve(t))

	check(t, p.Until(`/could not be fetched.*503.*HF_ENDPOINT/.test(document.querySelector(".notice")?.textContent)`))
	ended(t, p.do(t, "click tally"), protocol.StatusFailed, "could not be fetched")
	isUp.Store(true)
	p.click(t, ".notice button")
	check(t, p.Until(`document.querySelector("progress")?.position > 0.4 && document.querySelector(".download").textContent.includes("of 24 MB")`))
	close(rest)
	check(t, p.Until(`!document.querySelector(".notice.problem, progress")`))
	ended(t, p.do(t, "click tally"), protocol.StatusFailed, "Nearest")
	ended(t, p.do(t, "click Count"), protocol.StatusDone)
	holds(t, page, "log.length === 1")
}

func TestHostRefusesAnotherProtocolVersion(t *testing.T) {
	host := newUser(t).command("chrome-extension://any/")
	in, out := must(host.StdinPipe())(t), must(host.StdoutPipe())(t)
	check(t, host.Start())
	conn := wire.New(out, in)
	go func() { _ = conn.Serve(t.Context()) }()
	contains(t, fmt.Sprint(conn.Call(t.Context(), protocol.MethodRun, json.RawMessage("{}"), nil, nil)), "must begin with hello")
	contains(t, fmt.Sprint(conn.Call(t.Context(), protocol.MethodHello, protocol.Hello{Protocol: 999}, nil, nil)), "protocol 999", "errand setup")
	check(t, conn.Call(t.Context(), protocol.MethodHello, protocol.Hello{Protocol: protocol.Version}, nil, nil))
	check(t, in.Close())
	check(t, host.Wait())
}
