package page

import (
	"errand/internal/browser"
	"errand/internal/protocol"
)

// Frames returns the child frames that show anything, by their documents.
func (s *Snapshot) Frames() map[string]*browser.Frame {
	frames := map[string]*browser.Frame{}
	for _, e := range s.Elements {
		if e.frame != nil {
			frames[e.document] = e.frame
		}
	}
	return frames
}

// InScan returns a node of a scan that the page script took by itself, or nil. It can be described, and not acted on.
func InScan(scan *protocol.Scan, node int) (found *Element) {
	snapshot, scopes := &Snapshot{URL: scan.URL, Title: scan.Title}, make([]Scope, len(scan.Scopes))
	for i, scope := range scan.Scopes[1:] {
		scopes[i+1] = Scope{scope, &scopes[scope.Parent]}
	}
	for _, item := range scan.Items {
		if item.Role == "frame" {
			continue
		}
		e := &Element{Item: item, Index: len(snapshot.Elements), In: &scopes[item.Scope], Origin: scan.URL, ofSnapshot: snapshot}
		if snapshot.Elements = append(snapshot.Elements, e); item.Node == node {
			found = e
		}
	}
	snapshot.markSteppers()
	snapshot.labelFields()
	return found
}
