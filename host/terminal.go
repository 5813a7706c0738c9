package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"errand/internal/guard"
	"errand/internal/protocol"
	"errand/internal/words"
)

// output writes results to stdout, for people or for programs.
type output struct{ json bool }

func (o *output) print(value any, format string, args ...any) error {
	if o.json {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	_, err := fmt.Println(words.Printable(fmt.Sprintf(format, args...)))
	return err
}

func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, words.Printable(fmt.Sprintf(format, args...)))
}

// downloadBar draws a bar once there is something to download.
func downloadBar() func(protocol.Download) {
	var bar *progressbar.ProgressBar
	return func(state protocol.Download) {
		if bar == nil {
			bar = progressbar.NewOptions64(state.Total, progressbar.OptionSetDescription(state.Name), progressbar.OptionSetWriter(os.Stderr),
				progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSetWidth(20), progressbar.OptionThrottle(100*time.Millisecond),
				progressbar.OptionOnCompletion(func() { say("") }))
		}
		_ = bar.Set64(state.Done)
	}
}

var typedLines = sync.OnceValue(func() <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for input := bufio.NewScanner(os.Stdin); input.Scan(); {
			lines <- strings.TrimSpace(input.Text())
		}
	}()
	return lines
})

// terminalAsker is nil when there is no terminal.
func terminalAsker() guard.Asker {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return nil
	}
	return func(ctx context.Context, text string, choices []string) (int, error) {
		say("%s", text)
		for i, choice := range choices {
			say("  %d. %s", i+1, choice)
		}
		for {
			fmt.Fprintf(os.Stderr, "Type 1 to %d: ", len(choices))
			select {
			case <-ctx.Done():
				return 0, ctx.Err()
			case line, open := <-typedLines():
				if number, _ := strconv.Atoi(line); !open || (number >= 1 && number <= len(choices)) {
					return number - 1, nil
				}
			}
		}
	}
}
