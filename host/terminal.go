package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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

const maxLine = 1 << 20

type typedLine struct {
	text string
	err  error
}

var typedLines = sync.OnceValue(func() <-chan typedLine {
	lines := make(chan typedLine)
	go func() {
		defer close(lines)
		// Some editors and shells begin a file with a byte order mark, and Windows PowerShell writes UTF-16.
		input := bufio.NewScanner(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)))
		input.Buffer(nil, maxLine)
		for input.Scan() {
			lines <- typedLine{text: strings.TrimSpace(input.Text())}
		}
		if err := input.Err(); err != nil {
			lines <- typedLine{err: fmt.Errorf("a line of input could not be read; one may have %d bytes (%w)", maxLine, err)}
		}
	}()
	return lines
})

// readLine returns io.EOF at the end of input.
func readLine(ctx context.Context) (string, error) {
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case line, open := <-typedLines():
		if !open {
			return "", io.EOF
		}
		return line.text, line.err
	}
}

func hasTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

func askTextInTerminal(ctx context.Context, question string, _ bool) (string, error) {
	say("%s", question)
	fmt.Fprint(os.Stderr, "Your answer, or Enter to end the task: ")
	answer, err := readLine(ctx)
	if errors.Is(err, io.EOF) {
		return "", nil
	}
	return answer, err
}

// terminalAsker is nil when there is no terminal.
func terminalAsker() guard.Asker {
	if !hasTerminal() {
		return nil
	}
	return func(ctx context.Context, text string, choices []string) (int, error) {
		say("%s", text)
		for i, choice := range choices {
			say("  %d. %s", i+1, choice)
		}
		for {
			fmt.Fprintf(os.Stderr, "Type 1 to %d: ", len(choices))
			line, err := readLine(ctx)
			if errors.Is(err, io.EOF) {
				return -1, nil
			}
			if number, _ := strconv.Atoi(line); err != nil || (number >= 1 && number <= len(choices)) {
				return number - 1, err
			}
		}
	}
}
