package vault

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

func pageNamed(name string) Page {
	return Page{URL: "https://example.com/" + name, Text: "Its name is " + name + "."}
}

// writeUntilKilled prints the name of each page once it is stored, while it also embeds, replaces and forgets.
func writeUntilKilled(t *testing.T, dir, writer string) {
	v := openIn(t, dir)
	go v.Work(t.Context())
	for i := 0; ; i++ {
		name := fmt.Sprint(writer, "x", i)
		check(t, v.Put(t.Context(), pageNamed(name)))
		fmt.Println(name)
		check(t, v.Put(t.Context(), Page{URL: "https://changing.example/", Text: numbered("Sentence %d changes. ", i%50)}))
		if i%5 == 2 {
			must(v.Forget(t.Context(), Scope{Site: "changing.example"}))(t)
		}
	}
}

// killWriter returns the names that a writer acknowledged before its death.
func killWriter(t *testing.T, dir, writer string, life time.Duration) (names []string) {
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "VAULT_DIR="+dir, "VAULT_WRITER="+writer)
	output, err := child.StdoutPipe()
	if err = errors.Join(err, child.Start()); err != nil {
		t.Error(err)
		return nil
	}
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if names = append(names, lines.Text()); len(names) == 1 {
			time.AfterFunc(life, func() { _ = child.Process.Kill() })
		}
	}
	if _ = child.Wait(); len(names) == 0 || !strings.HasPrefix(names[len(names)-1], writer) {
		t.Errorf("the writer failed by itself: %q", names)
	}
	return names
}

func isIntact(t *testing.T, v *Vault) {
	var verdict string
	var unaccounted int
	check(t, v.db.QueryRow(`SELECT *, (SELECT count(*) FROM chunks) - (SELECT count(*) FROM vectors) - (SELECT count(*) FROM queue) FROM pragma_integrity_check`).Scan(&verdict, &unaccounted))
	found(t, v, "anything")
	if stats := must(v.Stats(t.Context()))(t); verdict != "ok" || unaccounted != 0 || v.mirror.chunks != stats.Chunks || v.mirror.embedded != stats.Chunks-stats.Pending {
		t.Errorf("%s, %d chunks unaccounted for, %d mirrored of %+v", verdict, unaccounted, v.mirror.chunks, stats)
	}
}

func TestKilledWritersLoseNothingAcknowledged(t *testing.T) {
	if dir := os.Getenv("VAULT_DIR"); dir != "" {
		writeUntilKilled(t, dir, os.Getenv("VAULT_WRITER"))
	}
	dir, random := t.TempDir(), rand.New(rand.NewPCG(5, 5))
	var acknowledged [50][2][]string
	for round := range acknowledged {
		var writers sync.WaitGroup
		for i := range 2 {
			life := time.Duration(random.IntN(40_000)) * time.Microsecond
			if round%12 == 0 {
				// Long enough to load the model and write vectors.
				life += 600 * time.Millisecond
			}
			writers.Go(func() { acknowledged[round][i] = killWriter(t, dir, fmt.Sprint(round, "x", i), life) })
		}
		writers.Wait()
	}
	v := openIn(t, dir)
	isIntact(t, v)
	for _, round := range acknowledged {
		for _, name := range append(round[0], round[1]...) {
			if got := must(v.Search(t.Context(), name, 1))(t); len(got) == 0 || got[0].Passage != pageNamed(name).Text {
				t.Fatalf("%s was acknowledged, and a search gives %+v", name, got)
			}
		}
	}
}

func TestAFullDiskGivesAClearErrorAndAnIntactVault(t *testing.T) {
	v := openIn(t, t.TempDir(), library()...)
	before := exported(t, v)
	// At this limit SQLite fails exactly as it does when the system has no space.
	v.db.SetMaxOpenConns(1)
	must(v.db.Exec("PRAGMA max_page_count = 1"))(t)
	large := Page{URL: kettles, Text: numbered("Samovar number %d. ", 5000)}
	if err := v.Put(t.Context(), large); !errors.Is(err, ErrDiskFull) || !strings.Contains(err.Error(), "free some space") {
		t.Fatalf("got %v", err)
	}
	if isIntact(t, v); string(exported(t, v)) != string(before) {
		t.Error("the failed write changed the vault")
	}
	must(v.db.Exec("PRAGMA max_page_count = 1000000"))(t)
	check(t, v.Put(t.Context(), large))
	findsFirst(t, v, map[string]string{"samovar": kettles})
}
