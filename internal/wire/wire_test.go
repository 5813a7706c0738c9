package wire

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"errand/internal/protocol"
)

func connected(t *testing.T, register func(server *Conn)) (client *Conn, serverEnd net.Conn) {
	near, far := net.Pipe()
	client, server := New(near, near), New(far, far)
	register(server)
	go func() { _ = client.Serve(t.Context()) }()
	go func() { _ = server.Serve(t.Context()) }()
	t.Cleanup(func() { _ = near.Close() })
	return client, far
}

func codeOf(err error) protocol.Code {
	if fault, ok := errors.AsType[*protocol.Fault](err); ok {
		return fault.Code
	}
	return ""
}

func TestLargeMessagesAreSplitUnderChromesLimitAndJoined(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{`"\`, "é世😀", "<a>&\u2028\n\x00"} {
		letters := []rune(alphabet)
		text := make([]rune, maxOutgoing+random.IntN(1000))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		params, _ := encode(string(text))
		stream, err := frames(&protocol.Message{Method: "m", Params: params})
		if err != nil {
			t.Fatal(err)
		}
		for rest := bytes.NewReader(stream); rest.Len() > 0; {
			if _, err := readFrame(rest, maxOutgoing); err != nil {
				t.Fatalf("%q: %v", alphabet, err)
			}
		}
		if got, err := readMessage(bytes.NewReader(stream)); err != nil || !bytes.Equal(got.Params, params) {
			t.Errorf("%q did not survive: %v", alphabet, err)
		}
	}
}

func TestCallGetsProgressInOrderThenResult(t *testing.T) {
	client, _ := connected(t, func(server *Conn) {
		Handle(server, "count", func(_ context.Context, n int, progress func(any)) (string, error) {
			for i := range n {
				progress(i)
			}
			return "end", nil
		})
	})
	var seen []string
	var result string
	err := client.Call(t.Context(), "count", 3, &result, func(raw json.RawMessage) { seen = append(seen, string(raw)) })
	if err != nil || result != "end" || !slices.Equal(seen, []string{"0", "1", "2"}) {
		t.Fatalf("got %v, %q, %v", seen, result, err)
	}
}

func TestCancellationReachesTheHandler(t *testing.T) {
	ended := make(chan struct{})
	client, _ := connected(t, func(server *Conn) {
		Handle(server, "wait", func(ctx context.Context, _ any, progress func(any)) (any, error) {
			progress("started")
			<-ctx.Done()
			close(ended)
			return nil, ctx.Err()
		})
	})
	ctx, cancel := context.WithCancel(t.Context())
	if err := client.Call(ctx, "wait", nil, nil, func(json.RawMessage) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	<-ended
}

func TestBadRequestsGetFaultsAndTheConnectionSurvives(t *testing.T) {
	client, serverEnd := connected(t, func(server *Conn) {
		Handle(server, "divide", func(_ context.Context, n int, _ func(any)) (int, error) { return 6 / n, nil })
	})
	for _, c := range []struct {
		method string
		params any
		want   protocol.Code
	}{{"nothing", 1, protocol.CodeUnknownMethod}, {"divide", "x", protocol.CodeMalformed}, {"divide", 0, protocol.CodeFailed}, {"divide", 2, ""}} {
		if err := client.Call(t.Context(), c.method, c.params, nil, nil); codeOf(err) != c.want {
			t.Errorf("%s(%v): got %v, want %q", c.method, c.params, err, c.want)
		}
	}
	_ = serverEnd.Close()
	if err := client.Call(t.Context(), "divide", 2, nil, nil); codeOf(err) != protocol.CodeDisconnected {
		t.Errorf("after closing: %v", err)
	}
}

func TestMalformedFrameIsSkippedAndOversizedOneEndsTheStream(t *testing.T) {
	input := appendFrame(appendFrame(nil, []byte("{hunter2")), []byte(`{"method":"ping"}`))
	input = binary.NativeEndian.AppendUint32(input, 1<<32-1)
	var output bytes.Buffer
	conn, pinged := New(bytes.NewReader(input), &output), false
	conn.Listen("ping", func(json.RawMessage) { pinged = true })
	if err := conn.Serve(t.Context()); codeOf(err) != protocol.CodeOversized || !pinged {
		t.Fatalf("got %v, pinged %v", err, pinged)
	}
	if said := output.String(); !strings.Contains(said, `"malformed"`) || !strings.Contains(said, `"oversized"`) || strings.Contains(said, "hunter2") {
		t.Fatalf("said %q", said)
	}
}

func TestFrameCutShortIsAnError(t *testing.T) {
	if _, err := readMessage(bytes.NewReader(appendFrame(nil, []byte("{}{}"))[:6])); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Fatalf("got %v", err)
	}
}

func TestNothingElseReachesClaimedStdout(t *testing.T) {
	if os.Getenv("CLAIM_STDOUT") != "" {
		private, _ := ClaimStdout()
		fmt.Println("stray")
		child := exec.Command("go", "version")
		child.Stdout = os.Stdout
		_ = child.Run()
		_, _ = private.WriteString("frame")
		os.Exit(0)
	}
	command := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	command.Env = append(os.Environ(), "CLAIM_STDOUT=1")
	if out, err := command.Output(); err != nil || string(out) != "frame" {
		t.Fatalf("stdout was %q, %v", out, err)
	}
}

func FuzzReadMessage(f *testing.F) {
	f.Add(appendFrame(nil, []byte(`{"id":1,"method":"hello"}`)))
	f.Add(appendFrame(appendFrame(nil, []byte(`{"part":"{\"re\""}`)), []byte(`{"part":":1}","last":true}`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if message, err := readMessage(bytes.NewReader(data)); (message == nil) == (err == nil) {
			t.Fatalf("got %v and %v", message, err)
		}
	})
}
