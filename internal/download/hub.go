package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
)

const (
	hashHeader   = "X-Linked-Etag"
	maxRedirects = 10
)

var sha256Text = regexp.MustCompile(`\b[0-9a-f]{64}\b`)

// hubClient follows a renamed repository, and stops at the answer that describes the file.
var hubClient = &http.Client{Timeout: stallLimit, CheckRedirect: func(next *http.Request, before []*http.Request) error {
	if next.Response.Header.Get(hashHeader) != "" || len(before) >= maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}}

// HubURL is the address of a file on Hugging Face, or on the mirror that HF_ENDPOINT names.
func HubURL(repository, revision, name string) string {
	hub := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	return strings.Join([]string{hub, repository, "resolve", revision, name}, "/")
}

// FromHub asks for a file's size and hash as they are today, for repositories whose files are replaced over time.
func FromHub(ctx context.Context, repository, name, path string) (File, error) {
	address := HubURL(repository, "main", name)
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, address, nil)
	if err != nil {
		return File{}, err
	}
	response, err := hubClient.Do(request)
	if err != nil {
		return File{}, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return File{}, fmt.Errorf("%s answered %s", address, response.Status)
	}
	header := func(names ...string) string {
		return cmp.Or(response.Header.Get(names[0]), response.Header.Get(names[1]))
	}
	file := File{Path: path, SHA256: sha256Text.FindString(header(hashHeader, "Etag"))}
	file.URL = HubURL(repository, cmp.Or(response.Header.Get("X-Repo-Commit"), "main"), name)
	if file.Size, _ = strconv.ParseInt(header("X-Linked-Size", "Content-Length"), 10, 64); file.Size <= 0 || file.SHA256 == "" {
		return File{}, errors.New(address + " gave no size and SHA-256 to verify the file against")
	}
	return file, nil
}
