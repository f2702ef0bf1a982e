package inputgen

import "hash/fnv"

// identity is what an input's pseudo-random values derive from.
//
// A value that only flows to the outputs derives from the input's name. One that can decide a branch or an address
// derives from the kind of input alone, so that not even renaming the input changes the work that the shader does.
type identity struct {
	// name is the input's path in the source or, in a module without names, its position.
	name string
	// affectsControl is set if the value can reach a branch condition or an address.
	affectsControl bool
}

// The seeds of the kinds of input that affect control flow.
const (
	uniformSeed uint64 = iota + 1
	elementSeed
	imageSeed
	varyingSeed
	builtinSeed
)

func (p Profile) isSeededByName(id identity) bool { return p.UsesNames || !id.affectsControl }

func (p Profile) selectSeed(id identity, kindSeed uint64) uint64 {
	if !p.isSeededByName(id) {
		return kindSeed
	}
	hash := fnv.New64a()
	hash.Write([]byte(id.name))
	return hash.Sum64()
}

// mixHash returns value number index of the SplitMix64 sequence that a scrambled seed starts.
func mixHash(seed, index uint64) uint64 {
	z := seed*0xd6e8feb86659fd93 + (index+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// convertToUnitInterval maps a hash to [0, 1), with the precision of a 32-bit float.
func convertToUnitInterval(hash uint64) float64 { return float64(hash>>40) / (1 << 24) }

// convertToRange maps a hash to [low, high). The conversion prevents FMA contraction, which differs between hosts.
func convertToRange(hash uint64, low, high float64) float64 {
	return low + float64(convertToUnitInterval(hash)*(high-low))
}
