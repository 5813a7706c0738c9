package agent

import (
	"context"
	"fmt"
	"strings"

	forms "errand/internal/form"
	"errand/internal/profile"
)

// Remember keeps a value: in a profile if that has a field for it, and else as a fact. An empty value forgets.
func Remember(ctx context.Context, profileName, about, value string) (answer string, err error) {
	err = profile.Update(ctx, func(book *profile.Book) error {
		// "my work email" is the email of the profile called work, if there is one.
		label := about
		if first, rest, ok := strings.Cut(about, " "); ok && forms.TokenFor(rest) != "" {
			if _, err := book.Profile(first); err == nil {
				profileName, label = first, rest
			}
		}
		token := forms.TokenFor(label)
		switch {
		case token != "":
			p, err := book.Ensure(profileName)
			if err != nil {
				return err
			}
			answer = fmt.Sprintf("%s %s in your %s profile.", map[bool]string{true: "Forgot", false: "Saved"}[value == ""], token, p.Name)
			return p.Replace(token, value)
		case value != "":
			answer = fmt.Sprintf("I will remember your %s.", about)
			return book.Remember(profile.Fact{About: about, Value: value})
		case !book.Forget(about):
			return fmt.Errorf("nothing is remembered about %q", about)
		}
		answer = fmt.Sprintf("Forgot your %s.", about)
		return nil
	})
	return answer, err
}
