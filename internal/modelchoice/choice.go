// Package modelchoice keeps the user's choice of chat model, and turns it into a model.
package modelchoice

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"errand/internal/catalogue"
	"errand/internal/home"
	"errand/internal/model"
	"errand/internal/protocol"
	"errand/internal/store"
)

const choiceFile = "model.json"

// Load returns the stored choice, which is empty at first.
func Load() (choice protocol.ModelChoice, err error) {
	dir, err := home.Data()
	if err != nil {
		return choice, err
	}
	path := filepath.Join(dir, choiceFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return choice, nil
	} else if err == nil {
		err = json.Unmarshal(content, &choice)
	}
	if err != nil {
		return protocol.ModelChoice{}, fmt.Errorf("%s cannot be read (%w). Choose a model again, in Settings or with `errand model use`", path, err)
	}
	return choice, nil
}

// save replaces the file in one step, since the host can be killed at any time.
func save(choice protocol.ModelChoice) error {
	dir, err := home.Data()
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, choiceFile+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(json.NewEncoder(file).Encode(choice), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(dir, choiceFile))
}

func isServer(name string) bool { return strings.Contains(name, "://") }

func isWeights(name string) bool {
	return name != "" && name != protocol.ModelNone && name != protocol.ModelNano && !isServer(name)
}

// Use checks a choice and stores it. A server's address goes into the settings.
func Use(ctx context.Context, s *store.Store, choice protocol.ModelChoice) error {
	switch choice.Model = strings.TrimSpace(choice.Model); {
	case isServer(choice.Model):
		if _, err := (model.Options{RemoteHost: choice.RemoteHost}).Dial(ctx, choice.Model); err != nil {
			return err
		}
		settings, err := s.Settings(ctx)
		if err != nil {
			return err
		}
		settings.Server, choice.Model = choice.Model, ""
		if err := s.SetSettings(ctx, settings); err != nil {
			return err
		}
	case isWeights(choice.Model):
		w, err := locate(choice.Model)
		if err == nil && !isNative(choice) {
			err = w.checkFitsBrowser()
		}
		if err != nil {
			return err
		}
		choice.Model = w.name
	}
	go unload()
	return save(choice)
}

// Remove deletes a catalogue model. If it was the chosen one, the choice goes back to the default.
func Remove(name string) (catalogue.Entry, error) {
	entry, err := catalogue.Named(name)
	if err == nil {
		err = entry.Remove()
	}
	if choice, _ := Load(); err == nil && choice.Model == entry.Name {
		choice.Model = ""
		go unload()
		err = save(choice)
	}
	return entry, err
}

// Describe returns the catalogue and the choice, for a picker.
func Describe(settings protocol.Settings) (models protocol.Models, err error) {
	if models.Choice, err = Load(); err != nil {
		models.Problem = err.Error()
	}
	name := models.Choice.Model
	models.HasLlamaCpp = isNative(protocol.ModelChoice{})
	if isWeights(name) {
		models.Label = titleOf(name)
	} else if name == "" && settings.Server != "" {
		models.Label = "your server"
	}
	entries, err := catalogue.List(isNative(models.Choice))
	for _, entry := range entries {
		if entry.InUse = entry.Name == name; entry.InUse {
			models.Label = entry.Title
		}
		models.Catalogue = append(models.Catalogue, entry.CatalogueModel)
	}
	return models, err
}
