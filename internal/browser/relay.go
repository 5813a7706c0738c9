package browser

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"strconv"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/chromedp"

	"errand/internal/protocol"
	"errand/internal/wire"
)

// backlog is far more than a page load sends before chromedp reads it.
const backlog = 1 << 14

// Extension is the way to the user's own browser: a connection that ends in the service worker.
type Extension struct {
	conn     *wire.Conn
	channels sync.Map // of string to func(json.RawMessage)
}

// NewExtension starts routing the relayed messages that arrive on conn.
func NewExtension(conn *wire.Conn) *Extension {
	e := &Extension{conn: conn}
	conn.Listen(protocol.MethodCDP, func(params json.RawMessage) {
		var relayed protocol.Relayed
		if json.Unmarshal(params, &relayed) != nil {
			return
		}
		if deliver, ok := e.channels.Load(relayed.Channel); ok {
			deliver.(func(json.RawMessage))(relayed.Message)
		}
	})
	return e
}

// Route sends a channel's incoming messages to deliver.
func (e *Extension) Route(channel string, deliver func(json.RawMessage)) {
	e.channels.Store(channel, deliver)
}

// Release detaches the channel's tabs, and returns once the debugger is off them.
func (e *Extension) Release(channel string) {
	e.channels.Delete(channel)
	ctx, cancel := context.WithTimeout(context.Background(), detachLimit)
	defer cancel()
	_ = e.conn.Call(ctx, protocol.MethodRelease, protocol.Relayed{Channel: channel}, nil, nil)
}

// Open returns a Browser on a channel of its own.
func (e *Extension) Open() (*Browser, error) {
	link := &relay{conn: e.conn, channel: rand.Text(), inbox: make(chan json.RawMessage, backlog), closed: make(chan struct{})}
	e.Route(link.channel, func(message json.RawMessage) {
		select {
		case link.inbox <- message:
		case <-link.closed:
		}
	})
	b, err := over(link)
	if err != nil {
		e.Release(link.channel)
		return nil, err
	}
	disconnect := b.release
	b.extension = e
	b.release = func() {
		e.Release(link.channel)
		disconnect()
	}
	b.current = func(ctx context.Context) (string, error) {
		var id int
		err := e.conn.Call(ctx, protocol.MethodCurrentTab, nil, &id, nil)
		return strconv.Itoa(id), err
	}
	return b, nil
}

// Blank takes a tab off a page that extensions may not touch, so that it can be attached.
func (b *Browser) Blank(ctx context.Context, tab string) error {
	id, err := strconv.Atoi(tab)
	if err != nil || b.extension == nil {
		return ErrRestricted
	}
	return explain(b.extension.conn.Call(ctx, protocol.MethodBlankTab, id, nil, nil))
}

// relay is a chromedp transport over one channel.
type relay struct {
	conn    *wire.Conn
	channel string
	inbox   chan json.RawMessage
	closed  chan struct{}
}

func (r *relay) Read(_ context.Context, message *cdproto.Message) error {
	select {
	case raw := <-r.inbox:
		return jsonv2.Unmarshal(raw, message, chromedp.DefaultUnmarshalOptions)
	case <-r.conn.Closed():
	case <-r.closed:
	}
	return wire.ErrDisconnected
}

func (r *relay) Write(_ context.Context, message *cdproto.Message) error {
	raw, err := jsonv2.Marshal(message, chromedp.DefaultMarshalOptions)
	if err != nil {
		return err
	}
	return r.conn.Notify(protocol.MethodCDP, protocol.Relayed{Channel: r.channel, Message: raw})
}

func (r *relay) Close() error {
	close(r.closed)
	return nil
}
