package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/chromedp/remote"
)

// Connect attaches to a browser that was started with --remote-debugging-port.
func Connect(ctx context.Context, address string) (*Browser, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	address = strings.TrimRight(address, "/")
	var version struct{ WebSocketDebuggerURL string }
	if err := getJSON(ctx, address+"/json/version", &version); err != nil {
		return nil, fmt.Errorf("no browser answers at %s (%w). Start one with --remote-debugging-port and its own --user-data-dir", address, err)
	}
	socket, err := remote.DialContext(ctx, version.WebSocketDebuggerURL)
	if err != nil {
		return nil, fmt.Errorf("the browser at %s refused the connection: %w", address, err)
	}
	b, err := over(socket)
	if err != nil {
		return nil, err
	}
	b.current = func(ctx context.Context) (string, error) {
		// Chrome lists the most recently active first.
		var targets []struct{ ID, Type, URL string }
		if err := getJSON(ctx, address+"/json/list", &targets); err != nil {
			return "", ErrLost
		}
		for _, target := range targets {
			if target.Type == "page" && !strings.HasPrefix(target.URL, "chrome-extension:") && !strings.HasPrefix(target.URL, "devtools:") {
				return target.ID, nil
			}
		}
		return "", errors.New("the browser has no open tab. Open one and try again")
	}
	return b, nil
}

func getJSON(ctx context.Context, address string, into any) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(response.Body).Decode(into)
}
