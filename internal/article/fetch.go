package article

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"path"
	"time"
)

const fetchLimit = 2 * time.Minute

var mediaTypes = map[string]string{
	"application/pdf": ".pdf", "text/html": ".html", "application/xhtml+xml": ".html", "text/markdown": ".md", "application/json": ".json",
}

// Fetch reads the page or file at a web address as its server sends it, with no cookies and no scripts run.
func Fetch(ctx context.Context, address string) (Article, error) {
	read, err := fetch(ctx, address)
	if err != nil {
		return Article{}, refusal(address, err)
	}
	return read, nil
}

func fetch(ctx context.Context, address string) (Article, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return Article{}, errors.New("it is not a web address")
	}
	response, err := (&http.Client{Timeout: fetchLimit}).Do(request)
	if err != nil {
		return Article{}, errors.Unwrap(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return Article{}, fmt.Errorf("the server answered %s", response.Status)
	}
	contentType, name := response.Header.Get("Content-Type"), path.Base(response.Request.URL.Path)
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	kind := cmp.Or(mediaTypes[mediaType], name)
	if mediaType == "text/plain" && !Supported(kind) {
		kind = ".txt"
	}
	f, err := formatOf(kind, response.ContentLength)
	if err != nil {
		return Article{}, err
	}
	read, err := f.take(response.Body, parameters["charset"])
	read.Title = cmp.Or(read.Title, oneLine(name))
	return read, err
}
