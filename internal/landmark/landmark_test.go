package landmark

import (
	"strings"
	"testing"

	"errand/e2e/rig"
	"errand/internal/embed"
	"errand/internal/page"
	"errand/internal/protocol"
)

// first builds a page of controls, each written NAME or NAME#ID, and returns the first.
func first(role, controls string) *page.Element {
	scan := &protocol.Scan{Scopes: []protocol.Scope{{}}}
	for i, control := range strings.Split(controls, ", ") {
		name, id, _ := strings.Cut(control, "#")
		scan.Items = append(scan.Items, protocol.Item{Node: i + 1, Role: role, Name: name, Hint: id})
	}
	return page.InScan(scan, 1)
}

func TestANewNameIsTakenOnlyWhenItIsCertain(t *testing.T) {
	if err := rig.UseBuiltRuntime(); err != nil {
		t.Fatal(err)
	}
	var embedder embed.Embedder
	for _, c := range []struct{ role, before, after, want string }{
		{"textbox", "Merchant, Amount", "Total amount, Vendor", "Vendor"},
		{"textbox", "Subject#subject, Description#body", "Details#body, Summary#subject", "Summary"},
		{"textbox", "Subject#subject, Description#body", "Details#body, Title#subject", "Title"},
		{"textbox", "First name#a1st, Last name#last", "Surname#a1st, Given name#last", "Given name"},
		{"textbox", "City#city, Country#country", "Nation#city, Town#country", "Town"},
		{"textbox", "Phone, Mobile phone", "Mobile phone", ""},
		{"textbox", "Email#email", "Manager email#email", ""},
		{"textbox", "Merchant#merchant", "Voucher code#voucher", ""},
		{"textbox", "Address line 1#line", "Address line 2#line", ""},
		{"button", "Sign in, Sign up", "Register, Log in", "Log in"},
		{"button", "Save#go", "Save as draft#go", ""},
		{"button", "Save contact#go, Save and add another", "Save and new#go", ""},
		{"button", "Save#go", "Delete#go", ""},
		{"button", "Enable alerts#go", "Disable alerts#go", ""},
		{"button", "Edit#go", "Export#go", ""},
	} {
		sure, _, err := Of(first(c.role, c.before), nil).Renamed(t.Context(), first(c.role, c.after).Snapshot(), &embedder)
		got := ""
		if sure != nil {
			got = sure.Name
		}
		if err != nil || got != c.want {
			t.Errorf("%q became %q: got %q, %v", c.before, c.after, got, err)
		}
	}
}
