package modelchoice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"errand/internal/home"
	"errand/internal/model"
	"errand/internal/protocol"
	"errand/internal/wire"
)

// Panel is the side panel of a task, which can run models itself.
type Panel struct {
	Conn *wire.Conn
	Task string
	// NanoWindow is 0 where Gemini Nano is not ready.
	NanoWindow   int
	ExtensionDir string
}

var runner = sync.OnceValues(func() (*model.Runner, error) {
	dir, err := home.Data()
	return model.NewRunner(dir), err
})

func unload() {
	if r, err := runner(); err == nil {
		r.Unload()
	}
}

func isNative(choice protocol.ModelChoice) bool {
	_, err := model.LlamaServer()
	return err == nil && !choice.InBrowser
}

// ForCommand returns the model that --model names or, if it is empty, the chosen one. It is nil for none.
func ForCommand(name string, settings protocol.Settings) (model.Opener, error) {
	switch name {
	case "":
		return chosen(settings, nil), nil
	case protocol.ModelNano:
		return nil, errors.New("Gemini Nano runs only in the side panel. `errand model list` shows the models that run here")
	}
	// Without the stored choice, the defaults are the safe ones.
	choice, _ := Load()
	choice.Model = name
	return resolve(choice, nil)
}

// ForPanel returns the chosen model for a panel's task. It is nil for none.
func ForPanel(settings protocol.Settings, panel Panel) model.Opener { return chosen(settings, &panel) }

// chosen keeps a fault of the stored choice until a model is needed, so that the planner can still work.
func chosen(settings protocol.Settings, panel *Panel) (open model.Opener) {
	choice, err := Load()
	if choice.Model = cmp.Or(choice.Model, settings.Server); err == nil {
		open, err = resolve(choice, panel)
	}
	if err != nil {
		return func(context.Context) (model.Model, error) { return nil, err }
	}
	return open
}

func resolve(choice protocol.ModelChoice, panel *Panel) (model.Opener, error) {
	options := model.Options{Think: choice.Think, RemoteHost: choice.RemoteHost}
	if panel != nil {
		options.OnThought = func(text string) {
			_ = panel.Conn.Notify(protocol.MethodThought, protocol.Thought{Task: panel.Task, Text: text})
		}
	}
	switch {
	case isServer(choice.Model):
		return options.AtServer(choice.Model), nil
	case isWeights(choice.Model):
		return openWeights(choice, options, panel)
	case choice.Model == protocol.ModelNone || panel == nil || panel.NanoWindow == 0:
		return nil, nil
	}
	return func(context.Context) (model.Model, error) {
		return &model.InPanel{Conn: panel.Conn, Task: panel.Task, Tokens: panel.NanoWindow}, nil
	}, nil
}

func openWeights(choice protocol.ModelChoice, options model.Options, panel *Panel) (model.Opener, error) {
	w, err := locate(choice.Model)
	if err != nil {
		return nil, err
	}
	if panel != nil && !isNative(choice) {
		return func(context.Context) (model.Model, error) {
			link, err := Lend(panel.ExtensionDir, w.path)
			return &model.InPanel{Conn: panel.Conn, Task: panel.Task, Tokens: model.FileWindow, Weights: link, Title: w.title, Options: options}, err
		}, w.checkFitsBrowser()
	}
	if _, err := model.LlamaServer(); err != nil {
		return nil, err
	}
	r, err := runner()
	return r.Open(w.title, w.path, options), err
}

// Diagnose says what the chosen model is and how it runs, or what is wrong with it. It loads nothing.
func Diagnose(ctx context.Context, settings protocol.Settings) (string, error) {
	choice, err := Load()
	switch name := cmp.Or(choice.Model, settings.Server); {
	case err != nil:
		return "", err
	case isServer(name):
		server, err := model.Options{RemoteHost: choice.RemoteHost}.Dial(ctx, name)
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("%s, %d tokens, on a server (%s)", server.Name(), server.Window(), server.Kind()), nil
	case isWeights(name):
		w, err := locate(name)
		if isNative(choice) {
			return w.title + ", run by llama.cpp", err
		}
		return w.title + ", run by wllama in the panel", cmp.Or(err, w.checkFitsBrowser())
	case name == protocol.ModelNone:
		return "none: the planner works alone", nil
	}
	return "the panel uses Gemini Nano where Chrome has it", nil
}
