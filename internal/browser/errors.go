package browser

import (
	"errors"
	"strings"

	"github.com/chromedp/chromedp"
)

// Errors that name their cause and fix for the user.
var (
	ErrRestricted = errors.New("Chrome lets no extension work on this page (chrome:// pages, the New Tab page, the Web Store). Go to a web page, or start with `open` and an address")
	ErrFileAccess = errors.New("Errand may not work on local files. Turn on \"Allow access to file URLs\" for it at chrome://extensions")
	ErrClosed     = errors.New("the tab was closed. Open the page again and repeat the task")
	ErrBusy       = errors.New("another task is working in this tab. Stop it or wait for it, then try again")
	ErrCancelled  = errors.New("debugging was cancelled from the browser's bar")
	ErrFrozen     = errors.New("the page does not answer. Close any dialog that it shows, or reload it")
	ErrCrashed    = errors.New("the tab crashed. Reload it and repeat the task")
	ErrLost       = errors.New("the connection to the browser was lost. Check that it is running, and try again")
	// ErrNavigated means that the document went away during a call.
	ErrNavigated = errors.New("the page changed while Errand was reading it. Try again")

	errForeignFrame = errors.New("another extension's frame blocks the debugger")
)

// causes maps Chrome's wording to our errors. The first match wins.
var causes = []struct {
	wording string
	err     error
}{
	{"URL of different extension", errForeignFrame},
	{"file://", ErrFileAccess},
	{"local file", ErrFileAccess},
	{"Cannot access", ErrRestricted},
	{"cannot be scripted", ErrRestricted},
	{"Cannot attach to this target", ErrRestricted},
	{"already attached", ErrBusy},
	{"No tab with", ErrClosed},
	{"No target with", ErrClosed},
	{"Session with given id not found", ErrClosed},
	{"not attached", ErrClosed},
	{"Detached while handling", ErrClosed},
	{"lost the connection", ErrLost},
	{"Cannot find context", ErrNavigated},
	{"Could not find object", ErrNavigated},
	{"context was destroyed", ErrNavigated},
	{"navigated or closed", ErrNavigated},
	{"does not belong to the document", ErrNavigated},
	{"No node with given id", ErrNavigated},
	{"No frame", ErrNavigated},
	{"Frame with ID", ErrNavigated},
	{"Not attached to an active page", ErrNavigated},
}

func explain(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, chromedp.ErrTargetDetached) {
		return ErrClosed
	}
	for _, cause := range causes {
		if strings.Contains(err.Error(), cause.wording) {
			return cause.err
		}
	}
	return err
}
