package agent

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"errand/internal/guard"
	"errand/internal/tool"
)

func TestWaitingForTheUserTakesNoTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := &guard.Guard{Ask: func(context.Context, string, []string) (int, error) { time.Sleep(time.Hour); return 0, nil }}
		r := (&Agent{
			Session: &tool.Session{Guard: g}, MaxTime: time.Minute,
			AskText: func(context.Context, string, bool) (string, error) { time.Sleep(time.Hour); return "blue", nil },
		}).newRun("")
		timed, stop := r.startClock(t.Context())
		time.Sleep(59 * time.Second)
		_, _ = g.Ask(timed, "", nil)
		if answer, err := r.askText(timed, "Which?"); answer != "blue" || err != nil || timed.Err() != nil {
			t.Fatalf("got %q, %v, %v", answer, err, timed.Err())
		}
		time.Sleep(2 * time.Second)
		if stop() == nil {
			t.Fatal("the time did not run out")
		}
	})
}
