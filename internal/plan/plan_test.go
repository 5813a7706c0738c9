package plan

import (
	"log"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"errand/e2e/rig"
	"errand/internal/embed"
	"errand/internal/find"
	"errand/internal/page"
	"errand/internal/protocol"
	"errand/internal/step"
)

func TestMain(m *testing.M) {
	if err := rig.UseBuiltRuntime(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

var embedder embed.Embedder

// form is a page that does not change. Each entry is "role:name", and for a select ":option,option".
func form(entries ...string) *find.Index {
	snapshot, scope := &page.Snapshot{}, &page.Scope{Scope: protocol.Scope{Role: "form"}}
	for i, entry := range entries {
		fields := strings.Split(entry, ":")
		item := protocol.Item{Role: fields[0], Name: fields[1], Shape: i}
		switch fields[0] {
		case "textbox", "searchbox", "spinbutton":
			item.Type = "text"
		case "link":
			item.Shape = -1
		case "combobox":
			item.Type, item.Options = "select", strings.Split(fields[2], ",")
		case "submit":
			item.Role, item.State = "button", protocol.Submits
		}
		snapshot.Elements = append(snapshot.Elements, &page.Element{Item: item, Ref: i + 1, Index: i, In: scope})
	}
	return find.NewIndex(page.SnapshotOf(snapshot.Elements), &embedder)
}

// steps follows a request for as long as the planner is sure, and ends with "?" if it is not.
func steps(t *testing.T, index *find.Index, request string) string {
	plan := Read(request)
	if doubt := plan.Doubt(index.Snapshot); doubt != "" {
		return doubt
	}
	var done []string
	for !plan.Done() {
		if len(done) > len(request) {
			t.Fatalf("%s: the plan does not end: %v", request, done)
		}
		decision, err := plan.Next(t.Context(), index)
		if err != nil {
			t.Fatal(err)
		}
		if decision.Met {
			break
		}
		if !decision.Sure {
			return strings.Join(append(done, "?"), "; ")
		}
		proposal := decision.Proposals[0]
		if plan.Advance(proposal); proposal.Element != nil {
			proposal.Step.Target = step.Target{Words: proposal.Element.Name}
		}
		done = append(done, proposal.Step.String())
	}
	return strings.Join(done, "; ")
}

func TestRequestsAsPeopleWordThem(t *testing.T) {
	index := form("textbox:First name", "textbox:Last name", "textbox:E-mail", "textbox:Password", "textbox:Comment", "combobox:Country:Chad,New Zealand,Trinidad and Tobago",
		"radio:Small", "radio:Large", "checkbox:Olives", "checkbox:Ham", "checkbox:Terms and Conditions", "button:Save and continue", "button:One", "button:Two", "link:Select All", "submit:Log in")
	for request, want := range map[string]string{
		"click One, then Two":                                                 `click One; click Two`,
		"Could you please click One and Two? Thanks":                          `click One; click Two`,
		"click Save and continue":                                             `click Save and continue`,
		"tick Terms and Conditions and press Enter":                           `check Terms and Conditions; press Enter`,
		"Select olives, ham and large.":                                       `check Olives; check Ham; check Large`,
		"untick ham":                                                          `uncheck Ham`,
		"type salt and pepper into the comment box":                           `type "salt and pepper" into Comment`,
		"enter I live in London in Comment":                                   `type "I live in London" into Comment`,
		"put Ada in first name and King in surname":                           `type "Ada" into First name; type "King" into Last name`,
		"fill in last name van der Berg, first name: Anne Marie":              `type "van der Berg" into Last name; type "Anne Marie" into First name`,
		"Set the country to Trinidad and Tobago":                              `select "Trinidad and Tobago" in Country; click Save and continue`,
		"choose New Zealand":                                                  `select "New Zealand" in Country`,
		"pick Chad from the list":                                             `select "Chad" in Country`,
		"enter ada@example.com":                                               `type "ada@example.com" into E-mail`,
		`Enter the email "a@b.co" and the password "x, y" and press login`:    `type "a@b.co" into E-mail; type "x, y" into Password; click Log in`,
		"sign in with email a@b.co and password hunter2":                      `type "a@b.co" into E-mail; type "hunter2" into Password; click Log in`,
		"fill out the form with first name Ada and last name King, submit it": `type "Ada" into First name; type "King" into Last name; click Log in`,
		"clear the comment":                                                   `type "" into Comment`,
		"find the Two button and click on it":                                 `click Two`,
		"go to example.com and scroll down":                                   `open https://example.com; scroll down`,
		"fill in name Ada King":                                               `type "Ada" into First name; type "King" into Last name`,
		"choose the roomiest size":                                            `a comparison ("roomiest")`,
		"select nothing and click One":                                        `click One`,
		"File > One":                                                          `?`,
		"make the comment shorter":                                            `?`,
		"delete the comment great":                                            `?`,
		"fill in first name Ada and shoe size 42":                             `type "Ada" into First name; ?`,
		"type the order number into Comment":                                  `?`,
		"paste it into Comment":                                               `?`,
		`type "Ada" in capitals into first name`:                              `type "ADA" into First name`,
		"type the door is open into Comment":                                  `type "the door is open" into Comment`,
		"select Chad from the big list":                                       `select "Chad" in Country`,
		"click Three":                                                         `?`,
		"enter Ada":                                                           `?`,
		"click One unless it is red":                                          `a condition ("unless")`,
		"don't click One":                                                     `a negation ("don't")`,
		"tick every topping":                                                  `a rule for several things ("every")`,
		"choose the largest size":                                             `a comparison ("largest")`,
		"which country is selected":                                           `a question ("which country is selected")`,
		`type "if not, then" into Comment.`:                                   `type "if not, then" into Comment`,
	} {
		if got := steps(t, index, request); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", request, got, want)
		}
	}
}

func TestAnyJumbleOfWordsEndsAndTypesOnlyTheUsersOwn(t *testing.T) {
	index := form("textbox:Name", "searchbox:Search", "combobox:Size:S,M", "checkbox:Ham", "submit:Send")
	pieces := strings.Fields(`click type fill choose find search copy paste log-in send scroll press and then , . : = with into to for in the it their 2nd word here Name size M Ham Ada "q" "" capitals`)
	pieces = append(pieces, "to find", "in capitals", "the text", "look through", "when done")
	random := rand.New(rand.NewPCG(5, 6))
	for range 1500 {
		var request string
		for range 1 + random.IntN(9) {
			request += pieces[random.IntN(len(pieces))] + " "
		}
		for _, typed := range regexp.MustCompile(`type "([^"]*)"`).FindAllStringSubmatch(steps(t, index, request), -1) {
			if !strings.Contains(strings.ToLower(request), strings.ToLower(typed[1])) && !strings.Contains(typed[1], `\`) {
				t.Errorf("%s: typed %q", request, typed[1])
			}
		}
	}
}
