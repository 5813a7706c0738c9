package protocol

// The methods for playbooks. docs/playbooks.md describes each.
const (
	MethodPlaybooks      Method = "playbook.list"
	MethodPlaybookText   Method = "playbook.text"
	MethodSavePlaybook   Method = "playbook.save"
	MethodDeletePlaybook Method = "playbook.delete"
)

// PlaybookEntry is a saved playbook in a list.
type PlaybookEntry struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Inputs      []PlaybookInput `json:"inputs"`
	Steps       int             `json:"steps"`
	// Problem says why its file cannot be read.
	Problem string `json:"problem,omitempty"`
}

// PlaybookInput is a value that a playbook is run with.
type PlaybookInput struct {
	Name    string `json:"name"`
	Default string `json:"default,omitempty"`
	Secret  bool   `json:"secret,omitempty"`
}

// SavePlaybook keeps a file, or else the run that left a trace under a name. The result is the playbook's name.
type SavePlaybook struct {
	// File is in base64.
	File string `json:"file,omitempty"`
	// Replaces names the playbook that was edited.
	Replaces string `json:"replaces,omitempty"`
	Trace    int64  `json:"trace,omitempty"`
	Name     string `json:"name,omitempty"`
}

// PlaybookJob makes a Run replay a playbook, or record a new one.
type PlaybookJob struct {
	Name   string `json:"name"`
	Record bool   `json:"record,omitempty"`
	// Set holds texts of the form KEY=VALUE.
	Set []string `json:"set,omitempty"`
	// CSV is a file in base64, for one replay a row.
	CSV *string `json:"csv,omitempty"`
	// Retry lists the rows to run although they were, or may have been, submitted.
	Retry string `json:"retry,omitempty"`
}

// RowStatus says what became of a row of a batch.
type RowStatus string

// What becomes of a row. Only a failed row, or one not run, is run again by a resume.
const (
	RowDone    RowStatus = "done"
	RowSkipped RowStatus = "skipped"
	RowFailed  RowStatus = "failed"
	RowUnsure  RowStatus = "unsure"
	RowNotRun  RowStatus = "not_run"
)

// RowResult is the result of a row of a batch.
type RowResult struct {
	// Row counts the rows of data from 1.
	Row    int       `json:"row"`
	Status RowStatus `json:"status"`
	Answer string    `json:"answer"`
}
