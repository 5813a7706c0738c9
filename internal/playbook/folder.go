package playbook

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"errand/internal/guard"
	"errand/internal/home"
	"errand/internal/protocol"
	"errand/internal/step"
	"errand/internal/words"
)

// Folder holds the user's own playbooks, a YAML file each.
type Folder string

// Saved returns the folder of playbooks in the data folder.
func Saved() (Folder, error) {
	dir, err := home.Data()
	return Folder(filepath.Join(dir, "playbooks")), err
}

// CheckName says why a text cannot name a playbook.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("%q cannot name a playbook: a name %s", name, nameRule)
	}
	return nil
}

// path is in lower case, so that names mean the same on every file system.
func (f Folder) path(name string) string {
	return filepath.Join(string(f), strings.ToLower(name)+".yaml")
}

// ReadFile reads a playbook's file, and no more of it than one may have.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxSize+1))
}

// Text returns a playbook's file as it was saved.
func (f Folder) Text(name string) ([]byte, error) {
	if !f.Has(name) {
		return nil, fmt.Errorf("there is no playbook %q: `errand playbook list` shows those that are saved", name)
	}
	return ReadFile(f.path(name))
}

// Has reports whether a playbook is saved under a name.
func (f Folder) Has(name string) bool {
	_, err := os.Stat(f.path(name))
	return CheckName(name) == nil && err == nil
}

// Load reads a saved playbook.
func (f Folder) Load(name string) (*Playbook, error) {
	text, err := f.Text(name)
	if err != nil {
		return nil, err
	}
	p, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s, %w", f.path(name), err)
	}
	return p, nil
}

// List returns the playbooks that can be read, and an entry for every file.
func (f Folder) List() (library Library, entries []protocol.PlaybookEntry, err error) {
	files, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	entries = []protocol.PlaybookEntry{}
	for _, file := range files {
		name, isYAML := strings.CutSuffix(file.Name(), ".yaml")
		if !isYAML || !f.Has(name) {
			continue
		}
		entry := protocol.PlaybookEntry{Name: name, Inputs: []protocol.PlaybookInput{}}
		if p, err := f.Load(name); err != nil {
			entry.Problem = err.Error()
		} else {
			library, entry.Description, entry.Steps = append(library, p), p.Description, len(p.Steps)
			for _, input := range p.Inputs {
				entry.Inputs = append(entry.Inputs, protocol.PlaybookInput{Name: input, Default: p.Defaults[input], Secret: p.IsSecret(input)})
			}
		}
		entries = append(entries, entry)
	}
	return library, entries, err
}

// Free says why a new playbook cannot have a name.
func (f Folder) Free(name string) error {
	if f.Has(name) {
		return fmt.Errorf("there is a playbook %s already. Choose another name, or delete that one", name)
	}
	return CheckName(name)
}

// Save checks a playbook and keeps its text as it is. replaces names the one that it may take the place of, or is "*" for any.
func (f Folder) Save(text []byte, replaces string) (*Playbook, error) {
	p, err := Parse(text)
	if err != nil {
		return nil, err
	}
	isInPlace := replaces == "*" || strings.EqualFold(replaces, p.Name)
	if err = p.holdsNoSecret(); err == nil && !isInPlace {
		err = f.Free(p.Name)
	}
	if err = cmp.Or(err, os.MkdirAll(string(f), 0o700)); err != nil {
		return nil, err
	}
	// Windows editors write UTF-16, and what is shown and edited later is UTF-8.
	decoded := transform.NewReader(bytes.NewReader(text), unicode.BOMOverride(transform.Nop))
	if err := atomic.WriteFile(f.path(p.Name), decoded); err != nil || isInPlace || !f.Has(replaces) {
		return p, err
	}
	return p, f.Delete(replaces)
}

func (p *Playbook) holdsNoSecret() error {
	for name, value := range p.Defaults {
		if p.IsSecret(name) && value != "" {
			return fmt.Errorf("%s is a secret, and secrets are never stored. Remove it from `defaults`", name)
		}
	}
	for _, line := range p.Steps {
		s := line.command
		typed := expand(s.Value, func(string) string { return "" })
		var found guard.Secrets
		DetectCards(&found, typed)
		isSecretField := p.Targets[s.Target.Words].Type == "secret" || words.Class("secret").Occurs(words.Split(s.Target.Words))
		if s.Action == step.Type && typed != "" && (isSecretField || found.Hide(typed) != typed) {
			return fmt.Errorf("line %d: this step holds a password or card number, and those are never stored. Type an input, such as \"{password}\"", line.number)
		}
	}
	return nil
}

// Delete removes a playbook.
func (f Folder) Delete(name string) error {
	if _, err := f.Text(name); err != nil {
		return err
	}
	return os.Remove(f.path(name))
}
