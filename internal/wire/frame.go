// Package wire carries requests, replies and cancellations over
// native-messaging frames: a 32-bit length, then that much JSON.
package wire

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"unicode/utf8"

	"errand/internal/protocol"
)

const (
	// maxOutgoing is Chrome's limit. One byte more closes the port.
	maxOutgoing = 1 << 20
	// maxIncoming is the most that Chrome sends, and bounds a joined message too.
	maxIncoming = 64 << 20
	// partSize leaves room for quoting, which at most doubles JSON text.
	partSize = maxOutgoing/2 - 64
)

// readMessage reads frames until it has a whole message.
// After a CodeMalformed fault the stream is still in step; after any other error it is not.
func readMessage(r io.Reader) (*protocol.Message, error) {
	var joined []byte
	for {
		body, err := readFrame(r, maxIncoming-len(joined))
		if err != nil {
			return nil, err
		}
		message, err := decode(body)
		if err != nil || message.Part == "" {
			return message, err
		}
		if joined = append(joined, message.Part...); message.Last {
			return decode(joined)
		}
	}
}

func readFrame(r io.Reader, limit int) ([]byte, error) {
	var size uint32
	if err := binary.Read(r, binary.NativeEndian, &size); err != nil {
		return nil, err
	}
	if int64(size) > int64(limit) {
		return nil, protocol.Faultf(protocol.CodeOversized,
			"A frame of %d bytes is over the limit of %d MiB a message, so the connection was closed. Send less; the next task reconnects.", size, maxIncoming>>20)
	}
	body := make([]byte, size)
	_, err := io.ReadFull(r, body)
	return body, err
}

func decode(body []byte) (*protocol.Message, error) {
	var message protocol.Message
	if json.Unmarshal(body, &message) != nil || (message.Method == "" && message.Re == 0 && message.Cancel == 0 && message.Part == "") {
		// The frame's text is left out, since it may hold a password.
		return nil, protocol.Faultf(protocol.CodeMalformed,
			"A malformed frame of %d bytes was ignored: it is not a JSON message. If this recurs, run `errand setup` and reload the extension.", len(body))
	}
	return &message, nil
}

// frames encodes a message as one frame, or as several parts when it is too large for Chrome.
func frames(message *protocol.Message) ([]byte, error) {
	body, err := encode(message)
	if err != nil || len(body) <= maxOutgoing {
		return appendFrame(nil, body), err
	}
	if len(body) > maxIncoming-maxOutgoing {
		return nil, protocol.Faultf(protocol.CodeOversized, "A message of %d bytes is over the limit of %d MiB. Send less.", len(body), (maxIncoming-maxOutgoing)>>20)
	}
	var out []byte
	for len(body) > 0 {
		cut := min(partSize, len(body))
		for back := 1; back < utf8.UTFMax && cut < len(body) && !utf8.RuneStart(body[cut]); back++ {
			cut--
		}
		part, err := encode(&protocol.Message{Part: string(body[:cut]), Last: cut == len(body)})
		if err != nil {
			return nil, err
		}
		out, body = appendFrame(out, part), body[cut:]
	}
	return out, nil
}

func appendFrame(out, body []byte) []byte {
	return append(binary.NativeEndian.AppendUint32(out, uint32(len(body))), body...)
}

// encode leaves <, > and & alone: escaped, each would take six bytes.
func encode(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
