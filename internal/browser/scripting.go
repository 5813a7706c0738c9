package browser

import (
	"context"
	"encoding/json"
	"slices"

	"errand/internal/protocol"
	"errand/internal/wire"
)

// scripting drives a tab through chrome.scripting, with the same page script. Its input events are not trusted.
type scripting struct {
	conn  *wire.Conn
	tabID int
}

func pathOf(frame *Frame) []int {
	if frame == nil {
		return []int{}
	}
	return frame.path
}

func (s *scripting) request(ctx context.Context, frame *Frame, method string, arg, result any) error {
	path := pathOf(frame)
	if path == nil {
		// The debugger found this frame.
		return ErrNavigated
	}
	encoded, err := json.Marshal(arg)
	if err != nil {
		return err
	}
	return explain(s.conn.Call(ctx, protocol.MethodScript, protocol.Script{TabID: s.tabID, Frame: path, Method: method, Arg: encoded}, result, nil))
}

func (s *scripting) call(ctx context.Context, frame *Frame, method string, arg any) (answer string, err error) {
	err = s.request(ctx, frame, method, arg, &answer)
	return answer, err
}

func (s *scripting) enter(ctx context.Context, frame *Frame) error {
	answer, err := s.call(ctx, frame.Parent, "frameIndex", frame.Owner)
	if err != nil {
		return err
	}
	var index int
	err = decodeAnswer(answer, &index)
	frame.path = append(slices.Clone(pathOf(frame.Parent)), index)
	return err
}

func (s *scripting) mouse(ctx context.Context, frame *Frame, points []protocol.Point, event protocol.Mouse) error {
	event.At = points[0]
	return s.request(ctx, frame, "mouse", event, nil)
}

func (s *scripting) key(ctx context.Context, frame *Frame, key protocol.Key) error {
	return s.request(ctx, frame, "key", key, nil)
}

func (s *scripting) insert(ctx context.Context, frame *Frame, text string) error {
	return s.request(ctx, frame, "insert", text, nil)
}

func (s *scripting) navigate(ctx context.Context, url string) error {
	return s.request(ctx, nil, "navigate", url, nil)
}

func (s *scripting) history(ctx context.Context, delta int) error {
	return s.request(ctx, nil, "history", delta, nil)
}
