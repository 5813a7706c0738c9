package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"errand/e2e/rig"
	"errand/internal/model"
)

func isGone(pid int) error {
	// A container's first process may never collect an orphan.
	if state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output(); len(state) > 0 && state[0] != 'Z' {
		return fmt.Errorf("process %d lives", pid)
	}
	return nil
}

func TestTheModelProcessIsPrivateAndDiesWithItsHost(t *testing.T) {
	files := testModel(t)
	u := newUser(t, "ERRAND_LLAMA_SERVER="+files.Program("llama-server"), "LLAMA_API_KEY=for-another-server")
	u.model(t, true, "use", files.File())
	chrome := u.chrome(t)
	p := openPanel(t, chrome)
	p.click(t, ".open-settings")
	p.click(t, ".check")
	check(t, p.Until(`document.querySelector(".model-check pre")?.textContent.includes("window of 8192")`))

	host := hostPid(t, chrome)
	server := llamaServersOf(host)[0]
	sockets := must((&process.Process{Pid: int32(server)}).Connections())(t)
	for _, socket := range sockets {
		if socket.Laddr.Port != 0 {
			t.Errorf("it has a port: %v", socket)
		}
	}
	paths := must(filepath.Glob(filepath.Join(u.home, "errand-*", "*.sock")))(t)
	if len(sockets) == 0 || len(paths) != 1 || must(os.Stat(filepath.Dir(paths[0])))(t).Mode().Perm() != 0o700 {
		t.Fatalf("it listens on %v and %v", sockets, paths)
	}
	killOnly(t, []int{host})
	check(t, rig.Eventually(func() error { return isGone(server) }))
	if _, err := os.Stat(filepath.Dir(paths[0])); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("its folder is left: %v", err)
	}
}

func TestOneModelIsInMemoryAndOnlyWhileInUse(t *testing.T) {
	files, dir := testModel(t), scratch(t)
	t.Setenv("ERRAND_LLAMA_SERVER", files.Program("llama-server"))
	other := filepath.Join(dir, "other.gguf")
	check(t, os.Symlink(files.File(), other))
	// Runners share nothing but the folder, as two processes do.
	first, second := model.NewRunner(dir), model.NewRunner(dir)
	second.IdleLimit = time.Second
	t.Cleanup(func() { first.Unload(); second.Unload() })
	var before int
	var last model.Model
	for _, open := range []model.Opener{first.Open("a", files.File(), model.Options{}), first.Open("b", other, model.Options{}), second.Open("c", other, model.Options{})} {
		last = must(open(t.Context()))(t)
		running := llamaServersOf(os.Getpid())
		if len(running) > 1 || len(running) == 1 && running[0] == before {
			t.Fatalf("after %d, %s is run by %v", before, last.Name(), running)
		}
		before = slices.Max(append(running, 0))
	}
	check(t, rig.Eventually(func() error { return isGone(before) }))
	backEnd{Model: last}.stillAnswers(t)
}
