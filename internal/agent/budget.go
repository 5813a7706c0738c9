package agent

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"errand/internal/model"
	"errand/internal/protocol"
	"errand/internal/words"
)

const (
	replyTokens = 256
	// compactAt is the share of the window, in percent, at which history is compacted.
	compactAt = 80
	// ampleBytes for each token of the window is more room than any text needs to fill it.
	ampleBytes = 12
	minRoom    = 300
	maxSummary = 600

	summaryPrompt = "Summarise these browser tasks in at most four short sentences: what the user wanted, what was found, and how it ended. Keep names and numbers exact."
)

var errTooLong = errors.New("the task is too long for the model's window. Shorten it, or give the model a larger context")

// fit writes a prompt in less and less room, until the model counts it and its reply as within the window.
// need is the tokens that it would have taken with room for everything.
func fit(ctx context.Context, m model.Model, margin int, system string, write func(room int) string) (prompt protocol.Prompt, need int, err error) {
	for room := m.Window() * ampleBytes; room >= minRoom; {
		prompt = protocol.Prompt{System: system, User: write(room), MaxTokens: replyTokens}
		used, err := m.Count(ctx, prompt)
		if err != nil {
			return prompt, 0, err
		}
		need = max(need, used+replyTokens)
		limit := m.Window() - replyTokens - margin
		if used <= limit {
			return prompt, need, nil
		}
		room = min(room*9/10, len(prompt.User)*limit/used)
	}
	return prompt, need, errTooLong
}

// compose writes a turn's prompt and schema, compacting the history first if it is due.
func (r *run) compose(ctx context.Context, t turn) (prompt protocol.Prompt, o offer, err error) {
	c := r.chooser
	prompt, need, err := fit(ctx, c, c.margin, systemPrompt, func(room int) (text string) {
		text, o = t.write(room)
		return text
	})
	if err != nil {
		return prompt, o, err
	}
	// A large page can fill a small window by itself, and a short history is then not worth a call.
	if older := r.chat.history[:max(0, len(r.chat.history)-1)]; need*100 >= c.Window()*compactAt && len(strings.Join(older, "")) > max(maxSummary, c.Window()/2) {
		if r.chat.summary, err = r.summarize(ctx, t, older); err != nil {
			return prompt, o, err
		}
		r.chat.history = slices.Clone(r.chat.history[len(older):])
		return r.compose(ctx, t)
	}
	prompt.Schema, err = json.Marshal(o.schema())
	return prompt, o, err
}

// summarize folds lines into the summary. With an error, it returns the summary as it was.
// Lines too old to fit one call are left to the ledger.
func (r *run) summarize(ctx context.Context, t turn, lines []string) (string, error) {
	old := r.chat.summary
	prompt, _, err := fit(ctx, r.chooser, r.chooser.margin, summaryPrompt, func(room int) string {
		return strings.TrimSpace(t.clip(old, room/2) + "\n" + strings.Join(t.newest(lines, room), "\n"))
	})
	if err != nil {
		return old, err
	}
	var summary string
	if r.Summarize != nil {
		// Whatever is wrong with the Summarizer, the model can still do it.
		summary, _ = r.Summarize(ctx, prompt.User)
	}
	if summary == "" {
		if summary, err = r.generate(ctx, prompt, 2*maxSummary); err != nil && !isOverflow(err) {
			return old, err
		}
	}
	return words.Clip(oneLine(t.hide(summary)), maxSummary), nil
}

func isOverflow(err error) bool {
	fault, ok := errors.AsType[*protocol.Fault](err)
	return ok && fault.Code == protocol.CodeOverflow
}
