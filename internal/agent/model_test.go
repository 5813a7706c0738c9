package agent

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"errand/internal/page"
	"errand/internal/protocol"
)

func TestModelsValuesAreCopiedFromTheUser(t *testing.T) {
	const request, shown = `write to Fiona Munroe at fiona@example.com about order 1041, phone 020 7946 0000`, "Ref 5550001234"
	for typed, want := range map[string]string{
		"Fiona Monroe": "Fiona Munroe", "Fiona@example.con": "fiona@example.com", "02079460000": "02079460000", "5550001234": "5550001234",
		"Dear Fiona, hello": "Dear Fiona, hello", "2027-03-04": "2027-03-04", "john@doe.org": "", "020 7946 0001": "",
	} {
		if got, err := copied(typed, request, shown); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
}

func controls(count int) (elements []*page.Element) {
	for i := range count {
		item := protocol.Item{Role: []string{"button", "textbox", "combobox"}[i%3], Name: fmt.Sprint("Control ", i), Type: []string{"", "text", "select"}[i%3]}
		if i%3 == 2 {
			item.Options = []string{"Red", "Blue"}
		}
		elements = append(elements, &page.Element{Item: item, Ref: i + 1, Index: i})
	}
	return elements
}

func TestOnlyWhatIsOnOfferIsRead(t *testing.T) {
	schema := offer{controls: controls(3), addresses: []string{"https://a.test"}, isCut: true, isFound: true}.schema()
	if tools := len(schema.Properties["step"].AnyOf); tools != maxTools+2 {
		t.Errorf("%d tools on offer", tools)
	}
	if encoded, _ := json.Marshal(schema); strings.Index(string(encoded), `"why"`) > strings.Index(string(encoded), `"step"`) || !strings.Contains(string(encoded), `"additionalProperties":false`) {
		t.Errorf("the schema is open, or out of order: %s", encoded)
	}
	for step, valid := range map[string]bool{
		`{"tool":"click","ref":1}`: true, `{"tool":"select","ref":3,"option":"Blue"}`: true, `{"tool":"open","url":"https://a.test"}`: true,
		`{"tool":"click","ref":7}`: false, `{"tool":"type","ref":1,"text":"x"}`: false, `{"tool":"select","ref":3,"option":"Pink"}`: false,
		`{"tool":"open","url":"https://b.test"}`: false, `{"tool":"finish","status":"done","answer":""}`: false, `{"tool":"click","ref":`: false,
	} {
		if _, err := readReply("Sure {thing}!\n```json\n{\"why\":\"\",\"step\":"+step+"}\n```", schema); (err == nil) != valid {
			t.Errorf("%s: %v", step, err)
		}
	}
}

func TestPromptFitsItsRoomAndShowsWhatIsWanted(t *testing.T) {
	snapshot := &page.Snapshot{Elements: controls(3000)}
	asked := turn{request: "do it", snapshot: snapshot, wanted: snapshot.Elements[2999:], feedback: strings.Repeat("x", 9000), ledger: make([]string, 50)}
	for _, room := range []int{2500, 5000, 27_000} {
		if text, _, err := asked.write(room); err != nil || len(text)+len(systemPrompt) > room || !strings.Contains(text, "[3000]") {
			t.Errorf("room %d: %d bytes, %v", room, len(text)+len(systemPrompt), err)
		}
	}
	if _, _, err := asked.write(1000); err == nil {
		t.Error("a prompt that cannot fit was written")
	}
}
