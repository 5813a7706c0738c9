package serve

import (
	"context"
	"encoding/base64"
	"fmt"

	"errand/internal/form"
	"errand/internal/profile"
	"errand/internal/protocol"
	"errand/internal/step"
)

func serveProfile(_ context.Context, h *host) (stop func()) {
	handle(h, protocol.MethodProfiles, func(ctx context.Context, _ any, _ func(any)) (protocol.Profiles, error) { return profiles(ctx) })
	handle(h, protocol.MethodEditProfile, func(ctx context.Context, edit protocol.ProfileEdit, _ func(any)) (protocol.Profiles, error) {
		if err := profile.Update(ctx, func(book *profile.Book) error { return editProfile(book, edit) }); err != nil {
			return protocol.Profiles{}, err
		}
		return profiles(ctx)
	})
	handle(h, protocol.MethodFillRequest, func(_ context.Context, file protocol.FilePart, _ func(any)) (string, error) {
		content, err := base64.StdEncoding.DecodeString(file.Base64)
		if err != nil {
			return "", err
		}
		details, err := form.Document(file.Name, content)
		return step.Step{Action: step.PreviewFill, Value: step.NoProfile, Details: details}.String(), err
	})
	return func() {}
}

func profiles(ctx context.Context) (view protocol.Profiles, err error) {
	book, err := profile.Open(ctx)
	if err != nil {
		return view, err
	}
	// The editor needs a profile to show before the first is saved.
	if _, err := book.Ensure(""); err != nil {
		return view, err
	}
	view = protocol.Profiles{Facts: []protocol.Detail{}, OpenToMCP: book.OpenToMCP}
	for _, p := range book.Profiles {
		shown := protocol.ProfileDetails{Name: p.Name}
		for _, field := range profile.Fields {
			shown.Details = append(shown.Details, protocol.Detail{Key: field.Token, Label: field.Label, Value: p.Get(field.Token)})
		}
		view.Profiles = append(view.Profiles, shown)
	}
	for _, fact := range book.Facts {
		view.Facts = append(view.Facts, protocol.Detail{Key: fact.Reference(), Label: fact.About, Value: fact.Value})
	}
	view.Protection, err = profile.Protection(ctx)
	return view, err
}

func editProfile(book *profile.Book, edit protocol.ProfileEdit) error {
	if _, err := book.Ensure(""); err != nil {
		return err
	}
	switch edit.Action {
	case "add", "set":
		p, err := book.Ensure(edit.Profile)
		if err != nil || edit.Action == "add" {
			return err
		}
		return p.Replace(edit.Key, edit.Value)
	case "delete":
		return book.Delete(edit.Profile)
	case "prefer":
		return book.Prefer(edit.Profile)
	case "import":
		content, err := base64.StdEncoding.DecodeString(edit.Value)
		if err != nil {
			return err
		}
		card, err := profile.Parse(content)
		if err != nil {
			return fmt.Errorf("cannot import %s: %w", edit.Key, err)
		}
		_, err = book.Import(edit.Profile, card)
		return err
	case "remember":
		return book.Remember(profile.Fact{About: edit.Key, Value: edit.Value})
	case "forget":
		book.Forget(edit.Key)
	case "open", "close":
		book.OpenToMCP = edit.Action == "open"
	default:
		return fmt.Errorf("there is no edit called %q", edit.Action)
	}
	return nil
}
