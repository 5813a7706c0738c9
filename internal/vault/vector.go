package vault

import (
	"math"
	"math/bits"

	"errand/internal/embed"
)

// modelID is recorded with each vector, and stands for embed.Model.
const modelID = 1

// probeFloor, a share of a dimension's mean square, keeps a little over half of the dimensions.
const probeFloor = 0.37

// code is one bit for each dimension of a vector.
type code [embed.Dimensions / 64]uint64

// Packed is a vector's direction, in one signed byte a dimension.
type Packed []byte

// Pack scales a vector so that its largest value fills a byte.
func Pack(vector []float32) Packed {
	largest := float32(math.SmallestNonzeroFloat32)
	for _, value := range vector {
		largest = max(largest, value, -value)
	}
	packed := make(Packed, len(vector))
	for i, value := range vector {
		packed[i] = byte(int(value/largest*127+128.5) - 128)
	}
	return packed
}

func square(value byte) int { return int(int8(value)) * int(int8(value)) }

func (p Packed) squares() (sum int) {
	for _, value := range p {
		sum += square(value)
	}
	return sum
}

// Unpack returns the unit vector.
func (p Packed) Unpack() []float32 {
	vector, scale := make([]float32, len(p)), float32(1/math.Sqrt(float64(max(p.squares(), 1))))
	for i, value := range p {
		vector[i] = float32(int8(value)) * scale
	}
	return vector
}

// codes rounds each dimension to one of four levels, from most positive to most negative.
// The level's high bit is its sign, and its low bit refines that.
func (p Packed) codes() (signs, refinement code) {
	squares := p.squares()
	for i, value := range p {
		if signs[i/64] |= uint64(value>>7) << (i % 64); (square(value)*len(p) > squares) == (int8(value) < 0) {
			refinement[i/64] |= 1 << (i % 64)
		}
	}
	return signs, refinement
}

// probe compares signs with a query's, in only the dimensions where the query is large.
type probe struct{ signs, mask code }

func newProbe(query []float32) (p probe) {
	p.signs, _ = Pack(query).codes()
	for i, value := range query {
		if value*value*embed.Dimensions > probeFloor {
			p.mask[i/64] |= 1 << (i % 64)
		}
	}
	return p
}

func (p *probe) distance(c *code) int {
	s, m := &p.signs, &p.mask
	return bits.OnesCount64((c[0]^s[0])&m[0]) + bits.OnesCount64((c[1]^s[1])&m[1]) + bits.OnesCount64((c[2]^s[2])&m[2]) +
		bits.OnesCount64((c[3]^s[3])&m[3]) + bits.OnesCount64((c[4]^s[4])&m[4]) + bits.OnesCount64((c[5]^s[5])&m[5])
}

// estimator holds a query's product with every possible byte of a code. It ranks codes far better than their distance does.
type estimator [embed.Dimensions / 8][256]float32

func newEstimator(query []float32) *estimator {
	e := new(estimator)
	for at := range e {
		for pattern := 1; pattern < 256; pattern++ {
			e[at][pattern] = e[at][pattern&(pattern-1)] - query[8*at+bits.TrailingZeros(uint(pattern))]
		}
	}
	return e
}

func (e *estimator) estimate(b *block, i uint32) (sum float32) {
	for word, signs := range b.signs[i] {
		refinement := b.refinements[i][word]
		for at := 8 * word; at < 8*word+8; at++ {
			sum += 2*e[at][uint8(signs)] + e[at][uint8(refinement)]
			signs, refinement = signs>>8, refinement>>8
		}
	}
	return sum
}

func dot(a, b []float32) (sum float32) {
	for i, value := range a {
		sum += value * b[i]
	}
	return sum
}
