package page

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"unicode"

	"github.com/chromedp/chromedp/kb"

	"errand/internal/protocol"
)

const shift = 8

var (
	modifierBits = map[string]int{"alt": 1, "option": 1, "ctrl": 2, "control": 2, "meta": 4, "cmd": 4, "command": 4, "shift": shift}
	keyAliases   = map[string]string{"return": "enter", "esc": "escape", "del": "delete", "spacebar": "space", "up": "arrowup", "down": "arrowdown",
		"left": "arrowleft", "right": "arrowright", "uparrow": "arrowup", "downarrow": "arrowdown", "leftarrow": "arrowleft", "rightarrow": "arrowright"}
	namedKeys = sync.OnceValue(func() map[string]protocol.Key {
		keys := map[string]protocol.Key{"space": keyFor(' ')}
		for _, key := range kb.Keys {
			// The table also has keys such as Print and Save, which people mean as buttons.
			if name := strings.ToLower(key.Key); strings.HasPrefix(name, "arrow") || strings.HasPrefix(name, "page") || (len(name) > 1 && name[0] == 'f' && unicode.IsDigit(rune(name[1]))) ||
				strings.Contains(" enter tab escape backspace delete home end insert ", " "+name+" ") {
				keys[name] = protocol.Key{Key: key.Key, Code: key.Code, KeyCode: int(key.Windows)}
			}
		}
		keys["enter"] = keyFor('\r')
		return keys
	})
)

func keyFor(letter rune) protocol.Key {
	if letter == '\n' {
		letter = '\r'
	}
	known, ok := kb.Keys[letter]
	// Past ASCII, the table uses letters as codes for special keys.
	if !ok || letter > unicode.MaxASCII {
		return protocol.Key{Key: string(letter), Text: string(letter)}
	}
	key := protocol.Key{Key: known.Key, Code: known.Code, KeyCode: int(known.Windows), Text: known.Text}
	if known.Shift {
		key.Modifiers = shift
	}
	return key
}

// ParseKey reads a key as people write it: "Enter", "esc", "page down", "Ctrl+A".
func ParseKey(text string) (protocol.Key, error) {
	modifiers, name := 0, strings.ReplaceAll(text, " ", "")
	for {
		cut := strings.IndexAny(name, "+-")
		if cut <= 0 || modifierBits[strings.ToLower(name[:cut])] == 0 {
			break
		}
		modifiers, name = modifiers|modifierBits[strings.ToLower(name[:cut])], name[cut+1:]
	}
	lower := strings.ToLower(name)
	if alias, ok := keyAliases[lower]; ok {
		lower = alias
	}
	key, ok := namedKeys()[lower]
	if letters := []rune(name); len(letters) == 1 {
		if key, ok = keyFor(letters[0]), true; modifiers&^shift != 0 {
			key = keyFor(unicode.ToLower(letters[0]))
		}
	}
	if !ok {
		return key, fmt.Errorf("%q is not a key. Keys are letters, Enter, Tab, Escape, Space, Backspace, Delete, arrows and the like, with Ctrl+, Alt+, Shift+ or Meta+", text)
	}
	if key.Modifiers |= modifiers; modifiers&^shift != 0 {
		key.Text = ""
	}
	return key, nil
}

// Press presses a key, in the element if one is given and otherwise wherever the focus is.
func (p *Page) Press(ctx context.Context, e *Element, name string) error {
	key, err := ParseKey(name)
	if err == nil && e != nil {
		err = p.call(ctx, e, "focus", protocol.Target{}, nil)
	}
	if err != nil {
		return err
	}
	return unlessLeft(p.Tab.Key(ctx, p.focus, key))
}
