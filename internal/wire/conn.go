package wire

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"runtime/debug"
	"sync"

	"errand/internal/protocol"
)

// ErrDisconnected fails the calls that were waiting when the connection ended.
var ErrDisconnected = protocol.Faultf(protocol.CodeDisconnected, "The connection to the browser closed. Check that it is running, and try again.")

// Handler answers a request. It may report progress before it returns.
type Handler func(ctx context.Context, params json.RawMessage, progress func(any)) (any, error)

// Conn is one end of a connection. Both ends may make requests.
type Conn struct {
	reader   io.Reader
	handlers map[string]Handler
	closed   chan struct{}

	writing sync.Mutex
	writer  io.Writer

	mu        sync.Mutex
	listeners map[string]func(json.RawMessage)
	lastID    int64
	waiting   map[int64]waiter
	running   map[int64]context.CancelFunc
}

type waiter struct {
	progress func(json.RawMessage)
	reply    chan *protocol.Message
}

// New returns a Conn that does nothing until Serve runs.
func New(r io.Reader, w io.Writer) *Conn {
	return &Conn{
		reader: bufio.NewReader(r), writer: w, closed: make(chan struct{}),
		handlers: map[string]Handler{}, listeners: map[string]func(json.RawMessage){},
		waiting: map[int64]waiter{}, running: map[int64]context.CancelFunc{},
	}
}

// Handle registers, before Serve, the handler of a method. Each request gets its own goroutine.
func Handle[P, R any](c *Conn, method string, handler func(ctx context.Context, params P, progress func(any)) (R, error)) {
	c.handlers[method] = func(ctx context.Context, raw json.RawMessage, progress func(any)) (any, error) {
		var params P
		if len(raw) > 0 {
			if err := json.Unmarshal(raw, &params); err != nil {
				return nil, protocol.Faultf(protocol.CodeMalformed, "The parameters of %s are malformed (%v). Run `errand setup` and reload the extension.", method, err)
			}
		}
		return handler(ctx, params, progress)
	}
}

// Listen registers the receiver of a notification. It runs in the order of arrival and must not block.
func (c *Conn) Listen(method string, listener func(json.RawMessage)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listeners[method] = listener
}

// Closed is closed once Serve has stopped reading.
func (c *Conn) Closed() <-chan struct{} { return c.closed }

// Serve reads until the other end closes, then cancels every running handler.
func (c *Conn) Serve(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer close(c.closed)
	for {
		message, err := readMessage(c.reader)
		if fault, ok := errors.AsType[*protocol.Fault](err); ok {
			_ = c.Notify(protocol.MethodFault, fault)
			if fault.Code == protocol.CodeMalformed {
				continue
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		c.dispatch(ctx, message)
	}
}

func (c *Conn) dispatch(ctx context.Context, message *protocol.Message) {
	c.mu.Lock()
	call, isAwaited := c.waiting[message.Re]
	cancel, listener := c.running[message.Cancel], c.listeners[message.Method]
	c.mu.Unlock()
	switch {
	case isAwaited && message.Progress != nil:
		if call.progress != nil {
			call.progress(message.Progress)
		}
	case isAwaited:
		select {
		case call.reply <- message:
		default:
		}
	case cancel != nil:
		cancel()
	case message.ID != 0:
		ctx, cancel := context.WithCancel(ctx)
		c.mu.Lock()
		c.running[message.ID] = cancel
		c.mu.Unlock()
		go func() {
			defer cancel()
			c.answer(ctx, message)
		}()
	case listener != nil:
		listener(message.Params)
	}
}

func (c *Conn) answer(ctx context.Context, request *protocol.Message) {
	result, err := c.handle(ctx, request)
	c.mu.Lock()
	delete(c.running, request.ID)
	c.mu.Unlock()
	if err == nil {
		reply := &protocol.Message{Re: request.ID}
		if err = c.send(reply, &reply.Result, result); err == nil {
			return
		}
	}
	fault, ok := errors.AsType[*protocol.Fault](err)
	if !ok {
		fault = &protocol.Fault{Code: protocol.CodeFailed, Message: err.Error()}
	}
	_ = c.write(&protocol.Message{Re: request.ID, Error: fault})
}

func (c *Conn) handle(ctx context.Context, request *protocol.Message) (result any, err error) {
	handler := c.handlers[request.Method]
	if handler == nil {
		return nil, protocol.Faultf(protocol.CodeUnknownMethod, "The host does not know %q. Run `errand setup` and reload the extension.", request.Method)
	}
	// One host serves every panel of a profile, so a bug in one task must not end the others.
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic", "method", request.Method, "stack", string(debug.Stack()))
			err = protocol.Faultf(protocol.CodeFailed, "Errand hit a bug: %v. Please report it with host.log from the data folder.", cause)
		}
	}()
	return handler(ctx, request.Params, func(value any) {
		message := &protocol.Message{Re: request.ID}
		_ = c.send(message, &message.Progress, value)
	})
}

// Call makes a request and decodes its result. Ending ctx cancels it at the other end.
// progress may be nil; it must not block.
func (c *Conn) Call(ctx context.Context, method string, params, result any, progress func(json.RawMessage)) error {
	call := waiter{progress: progress, reply: make(chan *protocol.Message, 1)}
	c.mu.Lock()
	c.lastID++
	request := &protocol.Message{ID: c.lastID, Method: method}
	c.waiting[request.ID] = call
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.waiting, request.ID)
	}()
	if err := c.send(request, &request.Params, params); err != nil {
		return err
	}
	select {
	case reply := <-call.reply:
		if reply.Error != nil {
			return reply.Error
		}
		if result == nil || reply.Result == nil {
			return nil
		}
		return json.Unmarshal(reply.Result, result)
	case <-c.closed:
		return ErrDisconnected
	case <-ctx.Done():
		_ = c.write(&protocol.Message{Cancel: request.ID})
		return ctx.Err()
	}
}

// Notify sends a message that gets no reply.
func (c *Conn) Notify(method string, params any) error {
	message := &protocol.Message{Method: method}
	return c.send(message, &message.Params, params)
}

// send writes message with payload encoded into one of its fields.
func (c *Conn) send(message *protocol.Message, field *json.RawMessage, payload any) (err error) {
	if *field, err = encode(payload); err != nil {
		return err
	}
	return c.write(message)
}

func (c *Conn) write(message *protocol.Message) error {
	data, err := frames(message)
	if err != nil {
		return err
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.writer.Write(data); err != nil {
		return ErrDisconnected
	}
	return nil
}
