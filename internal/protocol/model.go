package protocol

// The methods that concern chat models. docs/models.md describes each.
const (
	MethodModels      Method = "models.get"
	MethodUseModel    Method = "models.use"
	MethodPullModel   Method = "models.pull"
	MethodRemoveModel Method = "models.remove"
	MethodFindServers Method = "models.find"
	MethodCheckModel  Method = "models.check"
	MethodThought     Method = "model.thought"
)

// The names that choose a model, besides a catalogue name, a GGUF file and a server's address.
const (
	ModelNone = "none"
	ModelNano = "nano"
)

// ModelChoice is which chat model the user wants, and how.
type ModelChoice struct {
	// Model is empty for the server in Settings or, without one, Gemini Nano.
	Model string `json:"model"`
	// InBrowser runs a GGUF model in the panel even where llama.cpp is installed.
	InBrowser bool `json:"inBrowser"`
	Think     bool `json:"think"`
	// RemoteHost is the one other machine that prompts may be sent to.
	RemoteHost string `json:"remoteHost"`
}

// CatalogueModel is a GGUF model that Errand can download.
type CatalogueModel struct {
	Name       string `json:"name"`
	Title      string `json:"title"`
	Repository string `json:"repository"`
	File       string `json:"file"`
	Licence    string `json:"licence"`
	Size       int64  `json:"size_bytes"`
	// Memory is an estimate for Window tokens.
	Memory int64 `json:"memory_bytes"`
	// Window is what Errand loads the model with.
	Window     int  `json:"window"`
	Reasons    bool `json:"reasons"`
	CallsTools bool `json:"calls_tools"`
	// Tested is set once the model has been run with Errand.
	Tested      bool `json:"tested"`
	FitsBrowser bool `json:"fits_browser"`
	Installed   bool `json:"installed"`
	// Partial is the bytes that an unfinished download has left.
	Partial     int64 `json:"partial_bytes"`
	Recommended bool  `json:"recommended"`
	InUse       bool  `json:"in_use"`
}

// Models is all that the panel's picker shows.
type Models struct {
	Choice    ModelChoice      `json:"choice"`
	Catalogue []CatalogueModel `json:"catalogue"`
	// Label names the chosen model. It is empty for none and for Gemini Nano.
	Label       string `json:"label"`
	HasLlamaCpp bool   `json:"hasLlamaCpp"`
	// System is the prompt that Gemini Nano is primed with.
	System string `json:"system"`
	// Problem says why the stored choice could not be read.
	Problem string `json:"problem"`
}

// FoundModel is a chat model on one of the user's own servers.
type FoundModel struct {
	Server string `json:"server"`
	Name   string `json:"name"`
	// Address is what chooses it.
	Address string `json:"address"`
}

// ModelCheck asks for a report on the chosen model. Its progress is each line of the report.
type ModelCheck struct {
	Task       string `json:"task"`
	NanoWindow int    `json:"nanoWindow"`
}

// PanelOptions go beside the fields of a Prompt for a model that the panel runs.
type PanelOptions struct {
	// Weights is a GGUF file's path within the extension, for wllama. Empty means Gemini Nano.
	Weights string `json:"weights,omitempty"`
	Window  int    `json:"window,omitempty"`
	// ThinkTokens bounds the model's thinking, which 0 turns off.
	ThinkTokens int `json:"thinkTokens,omitempty"`
	// Image is a PNG in base64.
	Image string `json:"image,omitempty"`
}

// Measure is the panel's answer to model.measure. Used is 0 where its model cannot count.
type Measure struct {
	Used      int  `json:"used"`
	Window    int  `json:"window"`
	HasVision bool `json:"hasVision"`
}

// Thought is a piece of a model's thinking.
type Thought struct {
	Task string `json:"task"`
	Text string `json:"text"`
}
