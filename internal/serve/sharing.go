package serve

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"errand/internal/browser"
	"errand/internal/home"
	"errand/internal/protocol"
	"errand/internal/wire"
	"errand/manifest"
)

// clientWriteLimit keeps a suspended client from stalling the panel's tasks.
const clientWriteLimit = 2 * time.Second

// sharing lends the relay to this user's CLI and MCP processes, over a socket in a folder that only they can enter.
// Those processes run the agent themselves; the host only passes their messages on.
type sharing struct {
	host  *host
	mu    sync.Mutex
	close func()
}

// hostsDir holds a file for each sharing host, which names its socket. A socket's own path must be short.
func hostsDir() (string, error) {
	data, err := home.Data()
	return filepath.Join(data, "hosts"), err
}

func (s *sharing) start() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.close != nil {
		return nil
	}
	hosts, err := hostsDir()
	if err != nil {
		return err
	}
	private, err := os.MkdirTemp("", "errand-")
	if err != nil {
		return err
	}
	socket, pointer := filepath.Join(private, "socket"), filepath.Join(hosts, strconv.FormatInt(time.Now().UnixNano(), 10))
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s.close = func() {
		cancel()
		_ = errors.Join(listener.Close(), os.Remove(pointer), os.Remove(private))
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go s.host.lend(ctx, client)
		}
	}()
	return errors.Join(os.MkdirAll(hosts, 0o700), os.WriteFile(pointer, []byte(socket), 0o600))
}

func (s *sharing) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.close != nil {
		s.close()
		s.close = nil
	}
}

func (h *host) lend(ctx context.Context, client net.Conn) {
	defer client.Close()
	defer context.AfterFunc(ctx, func() { _ = client.Close() })()
	conn, channels := wire.New(client, impatient{client}), map[string]bool{}
	wire.Handle(conn, protocol.MethodHello, func(_ context.Context, theirs protocol.Hello, _ func(any)) (protocol.Hello, error) {
		return greet(theirs)
	})
	for _, method := range []string{protocol.MethodRelease, protocol.MethodCurrentTab, protocol.MethodIncognito, protocol.MethodBlankTab, protocol.MethodScript} {
		wire.Handle(conn, method, func(ctx context.Context, params json.RawMessage, _ func(any)) (result json.RawMessage, err error) {
			err = h.conn.Call(ctx, method, params, &result, nil)
			return result, err
		})
	}
	conn.Listen(protocol.MethodCDP, func(params json.RawMessage) {
		var relayed protocol.Relayed
		if json.Unmarshal(params, &relayed) == nil && !channels[relayed.Channel] {
			channels[relayed.Channel] = true
			h.extension.Route(relayed.Channel, func(message json.RawMessage) {
				_ = conn.Notify(protocol.MethodCDP, protocol.Relayed{Channel: relayed.Channel, Message: message})
			})
		}
		_ = h.conn.Notify(protocol.MethodCDP, params)
	})
	_ = conn.Serve(ctx)
	// A client that was killed has not detached.
	for channel := range channels {
		h.extension.Release(channel)
	}
}

// impatient hangs up on a client that does not read.
type impatient struct{ net.Conn }

func (c impatient) Write(data []byte) (int, error) {
	_ = c.SetWriteDeadline(time.Now().Add(clientWriteLimit))
	n, err := c.Conn.Write(data)
	if err != nil {
		_ = c.Close()
	}
	return n, err
}

// ErrNotShared means that no running browser lends its tabs.
var ErrNotShared = errors.New(`no browser is sharing its tabs. Pass --url or --cdp, or turn on "Let the terminal and MCP use this browser" in the settings of Errand's panel`)

// Loan is a connection to the user's own browser.
type Loan struct {
	*browser.Extension
	// Incognito is set if the current tab was an incognito one when the loan began.
	Incognito bool
	HangUp    func()
}

// Borrow reaches the user's own browser through the host that began sharing last.
func Borrow(ctx context.Context) (*Loan, error) {
	hosts, err := hostsDir()
	if err != nil {
		return nil, err
	}
	pointers, _ := os.ReadDir(hosts)
	for _, pointer := range slices.Backward(pointers) {
		path := filepath.Join(hosts, pointer.Name())
		socket, _ := os.ReadFile(path)
		link, err := net.Dial("unix", string(socket))
		if err != nil {
			// Left by a host that was killed.
			if len(socket) > 0 {
				_ = os.Remove(path)
			}
			continue
		}
		conn := wire.New(link, link)
		loan := &Loan{Extension: browser.NewExtension(conn), HangUp: func() { _ = link.Close() }}
		go func() { _ = conn.Serve(context.WithoutCancel(ctx)) }()
		if err = conn.Call(ctx, protocol.MethodHello, protocol.Hello{Protocol: protocol.Version, Version: manifest.Version()}, nil, nil); err == nil {
			err = conn.Call(ctx, protocol.MethodIncognito, nil, &loan.Incognito, nil)
		}
		if err != nil {
			loan.HangUp()
			return nil, err
		}
		return loan, nil
	}
	return nil, ErrNotShared
}
