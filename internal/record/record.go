// Package record turns what the user does in a tab into steps.
package record

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"errand/internal/browser"
	"errand/internal/protocol"
	"errand/internal/tool"
)

const (
	// listeners is how many calls wait in each frame. That many gestures can leave a page that is already navigating.
	listeners = 8
	// survey is how often new frames, tabs and click listeners are looked for.
	survey = 300 * time.Millisecond
	// drainLimit is how long the last gestures may take to arrive.
	drainLimit = time.Second
	retryPause = 25 * time.Millisecond
)

// Recorder follows the user through a tab, its frames, and the tabs that it opens.
type Recorder struct {
	session  *tool.Session
	stopping context.Context
	stop     context.CancelFunc
	watchers sync.WaitGroup

	mu       sync.Mutex
	gestures []gesture
	changed  func([]Act)
}

// Start returns once the session's tab is listened to. changed gets all acts so far, after each gesture.
func Start(ctx context.Context, session *tool.Session, changed func([]Act)) (*Recorder, error) {
	current, err := session.Current(ctx)
	var stint float64
	if err == nil {
		err = current.Tab.Call(ctx, nil, "startRecording", 0, &stint)
	}
	if err != nil {
		return nil, err
	}
	r := &Recorder{session: session, changed: changed}
	r.stopping, r.stop = context.WithCancel(ctx)
	r.watchers.Go(func() { r.follow(current.Tab, stint) })
	r.watchers.Go(func() { r.survey(current.Tab) })
	return r, nil
}

// Stop ends the recording, and returns what was done.
func (r *Recorder) Stop() []Act {
	r.stop()
	r.watchers.Wait()
	return acts(r.gestures)
}

func (r *Recorder) pause(length time.Duration) (goesOn bool) {
	select {
	case <-r.stopping.Done():
		return false
	case <-time.After(length):
		return true
	}
}

// survey alone uses the session while the recording lasts. A page that cannot be read now is tried again.
func (r *Recorder) survey(first *browser.Tab) {
	tabs, documents := []*browser.Tab{first}, map[string]bool{}
	for goesOn := true; goesOn; goesOn = r.pause(survey) {
		_, _ = r.session.FollowNewTabs(r.stopping)
		index, err := r.session.See(r.stopping)
		current, _ := r.session.Current(r.stopping)
		if err != nil {
			continue
		}
		if !slices.Contains(tabs, current.Tab) {
			tabs = append(tabs, current.Tab)
			r.watchers.Go(func() { r.follow(current.Tab, 0) })
		}
		for document, frame := range index.Frames() {
			if !documents[document] && current.Tab.Call(r.stopping, frame, "startRecording", 0, nil) == nil {
				documents[document] = true
				r.listen(current.Tab, frame)
			}
		}
	}
}

// follow listens to each document that a tab loads. stint is the page script's mark, if it listens already.
func (r *Recorder) follow(tab *browser.Tab, stint float64) {
	leave := func() {}
	if stint != 0 {
		leave = r.listen(tab, nil)
	}
	for r.stopping.Err() == nil {
		since, now, limit := tab.Counts(), stint, survey
		err := tab.Call(r.stopping, nil, "startRecording", stint, &now)
		if errors.Is(err, browser.ErrClosed) {
			return
		}
		if now != stint {
			// Calls to a page in the back/forward cache never end by themselves.
			time.AfterFunc(drainLimit, leave)
			stint, leave = now, r.listen(tab, nil)
		}
		if errors.Is(err, browser.ErrNavigated) || tab.IsLoading() {
			limit = retryPause
		}
		waiting, cancel := context.WithTimeout(r.stopping, limit)
		tab.AwaitNavigation(waiting, since)
		if tab.Ended() != nil {
			<-waiting.Done()
		}
		cancel()
	}
}

// listen takes gestures until the document is left, or the recording is over and all of them are in.
func (r *Recorder) listen(tab *browser.Tab, frame *browser.Frame) (leave func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.stopping))
	context.AfterFunc(r.stopping, func() {
		time.AfterFunc(drainLimit, cancel)
		_ = tab.Call(ctx, frame, "stopRecording", nil, nil)
	})
	for range listeners {
		r.watchers.Go(func() {
			for {
				var g protocol.Gesture
				if tab.Call(ctx, frame, "nextGesture", nil, &g) != nil || g.Kind == "" {
					return
				}
				if g.Kind != "idle" {
					r.add(g)
				}
			}
		})
	}
	return cancel
}

func (r *Recorder) add(g protocol.Gesture) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Answers overtake each other.
	at, _ := slices.BinarySearchFunc(r.gestures, g.At, func(other gesture, at float64) int { return cmp.Compare(other.At, at) })
	r.gestures = slices.Insert(r.gestures, at, read(g))
	r.changed(acts(r.gestures))
}
