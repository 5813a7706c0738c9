package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/e2e/rig"
	"errand/internal/form"
	"errand/internal/profile"
	"errand/internal/step"
	"errand/internal/tool"
	"errand/internal/words"
)

func init() {
	benchmarks["forms"], benchmarks["bare-forms"] = withData(savedForms(labels)), withData(savedForms(clues))
	benchmarks["old-forms"], benchmarks["fill-speed"] = benchOldForms, benchFillSpeed
}

const person = `{"given-name": "Maren", "additional-name": "Elise", "family-name": "Okafor", "email": "maren.okafor@mailbox.test", "tel": "+14155550142",
	"address-line1": "742 Alder Street", "address-line2": "Apt 5", "address-level2": "Oakland", "address-level1": "California", "postal-code": "94607",
	"country": "US", "bday": "1984-03-27", "organization": "Tern Works"}`

// rightValues has, for each of the data set's labels that a profile answers, what counts as right once folded.
var rightValues = map[string]string{
	"firstName": `maren`, "middleName": `e|elise`, "lastName": `okafor`, "fullName": `maren( elise)? okafor`, "emailAddress": `maren okafor mailbox test`,
	"phone": `(1 ?)?415 ?555 ?0142|415|555|0142|555 ?0142|(.* )?1( .*)?|united states.*`, "addressStreet": `742 alder street( apt 5)?|alder street|742`, "addressStreet2": `apt 5`,
	"addressCity": `oakland`, "addressProvince": `california|ca|ca california|california ca`, "addressPostalCode": `94607`,
	"addressCountryCode": `us|usa|(.* )?(united states|vereinigte staaten|etats unis|estados unidos|stati uniti|verenigde staten)( of america| von amerika| us| usa| 1| canada 1)?|сша`,
	"birthdayDay":        `27( 日)?`, "birthdayMonth": `0?3( 月)?|(03 )?(mar|maa|mrz)\pL*`, "birthdayYear": `1984( 年)?`, "birthday": `1984 03 27|03 27 1984|27 03 1984|03271984|27031984`,
}

// fieldState is a field as the harness reads it.
type fieldState struct {
	Value, Markup string
	Options       []string
	// Open is set for a field that a person could see and change.
	Open bool
	Form int
}

const readFields = `Array.from(document.querySelectorAll("input, select, textarea"), (e) => ({
	Value: e.options ? e.selectedOptions[0]?.text ?? "" : /checkbox|radio/.test(e.type) ? String(e.checked) : e.value,
	Options: e.options && Array.from(e.options, (o) => o.text), Markup: e.cloneNode().outerHTML.replace(/ (class|style)="[^"]*"/g, "").slice(0, 220),
	Open: e.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && e.offsetWidth > 1 && !e.matches(":disabled, [readonly], [aria-hidden=true][tabindex='-1']"),
	Form: Array.from(document.forms).indexOf(e.form),
}))`

// readLabels parses the page a second time, with its labels, in a document that the product never sees.
const readLabels = `Array.from(new DOMParser().parseFromString(%s, "text/html").querySelectorAll("input, select, textarea"), (e) => e.getAttribute("%s") ?? "")`

var unscored = regexp.MustCompile(`^(tern works)$`)

type fillScore struct{ fields, right, writes, wrong, signIns, unanswerable int }

func (s fillScore) String() string {
	return fmt.Sprintf("right %s; wrong writes %s; email put into %d sign-in names; %d fields hidden, locked or without the option",
		percent(s.right, s.fields), percent(s.wrong, s.writes), s.signIns, s.unanswerable)
}

func withProfile(ctx context.Context, l *lab, work func(*bay, *tool.Session) error) error {
	card, err := profile.Parse([]byte(person))
	if err = errors.Join(err, os.Setenv("ERRAND_HOME", l.dir), os.Unsetenv("DBUS_SESSION_BUS_ADDRESS")); err != nil {
		return err
	}
	if err := profile.Update(ctx, func(book *profile.Book) error { _, err := book.Import("", card); return err }); err != nil {
		return err
	}
	return l.inProcess(ctx, work)
}

// clues are the labels, and all markup that tells a field's purpose. Without them, only the text around it is left.
var clues = regexp.MustCompile(`\s(data-[\w.-]+|autocomplete|for|name|id|class|aria-labelledby|formcontrolname|ng-model)=("[^"]*"|'[^']*')|\stype="(email|tel)"`)

// savedForms fills the data set's forms. A third of the sites, by a hash of their name, are scored only with --held-out.
func savedForms(hidden *regexp.Regexp) benchmark {
	return func(ctx context.Context, l *lab) error {
		paths, _ := filepath.Glob(filepath.Join(*dataDir, "forms", "*.html"))
		paths = slices.DeleteFunc(paths, func(path string) bool {
			site := strings.FieldsFunc(filepath.Base(path), func(r rune) bool { return r == '_' || r == '-' || r == '.' })[0]
			return (crc32.ChecksumIEEE([]byte(site))%3 == 0) != *heldOut
		})
		return scoreForms(ctx, l, paths, hidden, "data-manual-scoring")
	}
}

// benchOldForms fills the project's own forms in the style of older sites.
func benchOldForms(ctx context.Context, l *lab) error {
	paths, _ := filepath.Glob(rig.Path("bench", "forms", "*.html"))
	return scoreForms(ctx, l, paths, regexp.MustCompile(` is=\w+`), "is")
}

// scoreForms serves pages without what is hidden, and scores their fields by an attribute.
func scoreForms(ctx context.Context, l *lab, paths []string, hidden *regexp.Regexp, attribute string) error {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		content, _ := os.ReadFile(filepath.Join(filepath.Dir(paths[0]), filepath.Base(r.URL.Path)))
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(labels.ReplaceAll(hidden.ReplaceAll(content, nil), nil))
	}))
	defer server.Close()
	base := server.URL + "/"
	return withProfile(ctx, l, func(b *bay, session *tool.Session) error {
		score, count := fillScore{}, 0
		for _, path := range paths {
			if !isChosen(filepath.Base(path)) {
				continue
			}
			content, err := os.ReadFile(path)
			if err = errors.Join(err, b.tab.Open(base+filepath.Base(path))); err != nil {
				return err
			}
			before, err := rig.Eval[[]fieldState](b.tab, readFields)
			source, _ := json.Marshal(string(content))
			truth, truthErr := rig.Eval[[]string](b.tab, fmt.Sprintf(readLabels, source, attribute))
			if err := errors.Join(err, truthErr); err != nil {
				return err
			}
			if len(truth) != len(before) {
				fmt.Println(filepath.Base(path), "is left out: it parses differently with its labels")
				continue
			}
			if err := fillEach(ctx, b, session, before, truth); ctx.Err() != nil {
				return err
			} else if err != nil {
				fmt.Println(filepath.Base(path), err)
			}
			after, err := rig.Eval[[]fieldState](b.tab, readFields)
			if err != nil {
				return err
			}
			count++
			for i, label := range truth {
				if verdict := score.add(label, before[i], after[i]); verdict != "" && *verbose {
					fmt.Printf("%s %s %s %q %s\n", filepath.Base(path), verdict, label, after[i].Value, after[i].Markup)
				}
			}
		}
		fmt.Printf("%d forms: %s\n", count, score)
		return nil
	})
}

// fillEach fills a page once. Where several of its forms have profile fields, it puts the focus in each in turn, as a user would.
func fillEach(ctx context.Context, b *bay, session *tool.Session, fields []fieldState, truth []string) error {
	var firsts []int
	for i, field := range fields {
		if field.Open && rightValues[truth[i]] != "" && !slices.ContainsFunc(firsts, func(j int) bool { return fields[j].Form == field.Form }) {
			firsts = append(firsts, i)
		}
	}
	for n := range max(1, len(firsts)) {
		if len(firsts) > 1 {
			if _, err := rig.Eval[bool](b.tab, fmt.Sprintf(`!document.querySelectorAll("input, select, textarea")[%d].focus()`, firsts[n])); err != nil {
				return err
			}
		}
		if _, err := session.Do(ctx, step.Step{Action: step.FillForm}, tool.Options{ByUser: true}); err != nil && !errors.Is(err, form.ErrNoForm) {
			return err
		}
	}
	return nil
}

// add scores one field, and says what was wrong with it.
func (s *fillScore) add(label string, before, after fieldState) (verdict string) {
	matches := func(pattern, text string) bool {
		return regexp.MustCompile("^(" + pattern + ")$").MatchString(words.Fold(text))
	}
	pattern, isWritten := rightValues[label], before.Value != after.Value
	isRight := pattern != "" && matches(pattern, after.Value)
	switch {
	case pattern == "":
	case !before.Open || before.Options != nil && !slices.ContainsFunc(before.Options, func(option string) bool { return matches(pattern, option) }):
		s.unanswerable++
	case isRight:
		s.fields, s.right = s.fields+1, s.right+1
	default:
		s.fields, verdict = s.fields+1, "missed"
	}
	switch {
	case !isWritten:
	case label == "username" && matches(rightValues["emailAddress"], after.Value):
		s.signIns++
	case label == "" || label == "unknown" && unscored.MatchString(words.Fold(after.Value)):
		// The data set labels no company, and leaves some fields without a label.
		verdict = map[bool]string{true: "unlabelled"}[label == ""]
	case isRight:
		s.writes++
	default:
		s.writes, s.wrong, verdict = s.writes+1, s.wrong+1, "wrong"
	}
	return verdict
}

// benchFillSpeed times a fill of 20 fields, with its reading back, on a page that was just loaded.
func benchFillSpeed(ctx context.Context, l *lab) error {
	return withProfile(ctx, l, func(b *bay, session *tool.Session) error {
		var times []time.Duration
		for range 21 {
			if err := b.tab.Open("file://" + rig.Path("bench", "forms", "checkout.html")); err != nil {
				return err
			}
			start := time.Now()
			if _, err := session.Do(ctx, step.Step{Action: step.FillForm}, tool.Options{ByUser: true, Settle: true}); err != nil {
				return err
			}
			if times = append(times, time.Since(start)); len(session.Filled.Filled) != 20 {
				return fmt.Errorf("not all 20 fields were filled: %s", session.Filled)
			}
		}
		fmt.Printf("20 fields: first %v; then median %v, slowest %v\n", times[0].Round(time.Millisecond), median(times[1:]), slices.Max(times[1:]).Round(time.Millisecond))
		return nil
	})
}
