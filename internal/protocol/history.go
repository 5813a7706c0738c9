package protocol

// The methods of the history. Those that change it return a HistoryState.
const (
	// MethodHistoryWants takes an address, and tells whether its page should be read.
	MethodHistoryWants = "history.wants"
	// MethodHistoryVisit takes a Visit.
	MethodHistoryVisit = "history.visit"
	// MethodHistoryTitles takes Visits without markup, and returns how many were kept.
	MethodHistoryTitles = "history.titles"
	// MethodHistoryRemoved takes a Removal.
	MethodHistoryRemoved = "history.removed"
	MethodHistoryState   = "history.state"
	// MethodHistorySet takes a HistoryChange.
	MethodHistorySet = "history.set"
	// MethodHistoryForget takes a Forgetting.
	MethodHistoryForget = "history.forget"
	// MethodHistorySearch takes a HistoryQuery, and returns Passages.
	MethodHistorySearch = "history.search"
	// MethodHistoryAsk takes a HistoryQuestion, and returns a CitedAnswer.
	MethodHistoryAsk = "history.ask"
	// MethodHistoryAdd takes a DroppedFile.
	MethodHistoryAdd = "history.add"
	// MethodHistoryExport sends the export as its progress, in pieces of base64.
	MethodHistoryExport = "history.export"
	// MethodHistoryImport takes the ImportPieces of an export in order.
	MethodHistoryImport = "history.import"
)

// Visit is a page that the user has seen.
type Visit struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// Markup holds what the page shows, and no form's values.
	Markup string `json:"markup,omitempty"`
	// Seen is in milliseconds since 1970, like every time in this file. Zero is now.
	Seen int64 `json:"seen,omitempty"`
}

// Removal is a deletion from Chrome's history.
type Removal struct {
	All  bool     `json:"all"`
	URLs []string `json:"urls"`
}

// HistoryState is what the panel shows of the history.
type HistoryState struct {
	// Asked is set once the user has said yes or no to capture.
	Asked         bool     `json:"asked"`
	Capture       bool     `json:"capture"`
	PausedUntil   int64    `json:"pausedUntil"`
	RetentionDays int      `json:"retentionDays"`
	OpenToMCP     bool     `json:"openToMCP"`
	Blocked       []string `json:"blocked"`
	Pages         int      `json:"pages"`
	// Forgotten is how many pages the call removed.
	Forgotten int `json:"forgotten"`
}

// HistoryChange blocks a site, unblocks one, or sets the other fields that it has.
type HistoryChange struct {
	Capture *bool `json:"capture,omitempty"`
	// PauseMinutes is 0 to resume.
	PauseMinutes  *int   `json:"pauseMinutes,omitempty"`
	RetentionDays *int   `json:"retentionDays,omitempty"`
	OpenToMCP     *bool  `json:"openToMCP,omitempty"`
	Block         string `json:"block,omitempty"`
	Unblock       string `json:"unblock,omitempty"`
}

// Forgetting names the pages to delete: those that fit every field that is set.
type Forgetting struct {
	URL   string `json:"url,omitempty"`
	Site  string `json:"site,omitempty"`
	Since int64  `json:"since,omitempty"`
	Until int64  `json:"until,omitempty"`
	All   bool   `json:"all,omitempty"`
}

// HistoryQuery is a search. Its text may name a site and a time in words.
type HistoryQuery struct {
	Text  string `json:"text"`
	Limit int    `json:"limit"`
}

// Passage is a piece of a page that a search found, or that an answer cites.
type Passage struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Text  string `json:"passage"`
	// Link opens the page at the passage. It is empty for what a browser cannot open.
	Link string `json:"link,omitempty"`
	Seen int64  `json:"seen,omitempty"`
}

// HistoryQuestion asks the history or, if Page is set, that page alone.
type HistoryQuestion struct {
	Task       string `json:"task"`
	Text       string `json:"text"`
	Page       *Visit `json:"page,omitempty"`
	NanoWindow int    `json:"nanoWindow"`
}

// CitedAnswer answers a question from passages.
type CitedAnswer struct {
	Found bool `json:"found"`
	// Text cites Sources as [1], [2].
	Text    string    `json:"answer"`
	Sources []Passage `json:"sources"`
	// Model is empty when the sources are only quoted.
	Model string `json:"model,omitempty"`
}

// DroppedFile is a file given to the panel, with its content in base64.
type DroppedFile struct {
	Name string `json:"name"`
	Data string `json:"data"`
}

// ImportPiece is a part of an export, in base64.
type ImportPiece struct {
	// Upload is the same for the pieces of one file.
	Upload string `json:"upload"`
	Data   string `json:"data"`
	Last   bool   `json:"last"`
}
