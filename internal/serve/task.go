package serve

import (
	"context"
	"strconv"

	"errand/internal/agent"
	"errand/internal/embed"
	"errand/internal/guard"
	"errand/internal/playbook"
	"errand/internal/protocol"
	"errand/internal/tool"
)

// chatKey keeps what is said in incognito tabs out of the prompts, and so the traces, of other tabs.
type chatKey struct {
	id        string
	incognito bool
}

func (h *host) endChat(_ context.Context, id string, _ func(any)) (any, error) {
	h.chats.Delete(chatKey{id, false})
	h.chats.Delete(chatKey{id, true})
	return nil, nil
}

func (h *host) run(ctx context.Context, request protocol.Run, progress func(any)) (protocol.Outcome, error) {
	settings, err := h.store.Load().Settings(ctx)
	if err != nil {
		return protocol.Outcome{}, err
	}
	// Words settle most steps, so a task goes ahead without the model. One that needs it says why it is missing.
	_, _ = embed.Fetch(ctx, func(state protocol.Download) { progress(protocol.Event{Download: &state}) })
	b, err := h.extension.Open()
	if err != nil {
		return protocol.Outcome{}, err
	}
	defer b.Close()
	ask := func(ctx context.Context, text string, choices []string) (choice int, err error) {
		err = h.conn.Call(ctx, protocol.MethodAsk, protocol.Question{Task: request.Task, Text: text, Choices: choices}, &choice, nil)
		return choice, err
	}
	chat, _ := h.chats.LoadOrStore(chatKey{request.Chat, request.Incognito}, &agent.Conversation{})
	runner := agent.Agent{
		Conversation: chat.(*agent.Conversation),
		Private:      request.Incognito,
		AskText: func(ctx context.Context, question string, isSecret bool) (answer string, err error) {
			err = h.conn.Call(ctx, protocol.MethodAskText, protocol.OpenQuestion{Task: request.Task, Text: question, Secret: isSecret}, &answer, nil)
			return answer, err
		},
		Summarize: func(ctx context.Context, text string) (summary string, err error) {
			err = h.conn.Call(ctx, protocol.MethodSummarize, protocol.Prompt{Task: request.Task, User: text}, &summary, nil)
			return summary, err
		},
		Session:   &tool.Session{Browser: b, TabID: strconv.Itoa(request.TabID), Embedder: &h.embedder, Guard: &guard.Guard{Ask: ask, Store: h.store.Load()}},
		EveryStep: settings.EveryStep,
		Report:    func(event protocol.Event) { progress(event) },
	}
	runner.Model = h.chosenModel(settings, request.Task, request.NanoWindow)
	if runner.Playbooks, err = playbook.Saved(); err != nil {
		return protocol.Outcome{}, err
	}
	if request.Playbook != nil {
		return runPlaybook(ctx, &runner, *request.Playbook)
	}
	return runner.Run(ctx, request.Text), nil
}
