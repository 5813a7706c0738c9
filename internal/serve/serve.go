// Package serve is the native-messaging host: it answers the extension, and runs the panel's tasks.
package serve

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"errand/internal/agent"
	"errand/internal/browser"
	"errand/internal/embed"
	"errand/internal/home"
	"errand/internal/model"
	"errand/internal/protocol"
	"errand/internal/store"
	"errand/internal/trace"
	"errand/internal/wire"
	"errand/manifest"
)

type host struct {
	conn      *wire.Conn
	extension *browser.Extension
	embedder  embed.Embedder
	sharing   sharing
	// chats holds the *agent.Conversation of each open panel.
	chats sync.Map
	// store is set by the handshake, so that a broken data folder is reported to the panel.
	store atomic.Pointer[store.Store]
}

// features register their methods, and return what ends their background work.
var features = []func(context.Context, *host) (stop func()){serveModels, serveProfile, servePlaybooks, serveHistory}

// Run serves one extension until it disconnects.
func Run(ctx context.Context, in io.Reader, out io.Writer) error {
	h := &host{conn: wire.New(in, out)}
	h.extension = browser.NewExtension(h.conn)
	h.sharing.host = h
	wire.Handle(h.conn, protocol.MethodHello, h.hello)
	handle(h, protocol.MethodPrepare, h.prepare)
	handle(h, protocol.MethodRun, h.run)
	handle(h, protocol.MethodEndChat, h.endChat)
	handle(h, protocol.MethodTrace, func(ctx context.Context, id int64, _ func(any)) (string, error) {
		loaded, err := trace.Load(ctx, h.store.Load(), id)
		return loaded.Text(true), err
	})
	handle(h, protocol.MethodGetSettings, func(ctx context.Context, _ any, _ func(any)) (protocol.Settings, error) {
		return h.store.Load().Settings(ctx)
	})
	handle(h, protocol.MethodSetSettings, h.setSettings)
	handle(h, protocol.MethodSites, func(ctx context.Context, _ any, _ func(any)) ([]string, error) {
		return h.store.Load().AllowedSites(ctx)
	})
	handle(h, protocol.MethodRevoke, h.revoke)
	for _, feature := range features {
		defer feature(ctx, h)()
	}
	defer h.sharing.stop()
	return h.conn.Serve(ctx)
}

// handle registers a method that needs the handshake first, and whose errors people will read.
func handle[P, R any](h *host, method string, handler func(context.Context, P, func(any)) (R, error)) {
	wire.Handle(h.conn, method, func(ctx context.Context, params P, progress func(any)) (result R, err error) {
		if h.store.Load() == nil {
			return result, protocol.Faultf(protocol.CodeVersion, "The connection must begin with hello. Reload the extension at chrome://extensions.")
		}
		if result, err = handler(ctx, params, progress); err != nil {
			err = errors.New(agent.Sentence(err))
		}
		return result, err
	})
}

func greet(theirs protocol.Hello) (protocol.Hello, error) {
	ours := protocol.Hello{Protocol: protocol.Version, Version: manifest.Version()}
	if theirs.Protocol != ours.Protocol {
		return ours, protocol.Faultf(protocol.CodeVersion, "Errand %s (protocol %d) cannot talk to the host %s (protocol %d). Run `errand setup`, then reload the extension at chrome://extensions.",
			theirs.Version, theirs.Protocol, ours.Version, ours.Protocol)
	}
	return ours, nil
}

func (h *host) hello(ctx context.Context, theirs protocol.Hello, _ func(any)) (protocol.Hello, error) {
	ours, err := greet(theirs)
	if err != nil || h.store.Load() != nil {
		return ours, err
	}
	dir, err := home.Data()
	if err != nil {
		return ours, err
	}
	opened, err := store.Open(ctx, dir)
	if err != nil {
		return ours, err
	}
	h.store.Store(opened)
	settings, err := opened.Settings(ctx)
	if err == nil && settings.ShareTabs {
		err = h.sharing.start()
	}
	return ours, err
}

// prepare fetches and loads the embedding model while the user is still typing.
func (h *host) prepare(ctx context.Context, _ any, progress func(any)) (any, error) {
	if _, err := embed.Fetch(ctx, func(state protocol.Download) { progress(state) }); err != nil {
		return nil, err
	}
	return nil, h.embedder.Load(ctx)
}

func (h *host) setSettings(ctx context.Context, settings protocol.Settings, _ func(any)) (protocol.Settings, error) {
	old, err := h.store.Load().Settings(ctx)
	if err == nil && settings.Server != "" && settings.Server != old.Server {
		_, err = model.Dial(ctx, settings.Server)
	}
	if err == nil {
		err = h.store.Load().SetSettings(ctx, settings)
	}
	if err != nil {
		return old, err
	}
	if !settings.ShareTabs {
		h.sharing.stop()
		return settings, nil
	}
	return settings, h.sharing.start()
}

func (h *host) revoke(ctx context.Context, site string, _ func(any)) ([]string, error) {
	if err := h.store.Load().RevokeSite(ctx, site); err != nil {
		return nil, err
	}
	return h.store.Load().AllowedSites(ctx)
}
