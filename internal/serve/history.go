package serve

import (
	"context"
	"errors"
	"sync"
	"time"

	"errand/internal/answer"
	"errand/internal/capture"
	"errand/internal/home"
	"errand/internal/protocol"
	"errand/internal/vault"
)

// history opens the vault on first need, and keeps it embedding in the background.
type history struct {
	*host
	background context.Context
	working    sync.WaitGroup
	opening    sync.Mutex
	vault      *vault.Vault
	// changing keeps two changes of the settings from undoing each other.
	changing sync.Mutex
	// uploads holds the *upload of each import that is under way.
	uploads sync.Map
}

func serveHistory(ctx context.Context, h *host) (stop func()) {
	background, cancel := context.WithCancel(ctx)
	y := &history{host: h, background: background}
	withVault(y, protocol.MethodHistoryWants, capture.Wanted)
	withVault(y, protocol.MethodHistoryVisit, capture.Keep)
	withVault(y, protocol.MethodHistoryTitles, capture.KeepTitles)
	withVault(y, protocol.MethodHistoryRemoved, capture.Remove)
	withVault(y, protocol.MethodHistoryState, func(ctx context.Context, v *vault.Vault, _ any) (protocol.HistoryState, error) {
		return capture.State(ctx, v)
	})
	withVault(y, protocol.MethodHistorySet, func(ctx context.Context, v *vault.Vault, change protocol.HistoryChange) (protocol.HistoryState, error) {
		y.changing.Lock()
		defer y.changing.Unlock()
		return capture.Change(ctx, v, change)
	})
	withVault(y, protocol.MethodHistoryForget, forgetPages)
	withVault(y, protocol.MethodHistorySearch, func(ctx context.Context, v *vault.Vault, query protocol.HistoryQuery) ([]protocol.Passage, error) {
		results, err := v.Search(ctx, query.Text, query.Limit)
		return answer.Linked(answer.Related(query.Text, results)), err
	})
	withVault(y, protocol.MethodHistoryAsk, y.ask)
	withVault(y, protocol.MethodHistoryAdd, addDropped)
	withVault(y, protocol.MethodHistoryImport, y.importPiece)
	handle(h, protocol.MethodHistoryExport, y.export)
	return func() {
		cancel()
		y.opening.Lock()
		defer y.opening.Unlock()
		if y.working.Wait(); y.vault != nil {
			_ = y.vault.Close()
		}
	}
}

func (y *history) open(ctx context.Context) (*vault.Vault, error) {
	y.opening.Lock()
	defer y.opening.Unlock()
	if y.vault != nil {
		return y.vault, nil
	}
	dir, err := home.Data()
	if err != nil {
		return nil, err
	}
	opened, err := vault.Open(ctx, dir, &y.embedder)
	if err == nil {
		y.vault = opened
		y.working.Go(func() { opened.Work(y.background) })
	}
	return opened, err
}

func withVault[P, R any](y *history, method string, handler func(context.Context, *vault.Vault, P) (R, error)) {
	handle(y.host, method, func(ctx context.Context, params P, _ func(any)) (result R, err error) {
		v, err := y.open(ctx)
		if err != nil {
			return result, err
		}
		return handler(ctx, v, params)
	})
}

func forgetPages(ctx context.Context, v *vault.Vault, what protocol.Forgetting) (protocol.HistoryState, error) {
	scope := vault.Scope{Site: what.Site, All: what.All}
	if what.URL != "" {
		scope.URLs = []string{what.URL, capture.Address(what.URL)}
	}
	if what.Since != 0 {
		scope.From = time.UnixMilli(what.Since)
	}
	if what.Until != 0 {
		if scope.To = time.UnixMilli(what.Until); what.Until <= what.Since {
			return protocol.HistoryState{}, errors.New("the last day is before the first")
		}
	}
	count, err := v.Forget(ctx, scope)
	state, stateErr := capture.State(ctx, v)
	state.Forgotten = count
	return state, errors.Join(err, stateErr)
}

func (y *history) ask(ctx context.Context, v *vault.Vault, question protocol.HistoryQuestion) (protocol.CitedAnswer, error) {
	settings, err := y.store.Load().Settings(ctx)
	if err != nil {
		return protocol.CitedAnswer{}, err
	}
	asker := answer.Asker{Embedder: &y.embedder, Model: y.chosenModel(settings, question.Task, question.NanoWindow)}
	if question.Page == nil {
		return asker.History(ctx, v, question.Text)
	}
	read, err := capture.Read(question.Page.Markup)
	if err != nil {
		return protocol.CitedAnswer{}, err
	}
	return asker.Page(ctx, vault.Page{URL: capture.Address(question.Page.URL), Title: question.Page.Title, Text: read.Text}, question.Text)
}
