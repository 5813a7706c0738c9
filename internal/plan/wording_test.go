package plan

import "testing"

func TestEverydayForms(t *testing.T) {
	for _, page := range []struct {
		entries  []string
		requests map[string]string
	}{
		{[]string{"textbox:Password", "textbox:Repeat it", "submit:Submit"}, map[string]string{
			`enter "x9" into both fields and submit`:            `type "x9" into Password; type "x9" into Repeat it; click Submit`,
			`type the password "x9" in both boxes, then submit`: `type "x9" into Password; type "x9" into Repeat it; click Submit`,
			"focus the second field":                            `click Repeat it`,
		}},
		{[]string{"textbox:Time", "submit:OK"}, map[string]string{
			"enter 3:15 pm as the time and press OK": `type "3:15 pm" into Time; click OK`,
			"enter 4711":                             `type "4711" into Time; click OK`,
			"type 4711":                              `type "4711" into Time`,
			"put the cursor in the box":              `click Time`,
			"pick 9:30 as the time, then submit":     `type "9:30" into Time; click OK`,
		}},
		{[]string{"spinbutton:Copies", "button:Print"}, map[string]string{
			"choose -3 with the spinner and hit print": `type "-3" into Copies; click Print`,
			"print 12 copies":                          `type "12" into Copies; click Print`,
		}},
		{[]string{"textbox:Genre", "textbox:Author", "textbox:Year", "button:Search"}, map[string]string{
			"search for mystery novels written by Christie from year 1934": `type "mystery" into Genre; type "Christie" into Author; type "1934" into Year; click Search`,
			"search with year 1934 and author Christie":                    `type "1934" into Year; type "Christie" into Author; click Search`,
		}},
		{[]string{"textbox:Query", "button:Search", "link:Alpha", "link:Beta"}, map[string]string{
			`use the box to enter "beta" and press "Search", then find and click the 2nd result`: `type "beta" into Query; click Search; click Beta`,
		}},
		{[]string{"text:Colour", "text:Teal", "text:Size", "text:M", "textbox:Answer", "button:Send"}, map[string]string{
			"enter the value of Colour into the text field and press Send": `type "Teal" into Answer; click Send`,
			"copy the size into Answer":                                    `type "M" into Answer`,
		}},
		{[]string{"link:Count", "link:Address", "button:Close", "tab:Tab #2", "tab:Tab #3"}, map[string]string{
			"click Address and click Count":        `click Address; click Count`,
			`close the window by clicking the "x"`: `click Close`,
			"go to Tab #3 and then click on Count": `click Tab #3; click Count`,
		}},
	} {
		index := form(page.entries...)
		for request, want := range page.requests {
			if got := steps(t, index, request); got != want {
				t.Errorf("%s\n got: %s\nwant: %s", request, got, want)
			}
		}
	}
}
