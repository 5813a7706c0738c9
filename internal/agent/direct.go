package agent

import (
	"context"
	"errors"
	"strings"

	"errand/internal/find"
	"errand/internal/step"
	"errand/internal/tool"
)

// direct carries out a request that is one command of the step language.
func (r *run) direct(ctx context.Context) (answer string, handled bool, err error) {
	if answer, handled, err := r.aboutForms(ctx); handled {
		return answer, true, err
	}
	command, ok := step.Parse(r.request)
	if !ok {
		return "", false, nil
	}
	if command.Loose {
		index, err := r.Session.See(ctx)
		if err != nil {
			return "", true, err
		}
		if !index.ByWords(command.Target.Words, find.Any).IsLiteral() {
			return "", false, nil
		}
	}
	err = r.do(ctx, command.Step, byCommand)
	if _, unresolved := errors.AsType[*tool.Unresolved](err); unresolved && r.Model != nil {
		answer, err = r.leaveToModel(ctx)
		return answer, true, err
	}
	if err == nil {
		err = r.readBack(ctx)
	}
	return strings.TrimSpace(r.last.Notes + "\n" + r.answerOf(command.Step)), true, err
}

// answerOf is what a reading tool read, or else a short note on the action's effect.
func (r *run) answerOf(s step.Step) string {
	switch {
	case tool.Named(s.Action).Reads || s.Action == step.Scroll:
		return r.last.Text
	case r.last.PageError != "":
		return "The page says: " + r.last.PageError
	case !r.last.HadEffect && len(r.written) == 0:
		return "Nothing changed on the page."
	}
	return ""
}
