package main

import "testing"

func TestRecordedPlaybooksReplayOnMutatedPages(t *testing.T) {
	t.Setenv("ERRAND_HOME", t.TempDir())
	l, err := newLab()
	if err != nil {
		t.Fatal(err)
	}
	defer l.close()
	scores, err := measureReplay(t.Context(), l, append([]string{"twin"}, mutations...), 1, 1)
	if err != nil {
		t.Fatal(err)
	}
	runs, done := 0, 0
	for name, s := range scores {
		if s.wrong > 0 || name == "twin" && s.done > 0 {
			t.Errorf("%s: %d wrong and %d done", name, s.wrong, s.done)
		}
		if name != "twin" {
			runs, done = runs+s.runs, done+s.done
		}
	}
	if runs == 0 || done*100 < runs*95 {
		t.Errorf("%d of %d replays were done", done, runs)
	}
}
