// Package catalogue lists the GGUF models that Errand offers, and keeps their files.
package catalogue

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"

	"errand/internal/download"
	"errand/internal/home"
	"errand/internal/model"
	"errand/internal/protocol"
)

const (
	// bufferBytes allows for the cache of a full window, and llama.cpp's working memory.
	bufferBytes = 700e6
	// ampleMemory is what a machine that is sold with 16 GB reports at least.
	ampleMemory = 15e9
	// progressSteps keeps a fast download from flooding the panel.
	progressSteps = 500
	apache, lfm   = "Apache 2.0", "LFM Open License"
)

// Sizes are those last published. A download goes by what the hub says then.
var models = []protocol.CatalogueModel{
	{Name: "lfm2.5-350m", Title: "LFM2.5 350M", Repository: "LiquidAI/LFM2.5-350M-GGUF", File: "LFM2.5-350M-Q4_K_M.gguf", Size: 229_312_224, Licence: lfm, CallsTools: true},
	{Name: "minicpm5-1b", Title: "MiniCPM5 1B", Repository: "openbmb/MiniCPM5-1B-GGUF", File: "MiniCPM5-1B-Q4_K_M.gguf", Size: 688_065_920, Licence: apache, Reasons: true, CallsTools: true},
	{Name: "lfm2.5-1.2b", Title: "LFM2.5 1.2B", Repository: "LiquidAI/LFM2.5-1.2B-Instruct-GGUF", File: "LFM2.5-1.2B-Instruct-Q4_K_M.gguf", Size: 730_895_168, Licence: lfm, CallsTools: true},
	{Name: "qwen3.5-2b", Title: "Qwen3.5 2B", Repository: "unsloth/Qwen3.5-2B-GGUF", File: "Qwen3.5-2B-Q4_K_M.gguf", Size: 1_280_835_840, Licence: apache, Reasons: true, CallsTools: true},
	{Name: "lfm2.5-2.6b", Title: "LFM2.5 2.6B", Repository: "LiquidAI/LFM2.5-2.6B-GGUF", File: "LFM2.5-2.6B-Q4_K_M.gguf", Size: 1_674_455_040, Licence: lfm, Reasons: true, CallsTools: true},
	{Name: "granite4.1-3b", Title: "Granite 4.1 3B", Repository: "ibm-granite/granite-4.1-3b-GGUF", File: "granite-4.1-3b-Q4_K_M.gguf", Size: 2_099_501_664, Licence: apache, CallsTools: true},
	{Name: "qwen3.5-4b", Title: "Qwen3.5 4B", Repository: "unsloth/Qwen3.5-4B-GGUF", File: "Qwen3.5-4B-Q4_K_M.gguf", Size: 2_740_937_888, Licence: apache, Reasons: true, CallsTools: true},
}

// Entry is a model of the catalogue, with its place in the cache folder.
type Entry struct {
	protocol.CatalogueModel
	Path string
}

// List returns the catalogue, smallest first. isNative says that llama.cpp, not the panel, would run the model.
func List(isNative bool) ([]Entry, error) {
	cache, err := home.Cache()
	if err != nil {
		return nil, err
	}
	var memory uint64
	if machine, err := mem.VirtualMemory(); err == nil {
		memory = machine.Total
	}
	var entries []Entry
	for _, m := range models {
		e := Entry{m, filepath.Join(cache, "models", m.File)}
		// Only verified files are put there.
		_, err := os.Stat(e.Path)
		e.Installed, e.Partial = err == nil, download.File{Path: e.Path}.Partial()
		e.Window, e.Memory, e.FitsBrowser = model.FileWindow, m.Size+m.Size/10+bufferBytes, m.Size <= model.MaxBrowserFile
		e.Recommended = m.Name == recommended(isNative, memory)
		entries = append(entries, e)
	}
	return entries, nil
}

func recommended(isNative bool, memory uint64) string {
	if isNative && memory >= ampleMemory {
		return "qwen3.5-4b"
	}
	return "qwen3.5-2b"
}

// Named finds a model by its name or its title.
func Named(name string) (Entry, error) {
	entries, err := List(false)
	if err != nil {
		return Entry{}, err
	}
	at := slices.IndexFunc(entries, func(e Entry) bool { return strings.EqualFold(e.Name, name) || strings.EqualFold(e.Title, name) })
	if at < 0 {
		return Entry{}, fmt.Errorf("%q is not in the catalogue: `errand model list` shows it", name)
	}
	return entries[at], nil
}

// Pull downloads the model unless it is installed, going on from where an earlier try stopped.
func (e Entry) Pull(ctx context.Context, progress func(protocol.Download)) error {
	if e.Installed {
		return nil
	}
	file, err := download.FromHub(ctx, e.Repository, e.File, e.Path)
	if err == nil {
		if err := e.checkSpace(file.Size - e.Partial); err != nil {
			return err
		}
		state := protocol.Download{Name: e.Title, Total: file.Size}
		err = file.Fetch(ctx, func(done int64) {
			if done-state.Done >= file.Size/progressSteps || done == file.Size {
				state.Done = done
				progress(state)
			}
		})
	}
	if err != nil {
		return fmt.Errorf("%s was not downloaded: %w. Check the network, or set HF_ENDPOINT to a mirror. The next try goes on from here", e.Title, err)
	}
	return nil
}

func (e Entry) checkSpace(needed int64) error {
	cache := filepath.Dir(filepath.Dir(e.Path))
	if usage, err := disk.Usage(cache); err == nil && needed > int64(usage.Free) {
		return fmt.Errorf("%s needs %s more in %s, where %s is free. Make room, and try again", e.Title, Bytes(needed), cache, Bytes(int64(usage.Free)))
	}
	return nil
}

// Remove deletes the model's file, or what there is of it.
func (e Entry) Remove() error {
	if !e.Installed && e.Partial == 0 {
		return fmt.Errorf("%s is not downloaded", e.Title)
	}
	if err := (download.File{Path: e.Path}).Remove(); err != nil {
		return fmt.Errorf("%s was not removed: %w", e.Title, err)
	}
	return nil
}

// Bytes writes a size for people.
func Bytes(size int64) string { return humanize.Bytes(uint64(size)) }
