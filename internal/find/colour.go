package find

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/image/colornames"
)

var plainColours = []string{"black", "gray", "white", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown"}

// colourWords names a swatch: by CSS's names for exactly that colour, or else by the nearest everyday one.
func colourWords(css string) (names []string) {
	var r, g, b int
	if _, err := fmt.Sscanf(css, "rgb(%d, %d, %d)", &r, &g, &b); err != nil {
		return nil
	}
	distance := func(name string) int {
		c := colornames.Map[name]
		dr, dg, db := int(c.R)-r, int(c.G)-g, int(c.B)-b
		return dr*dr + dg*dg + db*db
	}
	for _, name := range colornames.Names {
		if distance(name) == 0 {
			names = append(names, name)
		}
	}
	if names == nil {
		names = append(names, slices.MinFunc(plainColours, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) }))
	}
	return append(names, "colour")
}
