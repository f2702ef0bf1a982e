// Package gpu describes the limits of each machine, and computes occupancy from them.
// The back ends read an architecture's limits here. The simulators and the timing model take a Device as a parameter.
package gpu

// Descriptor holds the limits of one compute unit. The tags are the configuration's keys.
type Descriptor struct {
	// SIMDCount is the number of SIMDs, which Intel calls execution units.
	SIMDCount       int `toml:"-"`
	MaxWavesPerSIMD int `toml:"waves-per-simd"`
	// MaxWorkgroupWaveCount is the number of waves in the largest workgroup.
	MaxWorkgroupWaveCount int `toml:"-"`
	// PooledUnitCount is the number of compute units over which a workgroup's waves can spread: 2 in a workgroup processor.
	PooledUnitCount int `toml:"-"`
	// RegisterFileWords is the size of a SIMD's vector register file in 32-bit words, and RegisterGranuleWords its
	// allocation granule. Both are 0 if every wave has a fixed set of registers, which then never limits occupancy.
	RegisterFileWords    int `toml:"register-file-words"`
	RegisterGranuleWords int `toml:"register-granule-words"`
	// MaxVectorRegisterCount is the number of vector registers that one wave can address.
	MaxVectorRegisterCount int `toml:"-"`
	// SharedMemoryBytes is divided among the resident workgroups. An allocation is rounded up to a multiple
	// of SharedGranuleBytes, and then to a power of two if HasPowerOfTwoSharedSizes is set.
	SharedMemoryBytes        int  `toml:"shared-memory-bytes"`
	SharedGranuleBytes       int  `toml:"shared-memory-granule-bytes"`
	HasPowerOfTwoSharedSizes bool `toml:"shared-memory-power-of-two"`
}

// RDNA2 is one compute unit of gfx1030.
var RDNA2 = &Descriptor{
	SIMDCount: 2, MaxWavesPerSIMD: 16, MaxWorkgroupWaveCount: 32, RegisterFileWords: 1024 * 32, RegisterGranuleWords: 16 * 32, MaxVectorRegisterCount: 256,
	PooledUnitCount: 2, SharedMemoryBytes: 64 << 10, SharedGranuleBytes: 1 << 10,
}

// Gen12 is one dual subslice of Tiger Lake.
var Gen12 = &Descriptor{
	SIMDCount: 16, MaxWavesPerSIMD: 7, MaxWorkgroupWaveCount: 64, MaxVectorRegisterCount: 128,
	PooledUnitCount: 1, SharedMemoryBytes: 64 << 10, SharedGranuleBytes: 1 << 10, HasPowerOfTwoSharedSizes: true,
}
