package article

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"
)

func tags(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

var (
	headings = tags("h1 h2 h3 h4 h5 h6")
	blocks   = tags("address article aside blockquote caption details div dl fieldset figcaption figure footer form header hr legend main nav ol p pre section summary table ul")
	lines    = tags("li tr dt dd")
	// Fields are here because what a person has typed or chosen is never kept.
	unread = tags("head title script style noscript template svg canvas iframe object input textarea select datalist")
	hiding = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)
)

func isUnread(n *html.Node) bool {
	if unread[n.Data] {
		return true
	}
	for _, a := range n.Attr {
		if a.Key == "hidden" && a.Val != "until-found" || a.Key == "contenteditable" && a.Val != "false" || a.Key == "style" && hiding.MatchString(a.Val) {
			return true
		}
	}
	return false
}

type renderer struct {
	writer
	pending strings.Builder
	skip    func(*html.Node) bool
	// preformatted and inHeading count the enclosing elements of those kinds.
	preformatted, inHeading int
	lineIsOpen              bool
}

// render writes the text under root, without the elements that skip names.
func render(root *html.Node, skip func(*html.Node) bool) *writer {
	r := &renderer{skip: skip}
	r.children(root)
	r.flush()
	return &r.writer
}

func (r *renderer) flush() {
	if r.inHeading > 0 {
		r.pending.WriteByte(' ')
		return
	}
	r.paragraphs(r.pending.String())
	r.pending.Reset()
}

func (r *renderer) endLine() {
	if r.lineIsOpen {
		r.pending.WriteByte('\n')
	}
	r.lineIsOpen = false
}

func (r *renderer) children(n *html.Node) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode && r.preformatted > 0:
			r.pending.WriteString(child.Data)
		case child.Type == html.TextNode:
			r.pending.WriteString(strings.ReplaceAll(child.Data, "\n", " "))
			r.lineIsOpen = r.lineIsOpen || strings.TrimSpace(child.Data) != ""
		case child.Type == html.ElementNode && !isUnread(child) && (r.skip == nil || !r.skip(child)):
			r.element(child)
		}
	}
}

func (r *renderer) element(n *html.Node) {
	switch {
	case headings[n.Data] && r.inHeading == 0:
		r.flush()
		r.inHeading++
		r.children(n)
		r.inHeading--
		r.heading(r.pending.String())
		r.pending.Reset()
	case blocks[n.Data]:
		r.flush()
		if n.Data == "pre" {
			r.preformatted++
			defer func() { r.preformatted-- }()
		}
		r.children(n)
		r.flush()
	case lines[n.Data]:
		r.endLine()
		r.children(n)
		r.endLine()
	case n.Data == "br":
		r.pending.WriteByte('\n')
		r.lineIsOpen = false
	case n.Data == "td" || n.Data == "th" || n.Data == "button":
		r.pending.WriteByte(' ')
		r.children(n)
		r.pending.WriteByte(' ')
	default:
		r.children(n)
		if contact := contactOf(n); contact != "" && !shows(dom.TextContent(n), contact) {
			r.pending.WriteString(" (" + contact + ")")
		}
	}
}

// contactOf gives the mail address or phone number that a link leads to.
func contactOf(n *html.Node) string {
	if n.Data != "a" {
		return ""
	}
	scheme, rest, _ := strings.Cut(strings.TrimSpace(dom.GetAttribute(n, "href")), ":")
	rest, _, _ = strings.Cut(rest, "?")
	contact, _ := url.PathUnescape(strings.TrimLeft(rest, "/"))
	if strings.EqualFold(scheme, "mailto") && strings.Contains(contact, "@") || strings.EqualFold(scheme, "tel") {
		return oneLine(contact)
	}
	return ""
}

var separators = strings.NewReplacer(" ", "", "\u00a0", "", "-", "", "(", "", ")", "", ".", "")

func compact(text string) string { return separators.Replace(strings.ToLower(text)) }

func shows(text, contact string) bool { return strings.Contains(compact(text), compact(contact)) }
