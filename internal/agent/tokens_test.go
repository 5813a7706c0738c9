package agent

import (
	"errors"
	"os"
	"strings"
	"testing"

	"errand/e2e/rig"
	"errand/internal/model"
	"errand/internal/protocol"
)

func TestSizesByARealTokenizer(t *testing.T) {
	address, stop, err := rig.StartModel("llama-server")
	if errors.Is(err, rig.ErrNoTestModel) && os.Getenv("ERRAND_NO_SKIP") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	defer stop()
	server, err := model.Dial(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	count := func(prompt protocol.Prompt) int {
		tokens, err := server.Count(t.Context(), prompt)
		if err != nil {
			t.Fatal(err)
		}
		return tokens
	}
	tokens := count(protocol.Prompt{System: systemPrompt}) - count(protocol.Prompt{})
	if t.Logf("the system prompt has %d tokens", tokens); tokens >= 425 || tokens < 100 {
		t.Error("it must have fewer than 425")
	}
	for _, text := range []string{
		systemPrompt, "[12] button \"请确认您的订单\"\n", "4410 9921 0038 7.25 | ", "Zahlungsaufforderung prüfen und bestätigen ", "Sähköposti osoite on virheellinen yritä uudelleen ",
		"Подтвердите заказ ", "aGVsbG8gd29ybGQ xkqz vbnm qwrt zzkp ", "😀🧾 ", "https://a.test/p?id=9f8e7d6c&s=ab ", "Okafor Lindqvist Nguyen Oyelaran Wojcik ",
	} {
		prompt := protocol.Prompt{User: strings.Repeat(text, 40)}
		if estimate, counted := model.Estimate(prompt), count(prompt); estimate < counted {
			t.Errorf("%.40q: estimated at %d tokens, but has %d", text, estimate, counted)
		}
	}
}
