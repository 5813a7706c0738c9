package serve

import (
	"context"

	"errand/internal/agent"
	"errand/internal/catalogue"
	"errand/internal/checkup"
	"errand/internal/home"
	"errand/internal/install"
	"errand/internal/model"
	"errand/internal/modelchoice"
	"errand/internal/protocol"
)

func serveModels(_ context.Context, h *host) (stop func()) {
	changesModels(h, protocol.MethodModels, func(context.Context, any, func(any)) error { return nil })
	changesModels(h, protocol.MethodUseModel, func(ctx context.Context, choice protocol.ModelChoice, _ func(any)) error {
		return modelchoice.Use(ctx, h.store.Load(), choice)
	})
	changesModels(h, protocol.MethodPullModel, pullModel)
	changesModels(h, protocol.MethodRemoveModel, func(_ context.Context, name string, _ func(any)) error {
		_, err := modelchoice.Remove(name)
		return err
	})
	handle(h, protocol.MethodFindServers, func(ctx context.Context, on string, _ func(any)) ([]protocol.FoundModel, error) {
		return model.Find(ctx, on)
	})
	handle(h, protocol.MethodCheckModel, h.checkModel)
	return func() {}
}

// changesModels registers a method whose result is all that the picker shows.
func changesModels[P any](h *host, method string, change func(context.Context, P, func(any)) error) {
	handle(h, method, func(ctx context.Context, params P, progress func(any)) (models protocol.Models, err error) {
		if err := change(ctx, params, progress); err != nil {
			return models, err
		}
		settings, err := h.store.Load().Settings(ctx)
		if err == nil {
			models, err = modelchoice.Describe(settings)
		}
		models.System = agent.SystemPrompt()
		return models, err
	})
}

func pullModel(ctx context.Context, name string, progress func(any)) error {
	entry, err := catalogue.Named(name)
	if err != nil {
		return err
	}
	return entry.Pull(ctx, func(state protocol.Download) { progress(state) })
}

// chosenModel is the chat model for a panel's task, or nil.
func (h *host) chosenModel(settings protocol.Settings, task string, nanoWindow int) model.Opener {
	// The handshake has made the folder.
	data, _ := home.Data()
	return modelchoice.ForPanel(settings, modelchoice.Panel{Conn: h.conn, Task: task, NanoWindow: nanoWindow, ExtensionDir: install.ExtensionIn(data)})
}

func (h *host) checkModel(ctx context.Context, request protocol.ModelCheck, progress func(any)) (passed bool, err error) {
	settings, err := h.store.Load().Settings(ctx)
	if err != nil {
		return false, err
	}
	if how, err := modelchoice.Diagnose(ctx, settings); err == nil {
		progress("Chosen: " + how)
	}
	return checkup.Run(ctx, h.chosenModel(settings, request.Task, request.NanoWindow), func(line string) { progress(line) }), nil
}
