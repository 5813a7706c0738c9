package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"errand/internal/protocol"
)

func TestTasksUseTheChosenModel(t *testing.T) {
	files := testModel(t)
	u := newUser(t, "ERRAND_LLAMA_SERVER="+files.Program("llama-server"))
	chrome := u.chrome(t)
	page := openTab(t, chrome, drinks.serve(t))

	t.Run("a GGUF file in the terminal", func(t *testing.T) {
		u.do(t, "Press the Tea button", "--cdp", chrome.Address, "--yes", "--model", files.File(), "--every-step", "--max-steps", "1")
		holds(t, page, "log.length === 1")
	})
	t.Run("thinking is folded in the panel", func(t *testing.T) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case "/v1/models":
				fmt.Fprint(w, `{"data":[{"id":"mock"}]}`)
			case "/v1/chat/completions":
				fmt.Fprintf(w, `data: {"choices":[{"delta":{"reasoning_content":"<b>Hm.","content":%q}}]}`+"\ndata: [DONE]", finished(prompt{}))
			default:
				http.NotFound(w, r)
			}
		}))
		defer server.Close()
		u.model(t, true, "use", server.URL, "--think")
		p := openPanel(t, chrome)
		ended(t, p.do(t, "is it cold?"), protocol.StatusDone)
		contains(t, p.text(t, ".thoughts:not([open]) pre"), "<b>Hm.")
	})
}
