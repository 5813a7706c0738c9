package protocol

import "encoding/json"

// Relayed is one DevTools message. A channel is one client of chrome.debugger;
// releasing it detaches every tab that it attached.
type Relayed struct {
	Channel string          `json:"channel"`
	Message json.RawMessage `json:"message,omitempty"`
}

// Script is a request that the worker serves through chrome.scripting and
// chrome.tabs, for a tab that chrome.debugger cannot reach.
type Script struct {
	TabID int `json:"tabId"`
	// Frame is the path of window indexes from the top frame.
	Frame  []int           `json:"frame"`
	Method string          `json:"method"`
	Arg    json.RawMessage `json:"arg,omitempty"`
}
