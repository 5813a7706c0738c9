package vault

import (
	"math"
	"math/bits"

	"errand/internal/embed"
)

// modelID is recorded with each vector, and stands for embed.Model.
const modelID = 1

// code is the signs of a vector.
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

// Unpack returns the unit vector.
func (p Packed) Unpack() []float32 {
	squares := 0
	for _, value := range p {
		squares += int(int8(value)) * int(int8(value))
	}
	vector, scale := make([]float32, len(p)), float32(1/math.Sqrt(float64(max(squares, 1))))
	for i, value := range p {
		vector[i] = float32(int8(value)) * scale
	}
	return vector
}

func (p Packed) code() (c code) {
	for i, value := range p {
		c[i/64] |= uint64(value>>7) << (i % 64)
	}
	return c
}

func (c *code) distance(other *code) int {
	return bits.OnesCount64(c[0]^other[0]) + bits.OnesCount64(c[1]^other[1]) + bits.OnesCount64(c[2]^other[2]) +
		bits.OnesCount64(c[3]^other[3]) + bits.OnesCount64(c[4]^other[4]) + bits.OnesCount64(c[5]^other[5])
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

func (e *estimator) estimate(c *code) (sum float32) {
	for at := range e {
		sum += e[at][uint8(c[at/8]>>(at%8*8))]
	}
	return sum
}

func dot(a, b []float32) (sum float32) {
	for i, value := range a {
		sum += value * b[i]
	}
	return sum
}
