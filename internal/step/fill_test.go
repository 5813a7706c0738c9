package step

import "testing"

func TestFillsAreReadAndWrittenBack(t *testing.T) {
	for text, want := range map[string]Step{
		"fill the form": {Action: FillForm}, "Please fill in this form for me.": {Action: FillForm}, "fill out the form with my details": {Action: FillForm},
		"fill this form with my work profile": {Action: FillForm, Value: "work"}, "preview the form": {Action: PreviewFill}, "undo the fill": {Action: UndoFill},
		"fill all pages of the form":       {Action: FillForm, EveryPage: true},
		`fill the form from "Name: \"A\""`: {Action: FillForm, Value: NoProfile, Details: `Name: "A"`},
		`fill the form with my work profile and phone 555 0100, use "Ann and Co" as the company`: {Action: FillForm, Value: "work", Details: "phone: 555 0100\ncompany: Ann and Co"},
	} {
		got, ok := Parse(text)
		if again, _ := Parse(got.String()); !ok || got.Step != want || again != got {
			t.Errorf("%s: got %#v, then %#v", text, got, again)
		}
	}
	for _, text := range []string{"fill the formula", "fill the form with name Ada", "fill the form if it is short", "fill the form but do not send it", "fill the form with my profile and click Send"} {
		if got, ok := Parse(text); ok {
			t.Errorf("%s: got %#v", text, got)
		}
	}
}

func TestFactsAreRead(t *testing.T) {
	for text, want := range map[string][2]string{
		"Remember that my member number is M-44.71.": {"member number", "M-44.71"}, `remember my motto: "less is more"`: {"motto", "less is more"},
		"forget my member number": {"member number"}, "remember to check that the box is ticked": {},
	} {
		if about, value, _ := ParseFact(text); [2]string{about, value} != want {
			t.Errorf("%s: got %q, %q", text, about, value)
		}
	}
}
