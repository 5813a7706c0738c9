package agent

import (
	"slices"

	"errand/internal/step"
)

const (
	maxRepeats = 3
	// maxIdle is how many steps in a row may change nothing, and maxLoops how many loops a task may fall into.
	maxIdle  = 3
	maxLoops = 2
	maxCycle = 5
)

// attempt is a step that a model chose, with what came of it.
type attempt struct {
	step step.Step
	// key names the step and its page in words, since a page that loads again has new numbers.
	key string
	// failed steps may be tried once more. An idle one ran and changed nothing, and a passive one was not meant to.
	failed, idle, passive bool
	// advanced is set for a step that is known to have brought the task nearer its end.
	advanced bool
}

// watch notices a model that gets nowhere. It first withdraws the choice, and then calls a stop.
type watch struct {
	keys  []string
	steps map[string]step.Step
	// looping keys are withdrawn for good. useless ones come back once the page has changed.
	looping, useless []string
	loops, idleRun   int
}

// note returns a warning for the model, or "".
func (w *watch) note(a attempt) string {
	if w.steps == nil {
		w.steps = map[string]step.Step{}
	}
	w.steps[a.key] = a.step
	isRetry := len(w.keys) > 0 && w.keys[len(w.keys)-1] == a.key
	if a.failed || a.idle {
		w.idleRun++
	} else if !a.passive {
		w.noteProgress()
	}
	if a.advanced {
		return ""
	}
	w.keys = append(w.keys, a.key)
	if key, isLoop := w.loop(); isLoop {
		w.loops, w.looping = w.loops+1, append(w.looping, key)
		return "You are repeating yourself, and that step is withdrawn. Do something else, or finish."
	}
	if a.idle || a.failed && isRetry {
		w.useless = append(w.useless, a.key)
		return "That did nothing, and is withdrawn."
	}
	return ""
}

func (w *watch) noteProgress() { w.idleRun, w.useless = 0, nil }

// loop returns the step that would go on with a loop: the same call for the third time, or a cycle made twice.
func (w *watch) loop() (key string, found bool) {
	count, last := 0, w.keys[len(w.keys)-1]
	for _, key := range w.keys {
		if key == last {
			count++
		}
	}
	if count >= maxRepeats {
		return last, true
	}
	for length, end := 2, len(w.keys); length <= min(maxCycle, end/2); length++ {
		if slices.Equal(w.keys[end-length:], w.keys[end-2*length:end-length]) {
			return w.keys[end-length], true
		}
	}
	return "", false
}

func (w *watch) withdrawn() (steps []step.Step) {
	for _, key := range slices.Concat(w.looping, w.useless) {
		steps = append(steps, w.steps[key])
	}
	return steps
}

func (w *watch) mustStop() bool { return w.loops >= maxLoops || w.idleRun >= maxIdle }
