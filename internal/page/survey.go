package page

import (
	"context"

	"errand/internal/protocol"
)

// Document differs between the frames of a snapshot.
func (e *Element) Document() string { return e.document }

// Survey looks closer at elements of the last snapshot, which must all be of one document.
func (p *Page) Survey(ctx context.Context, elements []*Element) (facts []protocol.FieldFacts, err error) {
	request := protocol.Survey{Document: elements[0].document}
	for _, e := range elements {
		request.Nodes = append(request.Nodes, e.Node)
	}
	err = p.Tab.Call(ctx, elements[0].frame, "scan", request, &facts)
	return facts, err
}

// Assignment is a field's text, a list's option by its index, or 1 or 0 for a radio button.
type Assignment struct {
	*Element
	Text   string
	Number int
}

// AssignAll sets native fields of one document in one call. It checks nothing: the caller reads them back.
func (p *Page) AssignAll(ctx context.Context, assignments []Assignment) error {
	if len(assignments) == 0 {
		return nil
	}
	var request protocol.Assignments
	for _, a := range assignments {
		request.Fields = append(request.Fields, protocol.Target{Document: a.document, Node: a.Node, Text: a.Text, Number: float64(a.Number)})
	}
	_, err := p.callUnlessLeaving(ctx, p.Tab.Counts(), assignments[0].frame, "assign", request, nil)
	return err
}
