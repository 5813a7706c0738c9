package protocol

import "encoding/json"

// Run asks the host to carry out a request in a tab. Its progress is a stream of Events.
type Run struct {
	// Task is chosen by the panel, and routes the host's questions back to it.
	Task  string `json:"task"`
	TabID int    `json:"tabId"`
	Text  string `json:"text"`
	// Chat is shared by the tasks of one conversation.
	Chat string `json:"chat"`
	// Incognito is set for a tab of which nothing may be stored.
	Incognito bool `json:"incognito"`
	// NanoWindow is Gemini Nano's context window in tokens, or 0 where it is not ready.
	NanoWindow int `json:"nanoWindow"`
	// Playbook is set where Text is only the task's title.
	Playbook *PlaybookJob `json:"playbook,omitempty"`
}

// Status says how a task ended.
type Status string

// The ways in which a task ends.
const (
	StatusDone      Status = "done"
	StatusFailed    Status = "failed"
	StatusNeedsUser Status = "needs_user"
	StatusStopped   Status = "stopped"
)

// Outcome is the result of a task.
type Outcome struct {
	Status     Status `json:"status"`
	Answer     string `json:"answer"`
	Steps      int    `json:"steps"`
	ModelCalls int    `json:"model_calls"`
	// Trace is the number of the run's stored trace, or 0.
	Trace int64 `json:"trace,omitempty"`
	// Refused is set when the task ended for want of an approval.
	Refused bool `json:"refused,omitempty"`
	// Savable is set when that trace can be saved as a playbook.
	Savable bool `json:"savable,omitempty"`
	// Results is a batch's results as CSV, for the panel.
	Results string `json:"results,omitempty"`
}

// Event is one piece of a task's progress. One field is set.
type Event struct {
	Step     *StepReport `json:"step,omitempty"`
	Thinking string      `json:"thinking,omitempty"`
	Context  *Usage      `json:"context,omitempty"`
	Download *Download   `json:"download,omitempty"`
	Row      *RowResult  `json:"row,omitempty"`
	// Hint is advice that needs no answer.
	Hint string `json:"hint,omitempty"`
}

// StepState is how far a step has come.
type StepState string

// The states of a step.
const (
	StepRunning StepState = "running"
	StepDone    StepState = "done"
	StepFailed  StepState = "failed"
)

// StepReport is sent when a step starts and again when it ends.
type StepReport struct {
	Number int       `json:"number"`
	Text   string    `json:"text"`
	State  StepState `json:"state"`
	// Decider is "command", "planner", "you" or a model's name.
	Decider string `json:"decider"`
	Note    string `json:"note,omitempty"`
}

// Usage is how much of a model's window a prompt took, in tokens.
type Usage struct {
	Used   int `json:"used"`
	Window int `json:"window"`
}

// Download is the progress of a download, in bytes.
type Download struct {
	Name  string `json:"name"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
}

// Question asks the user to pick an answer. The result is the index of the choice.
type Question struct {
	Task    string   `json:"task"`
	Text    string   `json:"text"`
	Choices []string `json:"choices"`
}

// OpenQuestion asks the user for words. The result is their answer, or "" if they give none.
type OpenQuestion struct {
	Task string `json:"task"`
	Text string `json:"text"`
	// Secret is set when the answer should not be shown as it is typed.
	Secret bool `json:"secret"`
}

// Prompt asks a model for one reply. Its progress is a stream of text deltas.
type Prompt struct {
	Task string `json:"task"`
	// System is the same on every step, so that the model can cache it.
	System string          `json:"system"`
	User   string          `json:"user"`
	Schema json.RawMessage `json:"schema,omitempty"`
	// MaxTokens bounds the reply.
	MaxTokens int `json:"maxTokens"`
}

// Reply is a model's whole answer to a Prompt.
type Reply struct {
	Text string `json:"text"`
	// Tokens is the size of prompt and reply together, or 0 where the model does not say.
	Tokens int `json:"tokens"`
}

// Settings are the user's choices in the panel.
type Settings struct {
	// Server is the /v1 address of a local model server. Empty means Gemini Nano where it is ready.
	Server string `json:"server"`
	// EveryStep sends every step of a task to the model, not only those that the planner is unsure of.
	EveryStep bool `json:"everyStep"`
	// ShareTabs lets this user's CLI and MCP clients work in this browser.
	ShareTabs bool `json:"shareTabs"`
}
