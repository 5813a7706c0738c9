package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"errand/internal/words"
)

const (
	// defaultWindow is assumed of a server that reports none. It is Ollama's and LM Studio's usual one.
	defaultWindow = 4096
	probeLimit    = 5 * time.Second
)

// The servers that are told apart, since each reports its window in its own way.
const (
	llamaServer = "llama-server"
	ollama      = "Ollama"
	lmStudio    = "LM Studio"
	otherServer = "OpenAI-compatible"
)

// Server is a model on an OpenAI-compatible server.
type Server struct {
	client                  *http.Client
	options                 Options
	root, base, kind, model string
	// chatModels are those that the server runs itself, and cloudModels those that it passes on.
	chatModels, cloudModels []string
	// window is 0 until the server has told it.
	window int
}

// Dial checks a server's /v1 address on this machine, and learns its model. "#name" after the address picks among several.
func Dial(ctx context.Context, address string) (*Server, error) {
	return Options{}.Dial(ctx, address)
}

// AtServer reaches a server on this machine once a model is needed.
func AtServer(address string) Opener { return Options{}.AtServer(address) }

// Dial checks a server without making it load a model.
func (o Options) Dial(ctx context.Context, address string) (*Server, error) {
	parsed, err := url.Parse(address)
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Host == "" {
		return nil, fmt.Errorf("%q is not a server's address. It looks like http://127.0.0.1:8080/v1", address)
	}
	if host := parsed.Hostname(); !o.permits(host) {
		return nil, fmt.Errorf("%s is not this machine, and pages would be sent to it. Use a server on localhost, or allow it in Settings or with `errand model use ADDRESS --remote`", host)
	}
	root := parsed.Scheme + "://" + parsed.Host
	s := &Server{client: tcpClient, options: o, root: root, base: root + cmp.Or(strings.TrimRight(parsed.Path, "/"), "/v1"), model: parsed.Fragment}
	if err := s.probe(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// AtServer also has the server load the model, since Ollama and LM Studio tell the true window only then.
func (o Options) AtServer(address string) Opener {
	return func(ctx context.Context) (Model, error) {
		s, err := o.Dial(ctx, address)
		switch {
		case err != nil:
			return nil, err
		case s.kind == ollama:
			err = s.loadOnOllama(ctx)
		case s.kind == lmStudio && s.window == 0:
			err = s.loadOnLMStudio(ctx)
		}
		return s, err
	}
}

func (o Options) permits(host string) bool {
	return isLocal(host) || host != "" && strings.EqualFold(host, o.RemoteHost)
}

func isLocal(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func (s *Server) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	var listed struct {
		Data []struct {
			ID string
			// Window is given by vLLM and its like.
			Window int `json:"max_model_len"`
		}
		Error json.RawMessage
	}
	if err := s.get(ctx, s.base+"/models", &listed); err != nil {
		return err
	}
	// LM Studio answers a wrong path with status 200.
	if listed.Data == nil && listed.Error != nil {
		return s.refusal("with an error", string(listed.Error))
	}
	s.kind = otherServer
	loaded := s.identify(ctx)
	for _, m := range listed.Data {
		if !s.isCloud(m.ID) && !strings.Contains(strings.ToLower(m.ID), "embed") {
			s.chatModels = append(s.chatModels, m.ID)
		}
	}
	// A model that is in memory already is the one that the user means.
	if at := slices.IndexFunc(s.chatModels, func(name string) bool { return loaded[name] > 0 }); len(s.chatModels) > 0 {
		s.model = cmp.Or(s.model, s.chatModels[max(at, 0)])
	}
	if s.isCloud(s.model) {
		return fmt.Errorf("%s is a cloud model, to which Ollama would pass your pages on. Choose one that runs on this machine", s.model)
	}
	isListed := false
	for _, m := range listed.Data {
		if s.isModel(m.ID) {
			isListed, s.window = true, cmp.Or(s.window, loaded[m.ID], m.Window)
		}
	}
	// llama-server answers with its one model, whatever the name.
	if s.model == "" || !isListed && (s.kind == ollama || s.kind == lmStudio) {
		return fmt.Errorf("the server at %s has no such chat model that runs on this machine. Load one there first", s.base)
	}
	return nil
}

// identify knows each kind of server by a page that only it has. It returns the windows of the models in memory.
func (s *Server) identify(ctx context.Context) (loaded map[string]int) {
	var props struct {
		Settings struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	if s.get(ctx, s.root+"/props", &props) == nil && props.Settings.Window > 0 {
		s.kind, s.window = llamaServer, props.Settings.Window
	} else if loaded = s.loadedOnLMStudio(ctx); loaded != nil {
		s.kind = lmStudio
	} else if s.readOllamaTags(ctx) {
		s.kind, loaded = ollama, s.loadedOnOllama(ctx)
	}
	return loaded
}

// isModel allows for the tag that Ollama adds to a bare name.
func (s *Server) isModel(listed string) bool {
	return strings.EqualFold(listed, s.model) || strings.EqualFold(listed, s.model+":latest")
}

// Name implements Model.
func (s *Server) Name() string { return words.Clip(path.Base(s.model), 40) }

// Kind is the server's product name.
func (s *Server) Kind() string { return s.kind }

func (s *Server) wholeWindow() int { return cmp.Or(s.window, defaultWindow) }

func (s *Server) thinkTokens() int { return s.options.thinkTokens(s.wholeWindow()) }

// Window implements Model.
func (s *Server) Window() int { return s.wholeWindow() - s.thinkTokens() }
