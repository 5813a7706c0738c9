// Package protocol declares every message that Go and TypeScript exchange.
// The TypeScript side is generated from these declarations.
package protocol

//go:generate go run ./generate . ../../extension/protocol.ts

import (
	"encoding/json"
	"fmt"
)

// Version changes whenever an older host or extension would misread a message.
const Version = 2

// HostName is the name under which browsers find the native host.
const HostName = "app.errand.host"

// Message is the envelope on every connection.
type Message struct {
	// ID is set on a request, and left out of a notification.
	ID     int64           `json:"id,omitempty"`
	Method string          `json:"method,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
	// Re names the request that Progress, Result or Error answers.
	Re       int64           `json:"re,omitempty"`
	Progress json.RawMessage `json:"progress,omitempty"`
	Result   json.RawMessage `json:"result,omitempty"`
	Error    *Fault          `json:"error,omitempty"`
	// Cancel names a request that its sender no longer wants.
	Cancel int64 `json:"cancel,omitempty"`
	// Part is a slice of the JSON text of a message too large for one frame.
	Part string `json:"part,omitempty"`
	Last bool   `json:"last,omitempty"`
}

// Code classifies a Fault. Codes are only ever added.
type Code string

// The fault codes.
const (
	CodeMalformed     Code = "malformed"
	CodeOversized     Code = "oversized"
	CodeUnknownMethod Code = "unknown_method"
	CodeVersion       Code = "version"
	CodeCancelled     Code = "cancelled"
	CodeDisconnected  Code = "disconnected"
	CodeOverflow      Code = "overflow"
	CodeFailed        Code = "failed"
)

// Fault is an error that crosses a connection. Its message names the cause and the fix.
type Fault struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (f *Fault) Error() string { return f.Message }

// Faultf builds a Fault.
func Faultf(code Code, format string, args ...any) *Fault {
	return &Fault{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Method names a request or a notification. docs/protocol.md describes each.
type Method = string

// The methods.
const (
	MethodHello       Method = "hello"
	MethodFault       Method = "fault"
	MethodPrepare     Method = "prepare"
	MethodRun         Method = "task.run"
	MethodAsk         Method = "task.ask"
	MethodAskText     Method = "task.askText"
	MethodEndChat     Method = "chat.end"
	MethodTrace       Method = "trace.get"
	MethodMeasure     Method = "model.measure"
	MethodSummarize   Method = "model.summarize"
	MethodGenerate    Method = "model.generate"
	MethodGetSettings Method = "settings.get"
	MethodSetSettings Method = "settings.set"
	MethodSites       Method = "sites.list"
	MethodRevoke      Method = "sites.revoke"
	MethodCDP         Method = "relay.cdp"
	MethodRelease     Method = "relay.release"
	MethodCurrentTab  Method = "tab.current"
	MethodIncognito   Method = "tab.incognito"
	MethodBlankTab    Method = "tab.blank"
	MethodScript      Method = "tab.script"
)

// Hello opens a connection, in both directions.
type Hello struct {
	Protocol int    `json:"protocol"`
	Version  string `json:"version"`
}
