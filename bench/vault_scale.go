package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/e2e/rig"
	"errand/internal/embed"
	"errand/internal/vault"
)

const (
	// noise is the length of what is added to a copied unit vector. It leaves a cosine of 0.89 to the original.
	noise = 0.5
	// originalPages are about 5,000 chunks, which embed in a few minutes.
	originalPages = 1500
	timedQueries  = 300
	recallQueries = 30
	sites         = 500
)

var vaultSizes = flag.String("chunks", "10000,100000,1000000", "vault-scale: the sizes to measure")

func init() {
	benchmarks["vault-scale"] = withData(benchVaultScale)
}

type exportedPage struct {
	vault.Page
	Vectors []vault.Packed `json:"vectors"`
}

type neighbour struct {
	place  int
	cosine float32
}

// copier writes copies of a corpus with perturbed vectors, and works out the exact top ten of some queries before any rounding.
type copier struct {
	originals     []exportedPage
	random        *rand.Rand
	pages, chunks int
	queries       [][]float32
	exact         [recallQueries][]neighbour
}

func (c *copier) perturbed(original vault.Packed) vault.Packed {
	vector, squares := original.Unpack(), float32(0)
	for i := range vector {
		vector[i] += float32(c.random.NormFloat64() * noise / math.Sqrt(embed.Dimensions))
		squares += vector[i] * vector[i]
	}
	for q, query := range c.queries {
		var a, b, d, e float32
		for v, w := vector, query; len(v) >= 4 && len(w) >= 4; v, w = v[4:], w[4:] {
			a, b, d, e = a+v[0]*w[0], b+v[1]*w[1], d+v[2]*w[2], e+v[3]*w[3]
		}
		best, cosine := c.exact[q], (a+b+d+e)/float32(math.Sqrt(float64(squares)))
		if len(best) < 10 || cosine > best[9].cosine {
			at := 0
			for at < len(best) && best[at].cosine >= cosine {
				at++
			}
			c.exact[q] = slices.Insert(best, at, neighbour{c.chunks, cosine})[:min(len(best)+1, 10)]
		}
	}
	c.chunks++
	return vault.Pack(vector)
}

func (c *copier) writeUpTo(chunks int, w io.Writer) error {
	encoder := json.NewEncoder(w)
	err := encoder.Encode(map[string]any{"errand_vault": 1, "model": embed.Model})
	for ; c.chunks < chunks && err == nil; c.pages++ {
		original := c.originals[c.pages%len(c.originals)]
		page := exportedPage{Page: original.Page}
		page.URL, page.Seen = fmt.Sprintf("https://site%d.example/%d", c.pages%sites, c.pages), time.Now().AddDate(0, 0, -c.random.IntN(700))
		for _, vector := range original.Vectors {
			page.Vectors = append(page.Vectors, c.perturbed(vector))
		}
		err = encoder.Encode(page)
	}
	return err
}

func (l *lab) newCopier(ctx context.Context, source corpus) (*copier, error) {
	v, _, err := l.newVault(ctx)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	source.pages = source.pages[:originalPages]
	if err := l.fill(ctx, v, source); err != nil {
		return nil, err
	}
	export := new(bytes.Buffer)
	if _, err := v.Export(ctx, export); err != nil {
		return nil, err
	}
	c := &copier{random: rand.New(rand.NewPCG(1, 2))}
	for decoder := json.NewDecoder(export); decoder.More(); {
		var page exportedPage
		if err := decoder.Decode(&page); err != nil {
			return nil, err
		}
		if page.URL != "" && len(c.originals) < originalPages {
			c.originals = append(c.originals, page)
		}
	}
	c.queries, err = l.embedder.Embed(ctx, source.sample(recallQueries)...)
	return c, err
}

func (c corpus) sample(count int) (texts []string) {
	for i := range count {
		texts = append(texts, c.questions[i*len(c.questions)/count].text)
	}
	return texts
}

func benchVaultScale(ctx context.Context, l *lab) error {
	source, err := scifact()
	if err != nil {
		return err
	}
	c, err := l.newCopier(ctx, source)
	if err != nil {
		return err
	}
	v, dir, err := l.newVault(ctx)
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	defer v.Close()
	for size := range strings.SplitSeq(*vaultSizes, ",") {
		chunks, err := strconv.Atoi(size)
		if err != nil {
			return fmt.Errorf("--chunks: %w", err)
		}
		start := time.Now()
		reader, writer := io.Pipe()
		go func() { _ = writer.CloseWithError(c.writeUpTo(chunks, writer)) }()
		if _, err := v.Import(ctx, reader); err != nil {
			return err
		}
		stats, err := v.Stats(ctx)
		if err != nil {
			return err
		}
		fmt.Printf("%d chunks in %d pages, %d MB on disk, grown in %v\n", stats.Chunks, stats.Pages, stats.Bytes>>20, time.Since(start).Round(time.Second))
		if err := errors.Join(c.printRecall(ctx, v), printSearchTimes(ctx, dir, source.sample(timedQueries))); err != nil {
			return err
		}
	}
	start := time.Now()
	count, err := v.Forget(ctx, vault.Scope{Site: "site1.example"})
	fmt.Printf("forgetting a site of %d pages: %v\n", count, time.Since(start).Round(100*time.Millisecond))
	return err
}

func (c *copier) printRecall(ctx context.Context, v *vault.Vault) error {
	found := 0
	for q, query := range c.queries {
		places, err := v.Nearest(ctx, query, 10)
		if err != nil {
			return err
		}
		for _, wanted := range c.exact[q] {
			if slices.Contains(places, wanted.place) {
				found++
			}
		}
	}
	fmt.Println("  of the exact top ten:", percent(found, 10*len(c.queries)))
	return nil
}

// printSearchTimes times `errand search -` from outside: from writing a query to reading its answer.
func printSearchTimes(ctx context.Context, dir string, queries []string) error {
	command := errandIn(ctx, dir, "search", "--json", "-")
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	start := time.Now()
	if err := errors.Join(inputErr, outputErr, command.Start()); err != nil {
		return err
	}
	answers := bufio.NewReader(output)
	var times []time.Duration
	for _, query := range queries {
		fmt.Fprintln(input, query)
		if answer, err := answers.ReadString('\n'); err != nil || !strings.Contains(answer, `"passage"`) {
			_ = input.Close()
			return errors.Join(fmt.Errorf("no result for %q", query), err, command.Wait())
		}
		times, start = append(times, time.Since(start)), time.Now()
	}
	peak := "unknown"
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
	if found := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status); found != nil {
		kilobytes, _ := strconv.Atoi(string(found[1]))
		peak = fmt.Sprint(kilobytes>>10, " MB")
	}
	warm := slices.Sorted(slices.Values(times[1:]))
	if err := errors.Join(input.Close(), command.Wait()); err != nil {
		return err
	}
	perQuery := (command.ProcessState.UserTime() + command.ProcessState.SystemTime()) / time.Duration(len(queries))
	fmt.Printf("  first answer %v, then median %v and p95 %v; %v of CPU a query; peak resident memory %s\n",
		times[0].Round(time.Millisecond), median(warm), warm[len(warm)*95/100].Round(100*time.Microsecond), perQuery.Round(100*time.Microsecond), peak)
	return nil
}

func errandIn(ctx context.Context, dir string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, rig.Path("bin", "errand"), args...)
	command.Env, command.Stderr = append(os.Environ(), "ERRAND_HOME="+dir), os.Stderr
	return command
}
