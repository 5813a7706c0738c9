package model

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"

	"errand/internal/protocol"
)

// usualPorts are llama-server's two, Ollama's and LM Studio's.
var usualPorts = []string{"8080", "9931", "11434", "1234"}

// Find lists the chat models of the servers on a host, which is this machine if it is empty. It sends no prompt.
func Find(ctx context.Context, host string) ([]protocol.FoundModel, error) {
	addresses, err := placesOn(host)
	if err != nil {
		return nil, err
	}
	found, failures := make([][]protocol.FoundModel, len(addresses)), make([]error, len(addresses))
	var probes sync.WaitGroup
	for i, address := range addresses {
		probes.Go(func() { found[i], failures[i] = modelsAt(ctx, address) })
	}
	probes.Wait()
	if all := slices.Concat(found...); len(all) > 0 {
		return all, nil
	}
	if len(addresses) == 1 {
		return nil, failures[0]
	}
	return nil, fmt.Errorf("no server with a chat model answers on %s at ports %s. Start llama-server, Ollama or LM Studio and load a model, or name the port as HOST:PORT",
		addresses[0].Hostname(), strings.Join(usualPorts, ", "))
}

func placesOn(host string) (addresses []url.URL, err error) {
	text := cmp.Or(strings.TrimSpace(host), "127.0.0.1")
	if ip := net.ParseIP(text); ip != nil && ip.To4() == nil {
		text = "[" + text + "]"
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" {
		return nil, fmt.Errorf("%q is not a host. It looks like 127.0.0.1 or localhost:8080", host)
	}
	ports := usualPorts
	if parsed.Port() != "" {
		ports = []string{parsed.Port()}
	}
	for _, port := range ports {
		addresses = append(addresses, url.URL{Scheme: parsed.Scheme, Host: net.JoinHostPort(parsed.Hostname(), port), Path: "/v1"})
	}
	return addresses, nil
}

func modelsAt(ctx context.Context, address url.URL) (found []protocol.FoundModel, err error) {
	s, err := Options{RemoteHost: address.Hostname()}.Dial(ctx, address.String())
	if err != nil {
		return nil, err
	}
	for _, name := range s.chatModels {
		// llama-server's one model may be another next time.
		if s.model = name; s.kind != llamaServer {
			address.Fragment = name
		}
		found = append(found, protocol.FoundModel{Server: s.kind, Name: s.Name(), Address: address.String()})
	}
	return found, nil
}
