package agent

import (
	"context"
	"fmt"
	"strings"

	"errand/internal/words"
)

// maxQuestions keeps a task from questioning the user without end.
const maxQuestions = 8

// askText gets the user's answer in their own words. Where nobody answers, the task ends with the question.
func (r *run) askText(ctx context.Context, question string) (string, error) {
	secrets := &r.Session.Guard.Secrets
	question = secrets.Hide(question)
	if r.AskText == nil || len(r.answers) == maxQuestions {
		return "", needsUser(question)
	}
	isSecret := words.Class("secret").Occurs(words.Split(question))
	resume := r.clock.pause()
	answer, err := r.AskText(ctx, question, isSecret)
	resume()
	switch answer = strings.TrimSpace(answer); {
	case err != nil:
		return "", err
	case answer == "":
		return "", needsUser(question)
	case len(answer) > maxRequest:
		return "", fmt.Errorf("an answer may have at most %d bytes; this one has %d", maxRequest, len(answer))
	}
	if r.chat.hear(r.Session.Guard, answer); isSecret && secrets.Hide(answer) == answer {
		secrets.Add(answer)
	}
	r.ownWords = append(r.ownWords, answer)
	r.answers = append(r.answers, question+" "+answer)
	return answer, nil
}
