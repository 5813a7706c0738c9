package article

import (
	"cmp"
	"fmt"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/go-shiori/dom"
	"golang.org/x/net/html"
)

const (
	// Past maxScoredElements a page is a listing or a whole book, and scoring it would take seconds.
	maxScoredElements = 30_000
	maxContacts       = 20
	minArticleBytes   = 250
)

func parse(source string) (*html.Node, error) {
	document, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return nil, fmt.Errorf("its markup is broken (%w)", err)
	}
	return document, nil
}

// FromHTML gives a page's article or, if it is not one, its main text. Mail and phone links are kept wherever they are.
func FromHTML(source string) (Article, error) {
	document, err := parse(source)
	if err != nil {
		return Article{}, err
	}
	page := survey(document)
	text := render(cmp.Or(page.main, document), isFurniture)
	if text.Len() == 0 {
		text = render(document, nil)
	}
	title := cmp.Or(page.title, text.firstHeading)
	if page.elements <= maxScoredElements {
		parser := readability.NewParser()
		isProse := parser.CheckDocument(document)
		if found, err := parser.ParseAndMutate(document, nil); err == nil && found.Node != nil {
			title = cmp.Or(oneLine(found.Title()), title)
			_, undated := found.PublishedTime()
			body := render(found.Node, nil)
			isDeclared := page.saysArticle || undated == nil || isProse && found.Byline() != ""
			// On a shop's or a directory's page, the best block of prose is only a part of what was read.
			if body.Len() >= minArticleBytes && (isDeclared || isProse && 2*body.Len() >= text.Len()) {
				text = body
			}
		}
	}
	addContacts(text, page.contacts)
	return Article{Title: title, Text: text.String()}, nil
}

type facts struct {
	title       string
	main        *html.Node
	saysArticle bool
	elements    int
	contacts    []string
}

// survey also takes out editors, since go-readability would drop the attribute that marks them.
func survey(document *html.Node) (page facts) {
	var editors []*html.Node
	for n := range document.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		page.elements++
		switch {
		case n.Data == "title" && n.Namespace == "" && page.title == "":
			page.title = oneLine(dom.TextContent(n))
		case n.Data == "meta" && dom.GetAttribute(n, "property") == "og:type":
			page.saysArticle = strings.EqualFold(dom.GetAttribute(n, "content"), "article")
		case page.main == nil && (n.Data == "main" || dom.GetAttribute(n, "role") == "main") && !isUnread(n):
			page.main = n
		case dom.HasAttribute(n, "contenteditable") && isUnread(n):
			editors = append(editors, n)
		}
	}
	for _, editor := range editors {
		editor.Parent.RemoveChild(editor)
	}
	for n := range document.Descendants() {
		if contact := contactOf(n); contact != "" && len(page.contacts) < maxContacts {
			page.contacts = append(page.contacts, contact)
		}
	}
	return page
}

var (
	furnitureTags  = tags("nav aside dialog")
	furnitureRoles = tags("navigation banner contentinfo complementary search dialog alertdialog menu menubar")
	sections       = tags("article section main li")
)

// isFurniture tells what a site repeats around each of its pages.
func isFurniture(n *html.Node) bool {
	if n.Data != "header" && n.Data != "footer" {
		return furnitureTags[n.Data] || furnitureRoles[dom.GetAttribute(n, "role")]
	}
	for ancestor := range n.Ancestors() {
		if sections[ancestor.Data] {
			return false
		}
	}
	return true
}

func addContacts(text *writer, contacts []string) {
	if len(contacts) == 0 {
		return
	}
	var missing []string
	shown := compact(text.String())
	for _, contact := range contacts {
		if !strings.Contains(shown, compact(contact)) && !shows(strings.Join(missing, ","), contact) {
			missing = append(missing, contact)
		}
	}
	if len(missing) > 0 {
		text.paragraphs("Contact: " + strings.Join(missing, ", "))
	}
}
