package vault

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func onDisk(t *testing.T, dir string, wanted []byte) bool {
	return slices.ContainsFunc(must(filepath.Glob(filepath.Join(dir, "*")))(t), func(path string) bool {
		return bytes.Contains(must(os.ReadFile(path))(t), wanted)
	})
}

func TestForgottenTextLeavesTheDisk(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(4, 4))
	v, other := openIn(t, dir), openIn(t, dir)
	for i := range 120 {
		page := Page{URL: fmt.Sprint("https://kept.example/", i%40), Text: randomText(random, 100) + " kept"}
		if i%3 == 0 {
			page = Page{URL: fmt.Sprint("https://www.canary.example/", i%30), Title: "canary", Text: "# canary\n" + strings.Repeat("canary ", i)}
		}
		check(t, v.Put(t.Context(), page))
	}
	remains := [][]byte{[]byte("canary"), binary.AppendUvarint(nil, uint64(analyser{}.word("canary").stem))}
	if len(found(t, other, "canary")) != 10 || !onDisk(t, dir, remains[0]) || !onDisk(t, dir, remains[1]) {
		t.Fatal("the pages were not stored")
	}
	if count := must(v.Forget(t.Context(), Scope{Site: "Canary.example"}))(t); count != 10 {
		t.Errorf("forgot %d", count)
	}
	for _, remain := range remains {
		if onDisk(t, dir, remain) {
			t.Errorf("%q is still on disk", remain)
		}
	}
	if gone, kept := found(t, other, "canary"), found(t, other, "kept"); len(gone) > 0 || len(kept) != 10 {
		t.Errorf("found %v and %v", gone, kept)
	}
}

func TestAnErasureThatWasCutShortIsFinished(t *testing.T) {
	dir := t.TempDir()
	v := openIn(t, dir, library()...)
	check(t, v.write(t.Context(), func(tx *transaction) error {
		must(tx.deleteScope(Scope{URL: kettles}))(t)
		return tx.dropRemains()
	}))
	before := onDisk(t, dir, []byte("Vinegar"))
	if must(openIn(t, dir).Expire(t.Context()))(t); !before || onDisk(t, dir, []byte("Vinegar")) {
		t.Errorf("on disk before: %v, and it must not be after", before)
	}
}

func TestScopes(t *testing.T) {
	for _, c := range []struct {
		scope Scope
		count int
	}{
		{Scope{URL: cars}, 1}, {Scope{URLs: []string{cars, wall, "https://absent.example/"}}, 2}, {Scope{All: true}, 5},
		{Scope{Site: "wikipedia.org"}, 2}, {Scope{Site: "https://de.wikipedia.org/x"}, 1}, {Scope{Site: "pedia.org"}, 0}, {Scope{Site: "org"}, 0},
		{Scope{From: daysAgo(6), To: daysAgo(2)}, 1}, {Scope{Site: "wikipedia.org", To: daysAgo(30)}, 1}, {Scope{All: true, WebOnly: true}, 4},
	} {
		v := openIn(t, t.TempDir(), library()...)
		if count := must(v.Forget(t.Context(), c.scope))(t); count != c.count || must(v.Stats(t.Context()))(t).Pages != 5-count {
			t.Errorf("%+v forgot %d", c.scope, count)
		}
	}
	v := openIn(t, t.TempDir(), library()...)
	for _, scope := range []Scope{{}, {Site: " "}, {Site: "file:///"}, {Site: "two words"}} {
		if count, err := v.Forget(t.Context(), scope); err == nil || count > 0 {
			t.Errorf("%+v forgot %d", scope, count)
		}
	}
}

func TestBlockingPurgesAndKeepsOut(t *testing.T) {
	v := openIn(t, t.TempDir(), library()...)
	if count := must(v.Block(t.Context(), "www.Wikipedia.org"))(t); count != 2 || !slices.Equal(must(v.Blocked(t.Context()))(t), []string{"wikipedia.org"}) {
		t.Errorf("purged %d", count)
	}
	if err := v.Put(t.Context(), Page{URL: "https://EN.wikipedia.org.:443/100%", Text: "x"}); !errors.Is(err, ErrBlocked) {
		t.Errorf("got %v", err)
	}
	check(t, v.Unblock(t.Context(), "wikipedia.org"))
	check(t, v.Put(t.Context(), library()[0]))
}

func TestRetentionSparesFiles(t *testing.T) {
	v := openIn(t, t.TempDir(), library()...)
	if got := must(v.Settings(t.Context()))(t); got != (Settings{Capture: CaptureUnset}) {
		t.Errorf("the defaults are %+v", got)
	}
	check(t, v.SetSettings(t.Context(), Settings{RetentionDays: 30}))
	if got := found(t, v, "Bahn office"); !slices.Equal(got, []string{notes}) || must(v.Stats(t.Context()))(t).Pages != 4 {
		t.Errorf("found %v", got)
	}
	if v.SetSettings(t.Context(), Settings{RetentionDays: -1}) == nil {
		t.Error("a negative retention was taken")
	}
}
