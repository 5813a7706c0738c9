// Package reply reads the tool call in a model's reply, in whichever usual format the model drifted into.
package reply

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

const (
	// maxReply is far more than any model's window lets it write.
	maxReply = 1 << 20
	form     = `{"why": "...", "step": {"tool": ...}}`
	fence    = "```"
)

// ErrNoCall is the error for a reply that holds only prose.
var ErrNoCall = errors.New("the reply had no step: answer with " + form)

// Tool is a tool on offer. Its parameters are in the order that positional arguments take.
type Tool struct {
	Name   string
	Params []Param
}

// Param is a tool's parameter. Type is "string", "integer", "number" or "boolean".
type Param struct {
	Name, Type string
}

// Call is the first call in a reply.
type Call struct {
	Tool string
	// Arguments have their declared types, with float64 for numbers. Those that the model left out are absent.
	Arguments map[string]any
	// Why is the reason that the model gave inside the call, and Prose is what it wrote for the reader before it.
	Why, Prose string
	// Dropped says what was passed over, once for each kind.
	Dropped []string
}

// Read finds the first call of an offered tool. Its error is one correction to give the model,
// and comes with the Prose and Dropped found so far.
func Read(text string, tools []Tool) (Call, error) {
	if len(text) > maxReply {
		return Call{}, fmt.Errorf("the reply was too long: answer with only %s", form)
	}
	r := &reader{tools: tools}
	rest, err := r.scan(text, false)
	r.call.Prose = strings.TrimSpace(r.prose.String())
	if r.call.Tool != "" {
		r.call.Prose = strings.TrimSpace(opener.ReplaceAllString(r.call.Prose, ""))
	}
	switch {
	case err != nil:
	case r.call.Tool != "":
		r.dropRest(rest)
	case r.unknown != "":
		err = fmt.Errorf("there is no tool called %s: use one of %s", r.unknown, r.toolNames())
	default:
		err = ErrNoCall
	}
	return r.call, err
}

type reader struct {
	tools []Tool
	call  Call
	prose strings.Builder
	// unknown is the first tool that was called though not on offer, quoted.
	unknown string
}

const (
	callWords   = `(?:tool|function)[_ ]?(?:calls?|code|use)`
	resultWords = `(?:tool|function)[_ ]?(?:outputs?|results?|responses?)`
)

var (
	callTag     = regexp.MustCompile(`^(?i)(?:<(/?)(?:` + callWords + `|function)(?:(?:=|\s+name=)["']?([\w.]+)["']?)?\s*>|\[TOOL_CALLS\])`)
	asideTag    = regexp.MustCompile(`^<(think|thinking|` + resultWords + `)>`)
	callLabel   = regexp.MustCompile(`^(?i)` + callWords + `$`)
	resultLabel = regexp.MustCompile(`^(?i)` + resultWords + `$`)
	fenceLabel  = regexp.MustCompile(`^[\w+#-]*`)
	// opener and closers are the marks around a call, which are not prose.
	opener  = regexp.MustCompile("(?:^|\\s)[`\\[]$")
	closers = regexp.MustCompile("^(?:[\\s`\\]),;.]|</[\\w ]+>)*")
)

// scan reads up to the first call, and returns the text after it. In a call's tags or block, isCall is set.
// It never goes back over text, which keeps it linear.
func (r *reader) scan(text string, isCall bool) (rest string, err error) {
	startsLine, tagged := true, ""
	for text != "" && err == nil && r.call.Tool == "" {
		var tag, aside []string
		if text[0] == '<' || text[0] == '[' {
			tag, aside = callTag.FindStringSubmatch(text), asideTag.FindStringSubmatch(text)
		}
		first := text[0]
		switch {
		case strings.HasPrefix(text, fence):
			text, err = r.block(text, isCall)
		case tag != nil:
			text, isCall, tagged = text[len(tag[0]):], tag[1] == "", tag[2]
		case aside != nil:
			// A call that the model only thought of is not made.
			if _, text, _ = strings.Cut(text, "</"+aside[1]+">"); resultLabel.MatchString(aside[1]) {
				r.drop(inventedResult)
			}
		case first == '{':
			text, err = r.object(text, tagged, isCall)
		case isNamePart(first):
			text, err = r.word(text, isCall, startsLine)
		default:
			r.keep(text[:1], isCall)
			text = text[1:]
		}
		startsLine = first == '\n' || aside != nil || (startsLine && strings.IndexByte(" \t`[", first) >= 0)
	}
	return text, err
}

func (r *reader) keep(text string, isCall bool) {
	if !isCall {
		r.prose.WriteString(text)
	}
}

// block reads a fenced block, which is a call, an invented result or code for the reader.
func (r *reader) block(text string, isCall bool) (rest string, err error) {
	inside := strings.TrimLeft(text, "`")
	marks := text[:len(text)-len(inside)]
	label := fenceLabel.FindString(inside)
	if strings.HasPrefix(inside[len(label):], "(") || strings.HasPrefix(inside[len(label):], ".") {
		label = ""
	}
	inside = inside[len(label):]
	body, rest, _ := strings.Cut(inside, marks)
	isCall = isCall || callLabel.MatchString(label)
	if resultLabel.MatchString(label) {
		r.drop(inventedResult)
		return rest, nil
	}
	if isCall || r.opensWithCall(strings.ToLower(label), body) {
		// The call is read from the whole text, as its strings may hold a fence.
		after, err := r.leadingCalls(inside)
		if err != nil || r.call.Tool != "" {
			return after, err
		}
		if len(after) < len(rest) {
			return after, nil
		}
		return rest, nil
	}
	r.keep(text[:len(text)-len(rest)], false)
	return rest, nil
}

var lineComments = regexp.MustCompile(`^(?:[\s\[\],;]|(?:#|//).*)*(?:\w+ *= *)?`)

// leadingCalls reads the calls at the start of a block until one is of an offered tool.
func (r *reader) leadingCalls(text string) (rest string, err error) {
	for err == nil && r.call.Tool == "" {
		switch text = text[len(lineComments.FindString(text)):]; {
		case strings.HasPrefix(text, "{"):
			text, err = r.object(text, "", true)
		case text != "" && isNamePart(text[0]):
			text, err = r.word(text, true, true)
		default:
			return text, nil
		}
	}
	return text, err
}

// opensWithCall tells a call from code for the reader, in which open(...) and type(...) are Python's own.
func (r *reader) opensWithCall(label, body string) bool {
	body = body[len(lineComments.FindString(body)):]
	isCode := label == "python" || label == "py"
	if !isCode && label != "" && !strings.HasPrefix(label, "json") {
		return false
	}
	p := &parser{text: body}
	if strings.HasPrefix(body, "{") {
		value, err := p.value()
		return (err != nil && p.sawCallKey) || (err == nil && len(r.callsIn(value, "")) > 0)
	}
	head := readHead(body)
	if head.isQualified || r.tool(head.name) == nil {
		return head.isQualified
	}
	call, rest, err := head.call()
	return err == nil && strings.TrimSpace(rest) == "" && (!isCode || len(call.positional) == 0)
}

// object reads what begins with a brace. tagged is the tool that a tag before it named.
func (r *reader) object(text, tagged string, isCall bool) (rest string, err error) {
	p := &parser{text: text}
	value, err := p.value()
	if err != nil && (p.sawCallKey || isCall) {
		return "", unreadable(err)
	}
	calls := r.callsIn(value, "")
	if named, isObject := value.(object); tagged != "" && isObject {
		calls = []written{{name: tagged, named: named}}
	}
	if len(calls) == 0 {
		r.keep(text[:p.at], isCall)
	}
	for i, call := range calls {
		if err := r.take(call); err != nil || r.call.Tool != "" {
			if i+1 < len(calls) {
				r.drop(laterCalls)
			}
			return text[p.at:], err
		}
	}
	return text[p.at:], nil
}

// word reads a name, and its arguments if it is a Python-style call. In prose, such a call must have a line of its own.
func (r *reader) word(text string, isCall, startsLine bool) (rest string, err error) {
	head := readHead(text)
	if head.name == "" || !(isCall || head.isQualified || (startsLine && r.tool(head.name) != nil)) {
		name := nameAt(text)
		r.keep(name, isCall)
		return text[len(name):], nil
	}
	call, rest, err := head.call()
	if after := strings.TrimLeft(rest, " \t\r`];."); !isCall && !head.isQualified && err == nil && after != "" && after[0] != '\n' {
		r.keep(text[:len(text)-len(rest)], false)
		return rest, nil
	}
	if err != nil {
		return "", unreadable(err)
	}
	return rest, r.take(call)
}

func unreadable(err error) error {
	if errors.Is(err, errCutOff) {
		return fmt.Errorf("the step was cut off before its end: answer with only %s, and keep it short", form)
	}
	return fmt.Errorf("the step could not be read (%w): answer with %s", err, form)
}

const (
	inventedResult = "a result that the model made up"
	laterCalls     = "what came after the first call"
)

var mentionsResult = regexp.MustCompile(`(?im)` + resultWords + `|^\W*(?:observation|result|output)\W*:`)

func (r *reader) dropRest(rest string) {
	if rest = rest[len(closers.FindString(rest)):]; mentionsResult.MatchString(rest) {
		r.drop(inventedResult)
	} else if rest != "" {
		r.drop(laterCalls)
	}
}
