package rig

import "errors"

// ClickAt clicks a point with the mouse, as a person does.
func (p *Page) ClickAt(x, y float64) (err error) {
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		err = errors.Join(err, p.Call("Input.dispatchMouseEvent", map[string]any{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}, nil))
	}
	return err
}

// TypeKeys presses a key for each character. "\r" is Enter.
func (p *Page) TypeKeys(text string) (err error) {
	for _, r := range text {
		key := map[string]any{"type": "keyDown", "key": string(r), "text": string(r)}
		if r == '\r' {
			key["key"], key["windowsVirtualKeyCode"] = "Enter", 13
		}
		err = errors.Join(err, p.Call("Input.dispatchKeyEvent", key, nil))
	}
	return err
}
