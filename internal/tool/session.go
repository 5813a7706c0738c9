// Package tool carries out steps. Every front end goes through its Session, and so through the same guards and checks.
package tool

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"errand/internal/browser"
	"errand/internal/embed"
	"errand/internal/find"
	"errand/internal/form"
	"errand/internal/guard"
	"errand/internal/page"
	"errand/internal/words"
)

// Session is a task's hold on a tab and on the tabs which that one opens.
type Session struct {
	Browser *browser.Browser
	// TabID is the tab to begin in. Empty means the browser's current one.
	TabID    string
	Embedder *embed.Embedder
	Guard    *guard.Guard
	// ForClient is set in an MCP session, to which the profile is closed until the user opens it.
	ForClient bool
	// Clarify is form.Filler's, and may be nil.
	Clarify func(ctx context.Context, labels, kinds []string) ([]string, error)
	// Filled is the report of the session's last fill or preview, or nil.
	Filled *form.Report

	refs    page.Refs
	pages   []*page.Page
	current *page.Page
	index   *find.Index
	// told is the page as the caller last heard of it.
	told *page.Snapshot
	// unreported is set when the last step was an action whose later effects were not waited for.
	unreported bool

	mu sync.Mutex
	// asking is the context of the step under way, in which a dialog is put to the user.
	asking  context.Context
	notes   []string
	refusal error
}

// Current attaches on first need, and returns the tab that the session works in.
func (s *Session) Current(ctx context.Context) (*page.Page, error) {
	if s.current != nil {
		return s.current, nil
	}
	var err error
	if s.TabID == "" {
		if s.TabID, err = s.Browser.CurrentTab(ctx); err != nil {
			return nil, err
		}
	}
	s.current, err = s.attach(ctx, s.TabID)
	return s.current, err
}

func (s *Session) attach(ctx context.Context, id string) (*page.Page, error) {
	tab, err := s.Browser.Attach(ctx, id, s.onDialog)
	if err != nil {
		return nil, err
	}
	attached := page.New(tab, &s.refs)
	s.pages = append(s.pages, attached)
	return attached, nil
}

// Rebind moves the session to a new connection, and to whichever tab is current there. Element numbers keep their meaning.
func (s *Session) Rebind(b *browser.Browser) {
	s.Browser, s.TabID, s.pages, s.current = b, "", nil, nil
}

// See looks at the current tab afresh.
func (s *Session) See(ctx context.Context) (*find.Index, error) {
	if _, err := s.snapshot(ctx); err != nil {
		return nil, err
	}
	return s.indexed(s.current.Last), nil
}

func (s *Session) snapshot(ctx context.Context) (*page.Snapshot, error) {
	current, err := s.Current(ctx)
	if err != nil {
		return nil, err
	}
	snapshot, err := current.Snapshot(ctx)
	// A sign-in pop-up closes itself, and the work goes on in its opener.
	if errors.Is(err, browser.ErrClosed) && current != s.pages[0] {
		s.drop(current)
		s.note("The tab closed. Back in the one before.")
		return s.snapshot(ctx)
	}
	if err != nil {
		return nil, err
	}
	s.Guard.See(snapshot)
	return snapshot, nil
}

func (s *Session) indexed(snapshot *page.Snapshot) *find.Index {
	if s.index == nil || s.index.Snapshot != snapshot {
		s.index = find.NewIndex(snapshot, s.Embedder)
	}
	return s.index
}

func (s *Session) onDialog(open context.Context, dialog browser.Dialog) bool {
	s.mu.Lock()
	asking := s.asking
	s.mu.Unlock()
	// Between steps, a dialog is most likely the user's own doing, and is left for them in a browser that they can see.
	if asking == nil && s.Browser.IsUsersOwn() {
		<-open.Done()
		return false
	}
	if asking == nil {
		asking = open
	}
	ctx, cancel := context.WithCancel(asking)
	defer cancel()
	defer context.AfterFunc(open, cancel)()
	err := s.Guard.Dialog(ctx, dialog)
	s.mu.Lock()
	defer s.mu.Unlock()
	answer := "accepted"
	if open.Err() != nil {
		answer = "answered in the page"
	} else if err != nil {
		answer, s.refusal = "dismissed", err
	}
	s.notes = append(s.notes, fmt.Sprintf("The page showed a dialog (%s), which was %s: %q", dialog.Kind, answer, words.Clip(dialog.Message, 300)))
	return err == nil
}

func (s *Session) note(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// during marks a step as under way. Its end returns what was noted, and the refusal of a dialog if there was one.
func (s *Session) during(ctx context.Context) (end func() (notes string, refusal error)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asking, s.refusal = ctx, nil
	return func() (string, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		notes := strings.Join(s.notes, "\n")
		s.asking, s.notes = nil, nil
		return notes, s.refusal
	}
}

// Latest is the current tab as it was last seen. It is empty before the first look.
func (s *Session) Latest() *page.Snapshot {
	if s.current == nil || s.current.Last == nil {
		return &page.Snapshot{}
	}
	return s.current.Last
}

// Warm injects the page script and runs it once, so that the next step finds it compiled.
// The function that it returns waits for the next page.
func (s *Session) Warm(ctx context.Context) (next func(context.Context), err error) {
	current, err := s.Current(ctx)
	if err != nil {
		return nil, err
	}
	since := current.Tab.Counts()
	// A page that cannot be read now is the next step's to report.
	_, _ = s.See(ctx)
	return func(ctx context.Context) {
		current.Tab.AwaitNavigation(ctx, since)
		_ = current.Tab.AwaitLoad(ctx)
	}, current.Tab.Ended()
}
